"""The evidence that scores are related to the target, counted in independent cases.

Without groups a case is a row. With groups, the groups' means are shuffled as wholes; and where
the target changes within groups, the groups must also agree on what changes with it. Rows
ordered by time are cut into runs, which must agree likewise; a shared trend is then no evidence.

The target enters as *contrasts*, such as an indicator for each class. They are shared by all runs
of scores (contrasts x rows), or are each run's own (runs x contrasts x rows).
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from ..core.columns import Columns
from .chance import (
    SMALLEST_P,
    Moments,
    Scores,
    centred,
    corrected_deviates,
    deviates_of,
    divided,
    moments,
    paired_sums,
    two_sided,
    without_rounding,
)
from .strata import Groups, groups_of

_ROUNDING = 1e-9
_CELL_SHARE = 0.3  # of the error rate, where there are several cells


class Evidence(NamedTuple):
    """Runs of scores x contrasts."""

    deviates: np.ndarray  # normal deviates, 0 or more
    correlations: np.ndarray


def class_contrasts(columns: Columns, most: int) -> np.ndarray:
    """An indicator for each of the `most` largest classes. Two classes need only one."""
    sizes = np.diff(columns.class_starts)
    classes = np.argsort(-sizes, kind="stable")[:most] if len(sizes) > 2 else np.array([1])
    return (columns.labels == classes[:, None]).astype(float)


def _products(scores: Scores, contrasts: np.ndarray) -> np.ndarray:
    if contrasts.ndim == 3:
        return paired_sums(scores[:, None], contrasts)
    return scores @ contrasts.T


class _Shuffling:
    """Shuffles the cases. Those that differ in a trait, such as size, may differ in spread."""

    def __init__(self, contrasts: np.ndarray, weights: np.ndarray, *traits: np.ndarray) -> None:
        self.contrasts = centred(contrasts, weights) * weights
        self.moments = moments(self.contrasts)
        varying = [trait for trait in (weights**2, *traits) if np.ptp(trait) > _ROUNDING]
        self.traits = [(trait - trait.mean()) / trait.std() for trait in varying]
        self.trends = [_trend(self.contrasts, self.moments, trait) for trait in self.traits]

    def evidence(self, scores: Scores, pooled: bool) -> Evidence:
        count, own = scores.shape[1], moments(scores)
        scale = count * np.sqrt(own.variance[:, None] * self.moments.variance)
        correlations = divided(_products(scores, self.contrasts), scale)
        z = correlations * np.sqrt(count - 1)
        for trait, trend in zip(self.traits, self.trends, strict=True):
            z /= np.sqrt(np.maximum(1, 1 + _trend(scores, own, trait)[:, None] * trend))
        deviates = corrected_deviates(z, own.as_column(), self.moments, count, pooled)
        return Evidence(deviates, correlations)


def _trend(scores: Scores, own: Moments, trait: np.ndarray) -> np.ndarray:
    """By what share the scores' variance rises for each standard deviation of the trait."""
    covariance = (scores * scores) @ trait - 2 * own.mean * (scores @ trait)
    return divided(covariance / len(trait), own.variance)


class _WithinGroups:
    """The weaker of two tests: shuffling rows within groups, and a t test over the groups."""

    def __init__(self, changes: np.ndarray, groups: Groups) -> None:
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
        z, own = divided(totals, np.sqrt(variances)), moments(scores).as_column()
        deviates = corrected_deviates(z, own, self.moments, scores.shape[1], pooled=False)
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


class ChanceTest:
    """Tests runs of scores against these contrasts, on a table that `as_cases` has returned."""

    def __init__(self, cases: Columns, contrasts: np.ndarray) -> None:
        weights = cases.row_weights / cases.row_weights.mean()
        self._is_series = cases.groups is None and cases.time is not None
        self._groups = groups = groups_of(cases)
        self._within = None
        if groups is None:
            self._between = _Shuffling(contrasts, weights)
            return
        means = groups.means(contrasts)
        self._between = _Shuffling(means, groups.weights, 1 / groups.sizes)
        changes = without_rounding(contrasts - means[..., groups.codes])
        if changes.any():
            self._within = _WithinGroups(changes * weights, groups)

    def evidence(self, scores: Scores, pooled: bool = False) -> Evidence:
        if self._is_series and self._within is not None:
            return self._within.evidence(scores)
        means = scores if self._groups is None else self._groups.means(scores)
        between = self._between.evidence(means, pooled)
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
            p_values = np.fmin(p_values / _CELL_SHARE, overall / (1 - _CELL_SHARE))
        return np.clip(p_values, SMALLEST_P, 1), np.minimum(effects, 1)
