"""FRFS: fuzzy-rough QuickReduct."""

from dataclasses import dataclass

import numpy as np

from ...core.parameters import CENTRES
from ...core.preparation import Candidates, Prepared
from ...measures.approximation import Approximation
from ...measures.centres import Centres, draw_centres
from ...measures.fisher import fisher_scores
from ..base import Selector
from ..forward import Search, search_forward
from ..rare import Favourites, ReductSelection

_LEAST_GAIN = 5e-6


@dataclass(repr=False, eq=False)
class FRFS(Selector):
    """Add the feature that moves rows furthest from other classes' rows, while any does.

    As in the R package RoughSets, which credits Jensen and Shen (2009).
    It picks its own size. `Selector` describes the parameters and attributes that all share.

    Parameters
    ----------
    n_centers : int, "auto" or None, default="auto"
        The rows averaged over: "auto" samples above 10,000 rows, and None is always exact.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> FRFS().fit(*load_wine(return_X_y=True)).selected_
    array([12,  9,  6, 10,  0])
    """

    title = "FRFS"
    full_name = "fuzzy-rough feature selection"
    citation = "Jensen and Shen, 2009"
    allowed = {"n_centers": CENTRES}

    n_centers: int | str | None = "auto"

    def _select(self, table: Prepared, reach: int) -> ReductSelection:
        centres = draw_centres(table.columns, self.n_centers)
        started = Favourites(table).first(lambda favoured: _search(favoured, centres).order)
        order, merits = _search(started, centres)
        self._require(len(order))
        return ReductSelection(
            preparation=table.record,
            order=order,
            size=len(order),
            n_centres=centres.n_sampled,
            merits=merits,
            n_first=len(started.forced),
        )


def _search(table: Candidates, centres: Centres) -> Search:
    approximation = Approximation(table.columns, centres)
    reached = np.zeros(table.columns.n_columns)  # by the picks so far, with each candidate

    def gain(chosen: tuple[int, ...], candidates: np.ndarray) -> np.ndarray:
        before = 0.0
        if chosen:
            before = reached[chosen[-1]]
            approximation.choose(chosen[-1])
        reached[candidates] = approximation.dependency(candidates)
        gains = reached[candidates] - before
        return np.where(gains < _LEAST_GAIN, 0.0, gains) if chosen else gains

    promise = fisher_scores(table.columns)
    return search_forward(gain, table.usable, len(reached), None, promise, table.forced)
