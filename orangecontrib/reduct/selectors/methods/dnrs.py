"""DNRS: reduction by neighborhood dependency."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.parameters import CENTRES, RADIUS
from ...core.preparation import Candidates, Prepared
from ...measures.centres import draw_centres
from ...measures.fisher import fisher_scores
from ...measures.neighborhood import Neighborhoods
from ...measures.ranks import SortedColumns
from ...validation.tuning import Grid, Subsets
from ..base import Selector
from ..forward import GainSelection, Search, search_forward


@dataclass(repr=False, eq=False)
class DNRS(Selector):
    """Add the feature that gives the most rows a neighborhood of one class, while any does.

    As in niubaguai/neighborhood-rough-set, which credits Hu, Yu, Liu and Wu (2008).
    It picks its own size. `radius` and `n_centers` are as in RNRS.
    """

    title = "DNRS"
    allowed = {"radius": RADIUS, "n_centers": CENTRES}

    radius: Any = "auto"
    n_centers: int | str | None = "auto"

    def _select(self, table: Prepared, reach: int) -> GainSelection:
        ranks, centres = SortedColumns(table.columns), draw_centres(table.columns, self.n_centers)
        order, merits = _search(Neighborhoods(ranks, centres, self.radius), table)
        self._require(len(order))
        return GainSelection(
            preparation=table.record,
            order=order,
            size=len(order),
            n_centres=centres.n_sampled,
            merits=merits,
        )

    def _search_grid(self, table: Candidates, grid: Grid) -> Subsets:
        ranks, centres = SortedColumns(table.columns), draw_centres(table.columns, None)
        for radius in grid["radius"]:
            order, _ = _search(Neighborhoods(ranks, centres, radius), table)
            yield order, [len(order)]


def _search(neighborhoods: Neighborhoods, table: Candidates) -> Search:
    n_columns = table.columns.n_columns
    boundary = np.zeros(n_columns)  # left by the picks so far, with each candidate

    def gain(chosen: tuple[int, ...], candidates: np.ndarray) -> np.ndarray:
        before = 1.0
        if chosen:
            before = boundary[chosen[-1]]
            neighborhoods.choose(chosen[-1])
        boundary[candidates] = neighborhoods.measure(candidates).boundary
        return before - boundary[candidates]

    promise = fisher_scores(table.columns)
    return search_forward(gain, table.usable, n_columns, None, promise, table.forced)
