"""DNRS: reduction by neighborhood dependency."""

from dataclasses import dataclass
from typing import Any

from ...core.parameters import CENTRES, RADIUS
from ...core.preparation import Candidates, Prepared
from ...validation.tuning import Grid, Subsets
from ..base import Selector
from ..forward import GainSelection
from ..reducts import ReductSearch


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
        search = ReductSearch(table, by_entropy=False, n_centers=self.n_centers)
        (order, merits), _ = search.run(self.radius)
        self._require(len(order))
        return GainSelection(
            preparation=table.record,
            order=order,
            size=len(order),
            n_centres=search.centres.n_sampled,
            merits=merits,
        )

    def _search_grid(self, table: Candidates, grid: Grid) -> Subsets:
        search = ReductSearch(table, by_entropy=False, n_centers=None)
        for order, _ in search.run_grid(grid["radius"]):
            yield order, [len(order)]
