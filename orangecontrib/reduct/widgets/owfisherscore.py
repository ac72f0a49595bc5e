"""The Fisher Score widget."""

from Orange.widgets.settings import Setting

from ..selectors.methods.fisher import FisherScore
from .bases.controls import SIZE
from .bases.selector import SelectorWidget
from .plots.fisher import FisherPicture


class OWFisherScore(SelectorWidget):
    name = "Fisher Score"
    description = "Keep the features that separate the classes best on their own."
    icon = "icons/FisherScore.svg"
    priority = 10
    keywords = "fisher score, feature selection, filter, rank, anova, genes"

    selector_type = FisherScore
    picture_type = FisherPicture
    parameter_controls = (SIZE,)

    n_features_to_select = Setting(100)
    auto_n_features_to_select = Setting(False)
