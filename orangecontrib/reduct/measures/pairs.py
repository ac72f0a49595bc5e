"""A quick look at every pair of columns, by matrix products.

A pair works together in one of two ways. In a *product*, the effect of one member depends on the
other, as in XOR. In a *sum*, each member matters once the other is held fixed.
"""

from typing import NamedTuple

import numpy as np

from ..core.columns import BLOCK_CELLS, Columns
from ..core.progress import CALL_WORK, checkpoint, parallel_map, spans

PRODUCT, SUM = range(2)
NUMERIC = -1
MOST_LEVELS = 8

_PRODUCT_WORK = 0.04
_TINY = np.float32(1e-6)
_LEAST_RESIDUAL = np.float32(1e-3)


class Terms(NamedTuple):
    """What is paired: a numeric column, or one category of a column against the others."""

    columns: np.ndarray
    levels: np.ndarray  # the category's code, or NUMERIC

    def take(self, which: np.ndarray) -> "Terms":
        return Terms(self.columns[which], self.levels[which])


def list_terms(columns: Columns, which: np.ndarray) -> Terms:
    """The terms of these columns. Of many categories, only the most frequent get one."""
    plain = which[columns.n_levels[which] <= 2]
    owners, levels = [plain], [np.full(len(plain), NUMERIC)]
    for column in which[columns.n_levels[which] > 2]:
        counts = np.bincount(columns.block(slice(column, column + 1))[0].astype(int))
        floor = np.sort(counts)[-MOST_LEVELS - 1] if len(counts) > MOST_LEVELS else 0
        levels.append(np.flatnonzero(counts > floor))
        owners.append(np.full(len(levels[-1]), column))
    return Terms(np.concatenate(owners), np.concatenate(levels))


def doubled_ranks(values: np.ndarray) -> np.ndarray:
    """Twice the average rank along each run, less 1: whole numbers around the run's length."""
    n_runs, n_rows = values.shape
    places = np.argsort(values, axis=1) + n_rows * np.arange(n_runs)[:, None]
    ascending = values.take(places)
    is_new = np.ones(values.shape, bool)
    np.not_equal(ascending[:, 1:], ascending[:, :-1], out=is_new[:, 1:])
    starts = np.flatnonzero(is_new)
    sizes = np.diff(starts, append=values.size)
    ranks = np.empty(values.size, np.intp)
    ranks[places.ravel()] = np.repeat(2 * (starts % n_rows) + sizes, sizes)
    return ranks.reshape(values.shape)


def term_scores(columns: Columns, terms: Terms) -> np.ndarray:
    """Terms x rows, with mean 0 and variance 1, or all 0.

    A number scores by its rank between the quartiles, and is flat beyond them. That suits both
    smooth products and sharp thresholds.
    """
    scores = np.empty((len(terms.columns), columns.n_rows), np.float32)
    for span in spans(len(scores), BLOCK_CELLS / columns.n_rows):
        values, levels = columns.block(terms.columns[span]), terms.levels[span]
        part = np.clip(doubled_ranks(values), columns.n_rows / 2, 3 * columns.n_rows / 2)
        categories = levels != NUMERIC
        part[categories] = values[categories] == levels[categories, None]
        part -= part.mean(axis=1, keepdims=True)
        spreads = np.sqrt(np.einsum("ti,ti->t", part, part) / columns.n_rows)
        scores[span] = part / np.maximum(spreads, _TINY)[:, None]
        checkpoint()
    return scores


class Partners(NamedTuple):
    """Kinds (PRODUCT, SUM) x terms."""

    terms: np.ndarray  # each term's best partner
    squares: np.ndarray  # roughly chi-square, with a degree of freedom for each contrast


def best_partners(
    scores: np.ndarray, owners: np.ndarray, contrasts: np.ndarray, n_partners: int
) -> Partners:
    """Try every term with every partner from another column.

    The partners are the `n_partners` terms that are strongest alone. The contrasts have mean 0.
    """
    n_terms, n_rows = scores.shape
    contrasts = (contrasts / np.maximum(contrasts.std(axis=1, keepdims=True), _TINY)).astype("f4")
    alone = contrasts @ scores.T / np.float32(n_rows)  # correlations
    strengths = np.sum(alone * alone, axis=0)
    chosen = np.sort(np.argsort(-strengths, kind="stable")[:n_partners])
    partners = scores[chosen].T
    partner_squares, count = partners * partners, np.float32(n_rows)

    def products(span: slice) -> np.ndarray:
        squares = np.zeros((span.stop - span.start, len(chosen)), np.float32)
        for contrast in contrasts:
            signed = scores[span] * contrast
            total = signed @ partners
            # Half the variance is the observed one, or one row shared by rare values would win.
            squares += 2 * total * total / ((signed * signed) @ partner_squares + count)
        return squares

    def sums(span: slice) -> np.ndarray:
        """What a regression on both explains beyond the stronger of the two."""
        overlap, own = scores[span] @ partners / count, strengths[span, None]
        both = own + strengths[chosen] - 2 * overlap * np.dot(alone[:, span].T, alone[:, chosen])
        both /= np.maximum(1 - overlap * overlap, _LEAST_RESIDUAL)
        stronger = np.maximum(own, strengths[chosen])
        return count * (both - stronger) / np.maximum(1 - stronger / len(alone), _LEAST_RESIDUAL)

    def search(span: slice) -> tuple[np.ndarray, np.ndarray]:
        squares = np.array([products(span), sums(span)])
        squares[:, owners[span, None] == owners[chosen]] = 0
        return chosen[squares.argmax(axis=2)], squares.max(axis=2)

    term_work = _PRODUCT_WORK * len(chosen) * n_rows * len(contrasts)
    pieces = spans(n_terms, max(32, min(BLOCK_CELLS / len(chosen), CALL_WORK / term_work)))
    found, squares = zip(*parallel_map(search, pieces, n_terms * term_work), strict=True)
    return Partners(np.hstack(found), np.hstack(squares))
