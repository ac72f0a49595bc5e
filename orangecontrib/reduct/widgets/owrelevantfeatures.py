"""The Relevant Features widget."""

from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.widget import AttributeList, Msg, Output

from ..preprocess.pairs import pairs_table
from ..selectors.methods.relevant import RelevantFeatures
from .bases.controls import Number
from .bases.selector import SelectorWidget
from .plots.relevant import RelevantPicture

_RATE = Number(
    "false_discovery_rate",
    "False discovery rate",
    "The share of the kept features that may be there by chance; 0.1 is one in ten. "
    "Raising it finds weaker features, and lets in more false ones.",
    0.001,
    0.5,
    0.01,
)


class OWRelevantFeatures(SelectorWidget):
    name = "Relevant Features"
    description = "Find every feature that is related to the target, alone or in a pair."
    icon = "icons/RelevantFeatures.svg"
    priority = 2
    keywords = "relevant features, all relevant, significance, p-value, fdr, interaction, boruta"

    selector_type = RelevantFeatures
    picture_type = RelevantPicture
    has_steps = False
    parameter_controls = (_RATE,)

    false_discovery_rate = Setting(0.1)

    class Outputs(SelectorWidget.Outputs):
        pairs = Output("Pairs", Table, dynamic=False, explicit=True)
        selected_pair = Output("Selected Pair", AttributeList, dynamic=False, explicit=True)

    class Warning(SelectorWidget.Warning):
        chosen_before = Msg(
            "These features were already chosen by the target, so many more may be false than "
            "the rate says. Give this widget all the original features."
        )

    def __init__(self) -> None:
        super().__init__()
        self.explanation.picture.pair_changed.connect(self._send_pair)

    def _show(self) -> None:
        super()._show()
        outcome = self.outcome
        is_biased = outcome and (outcome.request.reduced_by or outcome.selection.n_offered)
        self.Warning.chosen_before(shown=bool(is_biased))

    def _send(self) -> None:
        super()._send()
        outcome = self.outcome
        self.Outputs.pairs.send(
            None if outcome is None else pairs_table(outcome.selection.relevance)
        )
        self._send_pair()

    def _send_pair(self) -> None:
        if self.outcome is not self.outputs_sender.outcome:  # it goes out with the other outputs
            return
        pair, features = self.explanation.picture.pair, None
        if pair is not None and self.outcome is not None:
            variables = self.outcome.table.domain.attributes
            features = AttributeList(variables[column] for column in pair.halves)
        self.Outputs.selected_pair.send(features)
