"""The two signs that rows belong together: their targets agree, and they are close."""

from functools import cached_property

import numpy as np

from ..columns import Columns
from ..distances import Distances
from ..keys import content_keys

_N_PROBES = 200
_LIKELY, _CLEAR = 2.5, 4.0  # standard errors


def agreement_within(codes: np.ndarray, columns: Columns) -> float:
    """How much more often than by chance two rows of a group share a class; 0 if that is luck."""
    sizes, shares = np.bincount(codes), np.diff(columns.class_starts) / columns.n_rows
    if not (n_paired := len(codes) - np.count_nonzero(sizes == 1)):
        return 0.0
    # Each run of equal cells is one class within one group.
    cells = np.sort(codes * len(shares) + columns.labels)
    bounds = np.flatnonzero(np.concatenate([[True], cells[1:] != cells[:-1], [True]]))
    counts, (groups, labels) = bounds[1:] - bounds[:-1], np.divmod(cells[bounds[:-1]], len(shares))
    per_mate = (sizes > 1) / np.maximum(sizes - 1, 1)
    alike = (counts * (counts - 1)) @ per_mate[groups] / n_paired
    # Centred on the class shares, so that a group of the common class is little evidence.
    expected = (counts * (sizes[groups] > 1)) @ shares[labels] / n_paired
    chance = shares @ shares
    agreement = (alike - 2 * expected + chance) / (1 - chance)
    spread = np.sqrt(chance + chance**2 - 2 * (shares @ shares**2)) / (1 - chance)
    error = spread * np.sqrt(2 * (sizes @ per_mate)) / n_paired
    return float(agreement) if agreement > _LIKELY * error else 0.0


class Nearness:
    """The distances from a sample of the rows to all rows."""

    def __init__(self, columns: Columns, keys: np.ndarray) -> None:
        self.columns, distances = columns, Distances(columns)
        n_probes = int(np.clip(2e7 / columns.n_rows, 20, _N_PROBES))
        self.probes = np.sort(np.argsort(keys)[:n_probes])
        self.scales, self.squares = distances.scales, distances.of(columns.take_rows(self.probes))
        self.squares[np.arange(len(self.probes)), self.probes] = np.inf
        self.squares += 1e-7 * (keys / 2.0**64)  # so that row order breaks no tie

    def closeness(self, codes: np.ndarray, feature: int | None, is_measurement: bool) -> float:
        """How often, beyond chance, a row's nearest neighbor shares its code.

        The feature that the codes come from, if any, takes no part in the distances.
        """
        squares, labels, own = self.squares, self.columns.labels, codes[self.probes]
        if feature is not None:
            values = self.columns.block(np.array([feature]))[0]
            gaps = np.minimum((values[self.probes, None] - values) ** 2, 1)
            squares = squares - self.scales[feature] * gaps
        nearest, sizes = squares.argmin(axis=1), np.bincount(codes)[own]
        counted = sizes > 1
        if isinstance(matrix := self.columns.matrix, np.ndarray):  # a copy shares every value
            counted &= np.sum(matrix[:, self.probes] != matrix[:, nearest], axis=0) > 1
        if np.count_nonzero(counted) < 5:
            return 0.0
        steps = np.abs(codes[nearest] - own)[counted]
        chance = np.mean(
            np.minimum(1, (sizes - 1) / np.bincount(labels)[labels[self.probes]])[counted]
        )
        if is_measurement:
            chance = max(chance, np.mean(steps == 1))  # in a measurement, near values are alike too
        excess = np.mean(steps == 0) - chance
        is_clear = excess > max(chance, _CLEAR * np.sqrt(chance / len(steps)))
        return float(excess / (1 - chance)) if is_clear else 0.0


class DistinctRows:
    """A table without its copied rows, which would make any column look like a subject's.

    Each part is worked out only if a suspect calls for it.
    """

    def __init__(self, whole: Columns) -> None:
        self.whole = whole

    @cached_property
    def _keys(self) -> np.ndarray:
        return content_keys(self.whole)

    @cached_property
    def rows(self) -> np.ndarray:
        identities = self._keys[1] + self.whole.labels.astype(np.uint64)
        return np.sort(np.unique(identities, return_index=True)[1])

    @property
    def keys(self) -> np.ndarray:
        return self._keys[0][self.rows]

    @cached_property
    def columns(self) -> Columns:
        return (
            self.whole if len(self.rows) == self.whole.n_rows else self.whole.take_rows(self.rows)
        )

    @cached_property
    def nearness(self) -> Nearness:
        return Nearness(self.columns, self.keys)
