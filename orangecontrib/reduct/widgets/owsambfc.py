"""The SAMBFC widget."""

from Orange.widgets.settings import Setting

from ..selectors.methods.sambfc import SAMBFC
from .bases.controls import Number
from .bases.selector import SelectorWidget
from .plots.sambfc import SAMBFCPicture


class OWSAMBFC(SelectorWidget):
    name = "SAMBFC"
    description = "Keep one of each group of overlapping features, and those that complement it."
    icon = "icons/SAMBFC.svg"
    priority = 30
    keywords = "sambfc, feature selection, markov blanket, redundancy, complementary"

    selector_type = SAMBFC
    picture_type = SAMBFCPicture
    parameter_controls = (
        Number(
            "threshold",
            "Overlap to count as alike",
            "How much two features must overlap before one may stand in for the other. "
            "Raising it keeps more features. The paper's threshold on symmetric uncertainty, SU.",
            0.0,
            1.0,
            0.05,
            auto="Use the mean overlap of all pairs of features.",
            advanced=True,
        ),
        Number(
            "penalty",
            "Help needed to come back",
            "How much a redundant feature must help a strong one in order to return. "
            "Raising it brings fewer back. The paper's penalty.",
            0.0,
            100.0,
            0.05,
            advanced=True,
        ),
    )

    threshold = Setting(0.3)
    auto_threshold = Setting(True)
    penalty = Setting(0.1)
