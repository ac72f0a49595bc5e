"""How well each row's target is predicted by the other rows, weighted by their likeness.

Two rows' likeness is the product, over some columns, of (1 - sharpness * gap² / 8)^8, which is
close to exp(-sharpness * gap²) and several times quicker. Gaps are capped.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.columns import Columns
from ..core.compiled import kernel
from ..core.progress import parallel_map, short_calls
from .linear import tamed_target

NOTHING = -1  # as a candidate: the picks alone
FLOOR = 0.03  # added to a class's share of the vote, so that one surprise is no catastrophe

_LEAST_FACTOR = 0.3
_PAIR_WORK = 0.08
_ZERO, _ONE = np.float32(0), np.float32(1)
_FAINT, _TINY = np.float32(0.02), np.float32(1e-30)


class Points(NamedTuple):
    """Columns as they are compared."""

    values: np.ndarray  # columns x rows, in single precision
    caps: np.ndarray  # per column, the most that a squared gap counts


@kernel(fastmath=True)
def _vote(
    values: np.ndarray,
    scale: np.float32,
    caps: np.ndarray,
    picks: np.ndarray,
    candidates: np.ndarray,
    outcomes: np.ndarray,
    is_numeric: bool,
    weights: np.ndarray,
    groups: np.ndarray,
    first: int,
    likeness: np.ndarray,
    answers: np.ndarray,
    votes: np.ndarray,
) -> None:
    """For the rows from `first` on: the weighted mean of the target, or the own class's share."""
    n_rows, bits = len(outcomes), likeness.view(np.int32)
    for place in range(len(votes)):
        i = first + place
        own_group, own_outcome = groups[i], outcomes[i]
        if place == 0 or not (is_numeric or own_outcome == outcomes[i - 1]):
            for j in range(n_rows):
                answers[j] = outcomes[j] if is_numeric else np.float32(outcomes[j] == own_outcome)
        for j in range(n_rows):
            likeness[j] = _ZERO if groups[j] == own_group else _ONE
        for pick in picks:
            column, cap, centre = values[pick], caps[pick], values[pick, i]
            for j in range(n_rows):
                gap = column[j] - centre
                likeness[j] *= _ONE - min(scale * gap * gap, cap)
        # Measured against the nearest row, so that the eighth power cannot underflow.
        # Positive numbers are in the order of their bits, whose maximum is much quicker to find.
        top = bits[0]
        for j in range(n_rows):
            top = bits[j] if bits[j] > top else top
        stretch = _ONE / max(np.int32(top).view(np.float32), _TINY)
        for j in range(n_rows):
            factor = max(likeness[j] * stretch, _FAINT)
            factor *= factor
            factor *= factor
            likeness[j] = _ZERO if groups[j] == own_group else factor * factor * weights[j]
        for slot in range(len(candidates)):
            candidate = candidates[slot]
            column, centre = values[candidate], values[candidate, i]
            cap = _ZERO if candidate == NOTHING else caps[candidate]
            total, vote = _TINY, _ZERO
            for j in range(n_rows):
                gap = column[j] - centre
                factor = _ONE - min(scale * gap * gap, cap)
                factor *= factor
                factor *= factor
                factor *= factor * likeness[j]
                total += factor
                vote += factor * answers[j]
            votes[place, slot] = vote / total


class Vote:
    """Scores sets of columns. No row votes on itself, or on another row of its group."""

    def __init__(self, points: Points, cases: Columns) -> None:
        self._points, self._is_numeric = points, cases.target is not None
        self._shares = cases.row_weights / cases.row_weights.sum()
        self._weights = (self._shares * cases.n_rows).astype(np.float32)
        groups = np.arange(cases.n_rows) if cases.groups is None else cases.groups
        self._groups = groups.astype(np.int32)
        if cases.target is None:
            self._outcomes = cases.labels.astype(np.float32)
            self._blind = np.bincount(cases.labels, self._shares)[cases.labels]
        else:
            self._outcomes = tamed_target(cases).astype(np.float32)
            self._blind = np.zeros(cases.n_rows)
        # The loss of a guess that uses no column: about the entropy, or the variance.
        self.uncertainty = float(self._loss(self._blind[:, None], slice(None))[0])

    def _loss(self, votes: np.ndarray, rows: slice) -> np.ndarray:
        if self._is_numeric:
            losses = (votes - self._outcomes[rows, None]) ** 2
        else:
            losses = -np.log((votes + FLOOR) / (1 + FLOOR))
        return np.sum(self._shares[rows, None] * losses, axis=0)

    def explained(
        self, picks: Sequence[int], candidates: Sequence[int] | np.ndarray, sharpness: float
    ) -> np.ndarray:
        """The share of the uncertainty that the picks remove, with each candidate in turn."""
        chosen, tried = np.array(picks, np.int64), np.array(candidates, np.int64)
        n_rows, scale = len(self._outcomes), np.float32(sharpness / 8)
        caps = np.minimum(scale * self._points.caps, 1 - _LEAST_FACTOR).astype(np.float32)

        def loss(rows: slice) -> np.ndarray:
            votes = np.empty((rows.stop - rows.start, len(tried)))
            _vote(
                self._points.values,
                scale,
                caps,
                chosen,
                tried,
                self._outcomes,
                self._is_numeric,
                self._weights,
                self._groups,
                rows.start,
                np.empty(n_rows, np.float32),
                np.empty(n_rows, np.float32),
                votes,
            )
            return self._loss(votes, rows)

        work = _PAIR_WORK * n_rows**2 * (len(chosen) + len(tried) + 3)
        losses = list(parallel_map(loss, short_calls(n_rows, work), work))
        return 1 - np.sum(losses, axis=0) / self.uncertainty
