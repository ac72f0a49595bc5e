"""The evidence that scores are related to the target, counted in independent cases.

Without groups a case is a row. With groups, the groups' means are shuffled as wholes; and where
the target changes within groups, the groups must also agree on what changes with it. Rows
ordered by time are cut into runs, which must agree likewise; a shared trend is then no evidence.

The target enters as *contrasts*, such as an indicator for each class. They are shared by all runs
of scores (contrasts x rows), or are each run's own (runs x contrasts x rows).
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from ..core.columns import Columns
from .chance import (
    SMALLEST_P,
    Moments,
    Scores,
    corrected_deviates,
    deviates_of,
    divided,
    moments,
    paired_sums,
    two_sided,
)

_ROUNDING = 1e-9
_FEWEST_RUNS = 30


class Evidence(NamedTuple):
    """Runs of scores x contrasts."""

    deviates: np.ndarray  # normal deviates, 0 or more
    correlations: np.ndarray


def class_contrasts(columns: Columns, most: int) -> np.ndarray:
    """An indicator for each of the `most` largest classes. Two classes need only one."""
    sizes = np.diff(columns.class_starts)
    classes = np.argsort(-sizes, kind="stable")[:most] if len(sizes) > 2 else np.array([1])
    return (columns.labels == classes[:, None]).astype(float)


def centred(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return _without_rounding(values - (values @ weights)[..., None] / weights.sum())


def _without_rounding(differences: np.ndarray) -> np.ndarray:
    differences[np.abs(differences) < _ROUNDING] = 0
    return differences


def _products(scores: Scores, contrasts: np.ndarray) -> np.ndarray:
    if contrasts.ndim == 3:
        return paired_sums(scores[:, None], contrasts)
    return scores @ contrasts.T


class _Groups:
    def __init__(self, codes: np.ndarray, row_weights: np.ndarray) -> None:
        _, self.codes, self.sizes = np.unique(codes, return_inverse=True, return_counts=True)
        cells, totals = (np.arange(len(codes)), self.codes), np.bincount(self.codes, row_weights)
        self.weights = totals / self.sizes  # so that a large group is still one case
        self.summing = sparse.csr_array((np.ones(len(codes)), cells))
        self.averaging = sparse.csr_array((row_weights / totals[self.codes], cells))

    def sums(self, values: Scores) -> np.ndarray:
        sums = _combined(values, self.summing)
        return sums if isinstance(sums, np.ndarray) else sums.toarray()

    def means(self, values: Scores) -> Scores:
        return _combined(values, self.averaging)


def _combined(values: Scores, matrix: sparse.csr_array) -> Scores:
    if values.ndim == 2:
        return values @ matrix
    return (values.reshape(-1, values.shape[-1]) @ matrix).reshape(*values.shape[:-1], -1)


class _Shuffling:
    """Shuffles the cases. Those that differ in a trait, such as size, may differ in spread."""

    def __init__(self, contrasts: np.ndarray, weights: np.ndarray, *traits: np.ndarray) -> None:
        self.contrasts = centred(contrasts, weights) * weights
        self.moments = moments(self.contrasts)
        varying = [trait for trait in (weights**2, *traits) if np.ptp(trait) > _ROUNDING]
        self.traits = [(trait - trait.mean()) / trait.std() for trait in varying]
        self.trends = [_trend(self.contrasts, self.moments, trait) for trait in self.traits]

    def evidence(self, scores: Scores) -> Evidence:
        count, own = scores.shape[1], moments(scores)
        scale = count * np.sqrt(own.variance[:, None] * self.moments.variance)
        correlations = divided(_products(scores, self.contrasts), scale)
        z = correlations * np.sqrt(count - 1)
        for trait, trend in zip(self.traits, self.trends, strict=True):
            z /= np.sqrt(np.maximum(1, 1 + _trend(scores, own, trait)[:, None] * trend))
        return Evidence(corrected_deviates(z, own.as_column(), self.moments, count), correlations)


def _trend(scores: Scores, own: Moments, trait: np.ndarray) -> np.ndarray:
    """By what share the scores' variance rises for each standard deviation of the trait."""
    covariance = (scores * scores) @ trait - 2 * own.mean * (scores @ trait)
    return divided(covariance / len(trait), own.variance)


class _WithinGroups:
    """The weaker of two tests: shuffling rows within groups, and a t test over the groups."""

    def __init__(self, changes: np.ndarray, groups: _Groups) -> None:
        self.changes, self.groups = changes, groups
        self.moments, self.spreads = moments(changes), groups.sums(changes * changes)
        # Of the error rate. It is half if the target changes within every group.
        self.share = (self.spreads > 0).mean(axis=-1) / 2

    def evidence(self, scores: Scores) -> Evidence:
        groups = self.groups
        sums, squares = groups.sums(scores), groups.sums(scores * scores)
        spreads = squares - sums * sums / groups.sizes
        spreads[spreads <= _ROUNDING * squares] = 0
        totals = _products(scores, self.changes)
        variances = _products(spreads / np.maximum(groups.sizes - 1, 1), self.spreads)
        z = divided(totals, np.sqrt(variances))
        deviates = corrected_deviates(z, moments(scores).as_column(), self.moments, scores.shape[1])
        for k in range(deviates.shape[1]):
            terms = groups.sums(scores * self.changes[..., k, :])
            count = np.sum((self.spreads[..., k, :] > 0) & (spreads > 0), axis=1)
            deviates[:, k] = np.minimum(deviates[:, k], _agreement(terms, np.maximum(count, 1)))
        scale = np.sqrt(spreads.sum(axis=1)[:, None] * self.spreads.sum(axis=-1))
        return Evidence(deviates, divided(totals, scale))


def _agreement(terms: np.ndarray, count: np.ndarray) -> np.ndarray:
    """The deviate of a t test that the terms average 0; all but `count` of each run are void."""
    explained = divided(terms.sum(axis=1) ** 2, count * paired_sums(terms, terms))
    p_values = special.betainc(np.maximum(count - 1, 1) / 2, 0.5, np.clip(1 - explained, 0, 1))
    # No agreement is rarer than that all the signs are the same.
    return deviates_of(np.maximum(p_values, 0.5 ** (count - 1)))


def _runs(time: np.ndarray | None) -> np.ndarray | None:
    """Codes for stretches of time with equally many rows. Rows of one moment stay together."""
    if time is None:
        return None
    n_runs = min(max(_FEWEST_RUNS, int(np.sqrt(len(time)))), len(time) // 2)
    return np.searchsorted(np.sort(time), time) * n_runs // len(time)


class ChanceTest:
    """Tests runs of scores against these contrasts, on a table that `as_cases` has returned."""

    def __init__(self, cases: Columns, contrasts: np.ndarray) -> None:
        weights = cases.row_weights / cases.row_weights.mean()
        self._is_series = cases.groups is None and cases.time is not None
        codes = _runs(cases.time) if cases.groups is None else cases.groups
        self._groups = groups = None if codes is None else _Groups(codes, weights)
        self._within = None
        if groups is None:
            self._between = _Shuffling(contrasts, weights)
            return
        means = groups.means(contrasts)
        self._between = _Shuffling(means, groups.weights, 1 / groups.sizes)
        changes = _without_rounding(contrasts - means[..., groups.codes])
        if changes.any():
            self._within = _WithinGroups(changes * weights, groups)

    def evidence(self, scores: Scores) -> Evidence:
        if self._is_series and self._within is not None:
            return self._within.evidence(scores)
        means = scores if self._groups is None else self._groups.means(scores)
        between = self._between.evidence(means)
        if self._within is None:
            return between
        within, share = self._within.evidence(scores), self._within.share
        p_between = two_sided(between.deviates) / (1 - share)
        p_within = two_sided(within.deviates) / np.maximum(share, _ROUNDING)
        correlations = np.where(p_within < p_between, within.correlations, between.correlations)
        return Evidence(deviates_of(np.minimum(p_between, p_within)), correlations)


class Pooling:
    """Joins the tests of a feature's levels against the classes into one."""

    def __init__(self, cases: Columns, contrasts: np.ndarray) -> None:
        self._loads = np.ones(1)
        if len(contrasts) > 1:
            # Scaled so that the sum of squares is at most chi-square, however classes correlate.
            loads = 1 - contrasts.mean(axis=1)
            weighted = centred(contrasts, cases.row_weights) * cases.row_weights
            loaded = weighted * np.sqrt(divided(loads, paired_sums(weighted, weighted)))[:, None]
            self._loads = loads / np.linalg.eigvalsh(loaded @ loaded.T)[-1]

    def pool(
        self, evidence: Evidence, starts: np.ndarray | None = None, loads: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each feature's p-value, and its effect from 0 to 1: a correlation, or Cramér's V.

        A feature has one run of scores, or those from its start on. Then the `loads` are 1 less
        each level's share of the rows.
        """
        deviates, correlations = evidence
        starts = np.arange(len(deviates)) if starts is None else starts
        loads = np.ones(len(deviates)) if loads is None else loads

        def squared(cells: np.ndarray) -> np.ndarray:
            return np.add.reduceat(loads * (cells * cells @ self._loads), starts)

        own_freedom, other_freedom = np.add.reduceat(loads, starts), self._loads.sum()
        effects = np.sqrt(divided(squared(correlations), np.minimum(own_freedom, other_freedom)))
        n_cells = np.diff(starts, append=len(deviates)) * len(self._loads)
        p_values = n_cells * two_sided(np.maximum.reduceat(deviates.max(axis=1), starts))
        if np.any(n_cells > 1):
            # The strongest cell finds a word that marks one class, and the sum finds a broad shift.
            overall = special.chdtrc(own_freedom * other_freedom, squared(deviates))
            p_values = 2 * np.fmin(p_values, overall)
        return np.clip(p_values, SMALLEST_P, 1), np.minimum(effects, 1)
