"""Pairs of columns that tell more together than apart, tested against chance."""

from typing import NamedTuple

import numpy as np
from scipy import special, stats

from ..core.columns import BLOCK_CELLS, Columns
from ..core.progress import parallel_map, spans, stage
from ..core.wording import counted
from ..measures.pairs import PRODUCT, SUM, Terms, best_partners, list_terms, term_scores
from .chance import divided, paired_sums
from .evidence import ChanceTest, Evidence, Pooling, centred, class_contrasts

WORK = 1e10  # pairs x (rows + _PAIR_OVERHEAD) x contrasts
_PAIR_OVERHEAD = 100
_MOST_CONTRASTS = 10
_FEWEST_ROWS = 2000  # that a tall table is sampled down to
_MOST_SPARSE_CELLS = 20_000_000  # that are made dense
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
    """The promising pairs, strongest first. Each says what a column adds to its partner."""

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
    n_rows = int(max(_FEWEST_ROWS, work / (len(contrasts) * max(1, len(usable)) ** 2)))
    rows = _sample(columns, n_rows)
    searchable = _searchable(columns, usable, len(rows))
    terms = list_terms(columns, searchable)
    n_terms = len(terms.columns)
    pair_work = (len(rows) + _PAIR_OVERHEAD) * len(contrasts)
    n_partners = min(n_terms, max(1, int(work / (max(1, n_terms) * pair_work))))
    searched = Searched(
        len(usable),
        len(searchable),
        -(-len(searchable) * n_partners // max(1, n_terms)),
        len(rows),
        len(rows) < columns.n_rows,
    )
    none = np.empty(0, int)
    if len(searchable) < 2 or n_terms < 2:
        return Pairs(none, none, none, np.empty(0), np.empty(0), searched)

    with stage(0, 0.2):
        scores = term_scores(columns.take_rows(rows), terms)
    with stage(0.2, 0.8):
        weights = columns.row_weights[rows] / columns.row_weights.mean()
        weighted = centred(contrasts[:, rows], weights) * weights
        best = best_partners(scores, terms.columns, weighted, n_partners)
    n_tries = min(n_partners, n_terms - 1)
    promising = best.squares > max(1e-3, special.chdtri(len(contrasts), _PROMISING / n_tries))
    most = max(20, int(_TESTED_CELLS * work / (columns.n_rows * len(contrasts))))
    order = np.argsort(-best.squares[promising], kind="stable")[:most]
    kinds, own = (index[order] for index in np.nonzero(promising))
    first, second = terms.take(own), terms.take(best.terms[kinds, own])
    with stage(0.8, 1):
        p_values, effects = _test(columns, contrasts, first, second, kinds)
    p_values *= 2 * n_tries * np.bincount(terms.columns)[first.columns]
    order = np.lexsort((-effects, p_values))
    p_values = np.minimum(p_values[order], 1)
    return Pairs(
        first.columns[order],
        second.columns[order],
        kinds[order],
        effects[order],
        p_values,
        searched,
    )


def _contrasts(columns: Columns) -> np.ndarray:
    if columns.target is None:
        return class_contrasts(columns, _MOST_CONTRASTS)
    return stats.rankdata(columns.target)[None] / columns.n_rows


def _sample(columns: Columns, n_rows: int) -> np.ndarray:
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
    counts = np.diff(columns.matrix.indptr)[usable]
    return np.sort(usable[np.argsort(-counts, kind="stable")[: _MOST_SPARSE_CELLS // n_rows]])


def _test(
    columns: Columns, contrasts: np.ndarray, first: Terms, second: Terms, kinds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's uncorrected p-value and its effect."""
    pooling, weights = Pooling(columns, contrasts), columns.row_weights
    target = centred(contrasts, weights)
    p_values, effects = np.ones(len(kinds)), np.zeros(len(kinds))

    def test(batch: np.ndarray) -> None:
        own = centred(term_scores(columns, first.take(batch)), weights)
        partner = centred(term_scores(columns, second.take(batch)), weights)
        # Whichever is mere noise must not be carried by the rest, so each is shuffled in turn.
        sides = [(own, partner), (partner, own)]
        if kinds[batch[0]] == PRODUCT:
            trials = [(own * partner, target)] + [(a, b[:, None] * target) for a, b in sides]
        else:
            trials = [
                (_residuals(a[:, None], b, weights)[:, 0], _residuals(target, b, weights))
                for a, b in sides
            ]
        found = [ChanceTest(columns, against).evidence(scores) for scores, against in trials]
        weakest = np.min([evidence.deviates for evidence in found], axis=0)
        p_values[batch], effects[batch] = pooling.pool(Evidence(weakest, found[0].correlations))

    batches = []
    for kind in (PRODUCT, SUM):
        which = np.flatnonzero(kinds == kind)
        batches += [which[span] for span in spans(len(which), BLOCK_CELLS / contrasts.size)]
    list(parallel_map(test, batches, 100 * len(kinds) * contrasts.size))
    return p_values, effects


def _residuals(values: np.ndarray, partners: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Pairs x runs x rows: what is left of the values after regression on each partner."""
    partners = partners[:, None]
    weighted = partners * weights
    slopes = divided(paired_sums(weighted, values), paired_sums(weighted, partners))
    residuals = values - slopes[..., None] * partners
    residuals[np.abs(residuals) < 1e-5] = 0  # a copy leaves only rounding noise
    return residuals
