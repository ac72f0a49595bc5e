"""Comparisons in which rounding noise never decides."""

import numpy as np

TOLERANCE = 1e-9


def first_best(values: np.ndarray) -> int:
    """The first position that ties with the maximum; NaN never wins."""
    return int(np.argmax(values >= np.fmax.reduce(values) - TOLERANCE))


def descending(values: np.ndarray) -> np.ndarray:
    """Positions from the highest value to the lowest, ties going to the earlier one."""
    order = np.argsort(-values)
    ranked = values[order]
    drops = ranked[:-1] - ranked[1:] > TOLERANCE * np.maximum(1.0, np.abs(ranked[1:]))
    groups = np.concatenate([[0], np.cumsum(drops)])[: len(values)]
    return np.sort(groups * len(values) + order) % max(1, len(values))
