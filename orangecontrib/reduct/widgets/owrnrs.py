"""The RNRS widget."""

from Orange.widgets.settings import Setting

from ..selectors.methods.rnrs import RNRS
from .bases.controls import CORRELATION, EXACT, RADIUS, Number
from .bases.selector import SelectorWidget
from .plots.rnrs import RNRSPicture


class OWRNRS(SelectorWidget):
    name = "RNRS"
    description = "Find a few features in which rows that lie close together share a class."
    icon = "icons/RNRS.svg"
    priority = 40
    keywords = "rnrs, feature selection, neighborhood, rough set, reduct, entropy"

    selector_type = RNRS
    picture_type = RNRSPicture
    parameter_controls = (
        RADIUS,
        CORRELATION,
        Number(
            "coverage",
            "Share of gain to keep",
            "The first picks that hold this share of the total gain are kept. "
            "Raising it keeps more of the small gains; the paper keeps them all.",
            0.05,
            1.0,
            0.01,
            advanced=True,
        ),
        EXACT,
    )

    radius = Setting(0.35)
    auto_radius = Setting(True)
    max_correlation = Setting(0.65)
    auto_max_correlation = Setting(False)
    coverage = Setting(0.95)
    exact = Setting(False)
