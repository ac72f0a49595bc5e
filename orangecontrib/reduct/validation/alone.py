"""Each column on its own against chance."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from scipy import stats

from ..core.chance import likeness
from ..core.columns import BLOCK_CELLS, Columns
from ..core.crowded import MOST_PLAIN_CATEGORIES
from ..core.progress import parallel_map, spans
from .chance import SMALLEST_P, Scores, moments, takes_two_values
from .evidence import ChanceTest, Pooling, class_contrasts
from .shapes import Ranked, curves, indicators

_MOST_CONTRAST_CELLS = 20_000_000
_CELL_WORK = 60


class Pattern(IntEnum):
    SHIFT, U_SHAPE, WAVE, CATEGORIES, MISSING, SPREAD = range(6)


# A column's tests share its error rate, the commonest patterns taking most of it.
_CURVE_SHARES = (
    (Pattern.SHIFT, 0.75),
    (Pattern.U_SHAPE, 0.19),
    (Pattern.WAVE, 0.03),
    (Pattern.WAVE, 0.03),
)
_MISSING_SHARE = 0.25
_SPREAD_SHARE = 0.1


class Alone(NamedTuple):
    """One for each column."""

    p_values: np.ndarray  # corrected for the patterns tried
    patterns: np.ndarray  # the clearest
    effects: np.ndarray


class _Tests:
    """Keeps the best of each column's tests."""

    def __init__(self, cases: Columns, shapes: np.ndarray) -> None:
        self._cases, count = cases, cases.n_columns
        self.best = Alone(np.full(count, np.inf), np.zeros(count, int), np.zeros(count))
        if cases.target is None:
            most = max(10, _MOST_CONTRAST_CELLS // cases.n_rows)
            aspects = [(class_contrasts(cases, most), 1.0)]
        else:
            ranks = (2 * stats.rankdata(cases.target) - 1).astype(int)
            aspects = [(shapes[:1, ranks], 1 - _SPREAD_SHARE), (shapes[1:2, ranks], _SPREAD_SHARE)]
        self.n_contrasts = len(aspects[0][0])
        self._aspects = [
            (ChanceTest(cases, contrasts), Pooling(cases, contrasts), share)
            for contrasts, share in aspects
        ]

    def run(
        self,
        which: np.ndarray,
        pattern: Pattern,
        shares: np.ndarray,
        scores: Scores,
        starts: np.ndarray | None = None,
        loads: np.ndarray | None = None,
    ) -> None:
        pooled = starts is not None or self.n_contrasts > 1
        for index, (test, pooling, share) in enumerate(self._aspects):
            p_values, effects = pooling.pool(test.evidence(scores, pooled), starts, loads)
            found = Pattern.SPREAD if index else pattern
            self._keep(which, found, p_values / (shares * share), effects)

    def run_likeness(self, which: np.ndarray, shares: np.ndarray) -> None:
        """For many small categories, whose single cells say little. The rows are independent."""
        cases = self._cases
        is_numeric = cases.target is not None
        target = stats.rankdata(cases.target) if is_numeric else cases.labels
        p_values, explained = likeness(cases.block(which), target, is_numeric)
        p_values = np.maximum(p_values, SMALLEST_P) / shares
        self._keep(which, Pattern.CATEGORIES, p_values, np.sqrt(np.clip(explained, 0, 1)))

    def _keep(
        self, which: np.ndarray, pattern: Pattern, p_values: np.ndarray, effects: np.ndarray
    ) -> None:
        wins = p_values < self.best.p_values[which]
        self.best.p_values[which[wins]] = p_values[wins]
        self.best.patterns[which[wins]] = pattern
        self.best.effects[which[wins]] = effects[wins]


def assess_alone(cases: Columns, which: np.ndarray) -> Alone:
    """Test these columns of a table that `as_cases` has returned. The others get a p-value of 1."""
    shapes = curves(cases.n_rows)
    tests = _Tests(cases, shapes)
    has_gaps = np.zeros(cases.n_columns, bool)
    if cases.missing is not None:
        has_gaps = np.diff(cases.missing.indptr) > 0
    value_shares = 1 - _MISSING_SHARE * has_gaps

    def assess(span: slice) -> None:
        block = which[span]
        if len(ordered := block[cases.n_levels[block] <= 2]):
            ranked, shares = Ranked(cases, ordered), value_shares[ordered]
            for index, (pattern, share) in enumerate(_CURVE_SHARES):
                scores = ranked.scores(shapes[index])
                if pattern == Pattern.SHIFT:  # between two values, every curve is this shift
                    is_binary = takes_two_values(moments(scores))
                    tests.run(ordered, pattern, shares * np.where(is_binary, 1, share), scores)
                    if is_binary.all():
                        break
                else:
                    tests.run(ordered, pattern, shares * share, scores)
        if len(unordered := block[cases.n_levels[block] > 2]):
            is_crowded = (cases.n_levels[unordered] > MOST_PLAIN_CATEGORIES) & (
                cases.groups is None
            )
            shares = value_shares[unordered] / np.where(is_crowded, 2, 1)
            if is_crowded.any():
                tests.run_likeness(unordered[is_crowded], shares[is_crowded])
            tests.run(unordered, Pattern.CATEGORIES, shares, *indicators(cases, unordered))
        if cases.missing is not None and len(gappy := block[has_gaps[block]]):
            shares = 1 - value_shares[gappy]
            tests.run(gappy, Pattern.MISSING, shares, cases.missing[gappy].astype(float))

    column_cells = cases.matrix.size / cases.n_columns + tests.n_contrasts
    if cases.groups is not None:
        column_cells += cases.groups.max()
    work = _CELL_WORK * column_cells * len(which)
    list(parallel_map(assess, spans(len(which), BLOCK_CELLS / column_cells), work))
    return tests.best._replace(p_values=np.minimum(tests.best.p_values, 1))
