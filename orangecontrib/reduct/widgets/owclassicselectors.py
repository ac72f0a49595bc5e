"""The Classic Selectors widget."""

from Orange.widgets.settings import Setting

from ..selectors.base import Selector
from ..selectors.methods.cfs import CFS
from ..selectors.methods.criteria import CMIM, IWFS, JMI, JMIM, MIFS, MIM, MRMR, NMIFS
from ..selectors.methods.dnrs import DNRS
from ..selectors.methods.fcbf import FCBF
from ..selectors.methods.frfs import FRFS
from .bases.controls import EXACT, RADIUS, SIZE, Choice, Number
from .bases.selector import SelectorWidget
from .plots.classic import PicksPicture
from .tasks.warmup import warm_up_selector
from .views.text import TextLabel

_PURPOSES: dict[type[Selector], str] = {
    MIM: "Ranks each feature by what it alone tells about the class.",
    MIFS: "Relevance, less a share of the summed overlap with the picks.",
    NMIFS: "Relevance, less the mean overlap with the picks on a scale from 0 to 1.",
    MRMR: "Relevance, less the mean overlap with the picks.",
    JMI: "What the feature tells in a pair with each pick, summed.",
    JMIM: "What the feature tells in its weakest pair with a pick.",
    CMIM: "What the feature still tells, given the pick most like it.",
    IWFS: "Relevance, weighted up or down by interaction with each pick.",
    FCBF: "Takes the best feature, and drops those closer to it than to the class.",
    CFS: "Grows a set that tells much about the class and overlaps little.",
    DNRS: "Adds the feature that gives most rows neighbors of one class only.",
    FRFS: "Adds the feature that moves rows furthest from the other classes.",
}
METHODS = {method.title: method for method in _PURPOSES}


class OWClassicSelectors(SelectorWidget):
    name = "Classic Selectors"
    description = "Select features with mRMR, JMI, CMIM, FCBF, CFS and other classic methods."
    icon = "icons/ClassicSelectors.svg"
    priority = 50
    keywords = ", ".join(["classic selectors", "feature selection", *METHODS]).lower()

    picture_type = PicksPicture
    parameter_controls = (
        Choice("method", "Method", "The rule for picking.", {title: title for title in METHODS}),
        SIZE,
        Number(
            "beta",
            "Weight of overlap",
            "Raising it favors features that differ from the picks over relevant ones. MIFS's β.",
            0.0,
            100.0,
            0.1,
            advanced=True,
        ),
        RADIUS,
        EXACT,
    )

    method = Setting("mRMR")
    n_features_to_select = Setting(10)
    auto_n_features_to_select = Setting(False)
    beta = Setting(0.5)
    radius = Setting(0.15)
    auto_radius = Setting(True)
    exact = Setting(False)

    def __init__(self) -> None:
        super().__init__()
        self.purpose = TextLabel()
        self.parameters_box.layout().addWidget(self.purpose)
        self.connect_control("method", self._show_purpose)
        self._show_purpose(self.method)

    def _show_purpose(self, method: str) -> None:
        self.purpose.setText(f"{method}: {_PURPOSES[METHODS[method]]}")
        warm_up_selector(METHODS[method]())

    def selector_class(self) -> type[Selector]:
        return METHODS[self.method]

    def _control_names(self) -> list[str]:
        return ["method", *super()._control_names()]
