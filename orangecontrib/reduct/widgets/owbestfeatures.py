"""The Best Features widget."""

from Orange.widgets.settings import Setting

from ..preprocess.refining import OrangePredictor
from ..selectors.base import Selector
from ..selectors.methods.best import BestFeatures
from .bases.controls import SIZE, Switch
from .bases.selector import SelectorWidget
from .plots.best import BestPicture
from .views.stand_ins import StandInBar

_SIZE = SIZE._replace(
    tooltip="Raising it keeps more features: more information, but also more noise.",
    auto="Stop when more features would add too little.",
)
_REFINE = Switch(
    "refine",
    "Refine for the connected learner (slow)",
    "At each step the learner tries the best few candidates by cross-validation, and it chooses "
    "how many to keep. This trains it hundreds of times.",
    parameter="learner",
)


class OWBestFeatures(SelectorWidget):
    name = "Best Features"
    description = "Find the few features that together predict the target best. Start here."
    icon = "icons/BestFeatures.svg"
    priority = 1
    keywords = "best features, feature selection, select, automatic, subset, wrapper"

    selector_type = BestFeatures
    picture_type = BestPicture
    parameter_controls = (_SIZE, _REFINE)

    n_features_to_select = Setting(10)
    auto_n_features_to_select = Setting(True)
    refine = Setting(False)

    def _build_main_area(self) -> None:
        super()._build_main_area()
        self.stand_ins = StandInBar()
        self.stand_ins.swapped.connect(self._swap)
        self.explanation.table.layout().addWidget(self.stand_ins)
        self.explanation.highlighted.connect(self._show_stand_ins)

    def _control_names(self) -> list[str]:
        names = super()._control_names()
        return [name for name in names if name != _REFINE.name or self.learner is not None]

    def selector(self) -> Selector:
        refines = self.refine and self.learner is not None
        predictor = OrangePredictor(self.learner) if refines else None
        return super().selector().set_params(learner=predictor)

    def _show(self) -> None:
        self.stand_ins.setVisible(self.outcome is not None)
        super()._show()

    def _show_stand_ins(self, row: int) -> None:
        self.stand_ins.show_feature(self.outcome, row)

    def _swap(self, pick: str, stand_in: str) -> None:
        self.say.change(always=[stand_in], never=[pick])
