"""Pairs of columns that tell more together than apart, tested against chance."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special, stats

from ..core.columns import BLOCK_CELLS, Columns
from ..core.progress import parallel_map, spans, stage
from ..core.wording import counted
from ..measures.pairs import (
    MOST_LEVELS,
    PRODUCT,
    SUM,
    Partners,
    Terms,
    best_partners,
    list_terms,
    term_scores,
)
from .chance import centred
from .evidence import ChanceTest, Evidence, Pooling, class_contrasts
from .strata import residuals

WORK = 1e10  # pairs x (rows + _PAIR_OVERHEAD) x contrasts
_PAIR_OVERHEAD = 100
_MOST_CONTRASTS = 10
_FEWEST_ROWS = 2000  # that a tall table is sampled down to
_MOST_CELLS = 20_000_000  # in the sample of a tall table, or the dense part of a sparse one
_TESTED_CELLS = 1e-3  # for each unit of work
_PROMISING = 0.2  # the rough p-value, corrected for the partners tried, that earns an exact test


class Searched(NamedTuple):
    """Each of `n_columns` columns was tried with each of `n_partners`, on `n_rows` rows."""

    n_usable: int
    n_columns: int
    n_partners: int
    n_rows: int
    sampled: bool

    def sentence(self) -> str:
        if self.n_columns < 2:
            return "There were no pairs of features to search."
        features = counted(self.n_columns, "feature")
        if self.n_columns < self.n_usable:
            features = f"the {features} with the most non-zero values"
        text = f"All pairs of {features} were searched"
        if self.n_partners < self.n_columns:
            text = (
                f"Not all pairs were searched: each of {features} was paired with the "
                f"{self.n_partners:,} strongest"
            )
        if self.sampled:
            text += f", on a sample of {self.n_rows:,} rows; the best were tested on all rows"
        return f"{text}."


class Pairs(NamedTuple):
    """The promising pairs, strongest first. Each is listed twice, once from either half."""

    columns: np.ndarray
    partners: np.ndarray
    kinds: np.ndarray  # PRODUCT or SUM
    effects: np.ndarray  # the size of the correlation of the pair's term with the target
    column_p_values: np.ndarray  # corrected for all the partners that this column was tried with
    searched: Searched

    @property
    def p_values(self) -> np.ndarray:
        """Corrected for all the pairs searched."""
        return np.minimum(self.column_p_values * self.searched.n_columns, 1)


def find_pairs(columns: Columns, usable: np.ndarray, work: float = WORK) -> Pairs:
    """Screen the pairs of usable columns, and test each column's best partners.

    The columns come from `as_cases`. `work` bounds the time; the default takes about a second.
    """
    contrasts = _contrasts(columns)
    rows, terms, n_partners, searched = _plan(columns, usable, len(contrasts), work)
    if len(np.unique(terms.columns)) < 2:
        none = np.empty(0, int)
        return Pairs(none, none, none, np.empty(0), np.empty(0), searched)

    with stage(0, 0.2):
        scores = term_scores(columns.take_rows(rows) if searched.sampled else columns, terms)
    with stage(0.2, 0.8):
        weights = columns.row_weights[rows] / columns.row_weights.mean()
        weighted = centred(contrasts[:, rows], weights) * weights
        best = best_partners(scores, terms.columns, weighted, n_partners)
    most = max(20, int(_TESTED_CELLS * work / (columns.n_rows * len(contrasts))))
    kinds, first, second = _promising(best, len(contrasts), most)

    def scores_of(which: np.ndarray) -> np.ndarray:
        return term_scores(columns, terms.take(which)) if searched.sampled else scores[which]

    with stage(0.8, 1):
        p_values, effects = _test(columns, contrasts, scores_of, first, second, kinds)
    owners = terms.columns[[first, second]]
    # The same correction for both halves, so that neither is found without the other.
    p_values *= 2 * (len(scores) - 1) * np.bincount(terms.columns)[owners].max(axis=0)
    order = np.lexsort((-effects, p_values))
    halves, twice = owners.T[order], np.repeat(order, 2)
    p_values = np.minimum(p_values[twice], 1)
    return Pairs(
        halves.ravel(), halves[:, ::-1].ravel(), kinds[twice], effects[twice], p_values, searched
    )


def _plan(
    columns: Columns, usable: np.ndarray, n_contrasts: int, work: float
) -> tuple[np.ndarray, Terms, int, Searched]:
    """The rows, the terms and the number of partners that the work allows."""
    widths = np.where(columns.n_levels > 2, np.minimum(columns.n_levels, MOST_LEVELS), 1)
    width = max(1, int(widths[usable].sum()))
    affordable = min(work / (n_contrasts * width**2), _MOST_CELLS / width)
    rows = spread_rows(columns, int(max(_FEWEST_ROWS, affordable)))
    searchable = _searchable(columns, usable, len(rows))
    terms = list_terms(columns, searchable)
    n_terms = max(1, len(terms.columns))
    partner_work = n_terms * (len(rows) + _PAIR_OVERHEAD) * n_contrasts
    n_partners = int(np.clip(work / partner_work, 1, n_terms))
    n_paired = -(-len(searchable) * n_partners // n_terms)
    is_sampled = len(rows) < columns.n_rows
    searched = Searched(len(usable), len(searchable), n_paired, len(rows), is_sampled)
    return rows, terms, n_partners, searched


def _promising(best: Partners, n_contrasts: int, most: int) -> np.ndarray:
    """The kinds, first terms and second terms of the pairs that are worth a test."""
    n_terms = best.terms.shape[1]
    kinds, own = np.nonzero(best.squares > special.chdtri(n_contrasts, _PROMISING / n_terms))
    order = np.argsort(-best.squares[kinds, own], kind="stable")[:most]
    halves = np.sort([own, best.terms[kinds, own]], axis=0)
    return np.unique(np.vstack([kinds, halves])[:, order], axis=1)


def _contrasts(columns: Columns) -> np.ndarray:
    if columns.target is None:
        return class_contrasts(columns, _MOST_CONTRASTS)
    return stats.rankdata(columns.target)[None] / columns.n_rows


def spread_rows(columns: Columns, n_rows: int) -> np.ndarray:
    """About this many rows, evenly spread within each class; rare classes keep more of theirs."""
    if n_rows >= columns.n_rows:
        return np.arange(columns.n_rows)
    starts, sizes = columns.class_starts[:-1], np.diff(columns.class_starts)
    shares = (sizes / columns.n_rows + 1 / len(sizes)) / 2
    counts = np.minimum(sizes, np.ceil(shares * n_rows).astype(int))
    return np.concatenate(
        [
            start + np.arange(count) * size // count
            for start, size, count in zip(starts, sizes, counts, strict=True)
        ]
    )


def _searchable(columns: Columns, usable: np.ndarray, n_rows: int) -> np.ndarray:
    """All of a dense table's columns, and the fullest of a sparse one's."""
    if not columns.is_sparse:
        return usable
    counts = np.diff(columns.stored[1])[usable]
    return np.sort(usable[np.argsort(-counts, kind="stable")[: _MOST_CELLS // n_rows]])


def _test(
    columns: Columns,
    contrasts: np.ndarray,
    scores_of: Callable[[np.ndarray], np.ndarray],
    first: np.ndarray,
    second: np.ndarray,
    kinds: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's uncorrected p-value and its effect."""
    pooling, weights = Pooling(columns, contrasts), columns.row_weights
    target = centred(contrasts, weights)
    p_values, effects = np.ones(len(kinds)), np.zeros(len(kinds))

    def test(batch: np.ndarray) -> None:
        own = centred(scores_of(first[batch]), weights)
        partner = centred(scores_of(second[batch]), weights)
        # Whichever is mere noise must not be carried by the rest, so each is shuffled in turn.
        sides = [(own, partner), (partner, own)]
        if kinds[batch[0]] == PRODUCT:
            trials = [(own * partner, target)] + [(a, b[:, None] * target) for a, b in sides]
        else:
            trials = [
                (residuals(columns, a[:, None], b)[:, 0], residuals(columns, target, b))
                for a, b in sides
            ]
        found = [ChanceTest(columns, against).evidence(scores) for scores, against in trials]
        weakest = Evidence(*np.abs(found).min(axis=0))
        p_values[batch], effects[batch] = pooling.pool(weakest)

    batches = []
    for kind in (PRODUCT, SUM):
        which = np.flatnonzero(kinds == kind)
        batches += [which[span] for span in spans(len(which), BLOCK_CELLS / contrasts.size)]
    list(parallel_map(test, batches, 100 * len(kinds) * contrasts.size))
    return p_values, effects
