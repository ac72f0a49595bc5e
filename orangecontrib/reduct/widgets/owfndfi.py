"""The FNDFI widget."""

from Orange.widgets.settings import Setting

from ..selectors.methods.fndfi import FNDFI
from .bases.controls import DELTA, EXACT, SIZE, Choice, Number
from .bases.selector import SelectorWidget
from .plots.fndfi import FNDFIPicture


class OWFNDFI(SelectorWidget):
    name = "FNDFI"
    description = "Pick features that are relevant, do not repeat each other, and work together."
    icon = "icons/FNDFI.svg"
    priority = 20
    keywords = "fndfi, feature selection, fuzzy, neighborhood, interaction, rough set"

    selector_type = FNDFI
    picture_type = FNDFIPicture
    parameter_controls = (
        SIZE,
        DELTA,
        Number(
            "similarity_width",
            "Similarity width",
            "How slowly similarity fades with distance. Raising it widens the neighborhoods.",
            0.001,
            100.0,
            0.05,
            advanced=True,
            parameter="width",  # which is a method of every QWidget, and so no name for a setting
        ),
        Choice(
            "dependency",
            "Purity of neighborhoods",
            "Graded counts how pure each neighborhood is. Crisp, the paper's, counts only wholly "
            "pure ones, which is 0 for most features. The paper's dependency γ.",
            {"graded": "Graded", "crisp": "Crisp (paper)"},
            advanced=True,
        ),
        EXACT,
    )

    n_features_to_select = Setting(10)
    auto_n_features_to_select = Setting(False)
    delta = Setting(0.8)
    auto_delta = Setting(False)
    similarity_width = Setting(0.25)
    dependency = Setting("graded")
    exact = Setting(False)
