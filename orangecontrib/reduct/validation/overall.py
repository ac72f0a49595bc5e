"""All columns at once against chance, for many signals that are each too weak to show."""

import numpy as np

from ..core.columns import Columns
from ..core.distances import Distances
from ..core.progress import checkpoint
from .evidence import centred, class_contrasts
from .pairs import spread_rows
from .splits import shuffled_rows
from .truth import Truth

N_SHUFFLES = 199
_MOST_ROWS, _MOST_CONTRASTS = 1000, 10
_MOST_PRODUCTS = 1e10  # rows x rows x columns
_CATEGORY_WIDTH = 4  # each category is made a dense column, which costs memory too


def overall_p_value(cases: Columns) -> float:
    """How often a shuffled target is as alike among near rows as the real one is (Mantel's test).

    The cases come from `as_cases`, and a group is shuffled as a whole.
    """
    width = cases.matrix.size / cases.n_rows + _CATEGORY_WIDTH * cases.n_levels.sum()
    count = min(_MOST_ROWS, int(np.sqrt(_MOST_PRODUCTS / max(1, width))))
    cases = cases.take_rows(spread_rows(cases, count))
    truth, weights = Truth.of(cases), cases.row_weights
    if cases.target is None:
        contrasts = class_contrasts(cases, _MOST_CONTRASTS)
    else:
        contrasts = cases.labels[None].astype(float)  # its bins, which no outlier can sway
    contrasts = centred(contrasts, weights) * weights
    squares, random = Distances(cases).of(cases), np.random.default_rng(0)
    # The distances within a group are short whatever the target is.
    is_apart = truth.units[:, None] != truth.units
    if not is_apart.any():
        return 1.0
    for axis in (0, 1):
        means = np.sum(squares * is_apart, axis, keepdims=True) / is_apart.sum(axis, keepdims=True)
        squares = (squares - means) * is_apart

    def closeness(donors: np.ndarray) -> float:
        checkpoint()
        taken = contrasts[:, donors]
        return -np.sum(taken @ squares * taken)

    real = closeness(np.arange(cases.n_rows))
    shuffled = np.array([closeness(shuffled_rows(truth, random)) for _ in range(N_SHUFFLES)])
    return (1 + np.count_nonzero(shuffled >= real - 1e-9 * abs(real))) / (1 + N_SHUFFLES)
