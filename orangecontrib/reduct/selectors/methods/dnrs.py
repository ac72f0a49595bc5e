"""DNRS: reduction by neighborhood dependency."""

from dataclasses import dataclass
from typing import Any

from ...core.parameters import CENTRES, RADIUS
from ...core.preparation import Candidates, Prepared
from ...validation.tuning import Grid, Subsets
from ..base import Selector
from ..rare import ReductSelection
from ..reducts import ReductSearch


@dataclass(repr=False, eq=False)
class DNRS(Selector):
    """Add the feature that gives the most rows a neighborhood of one class, while any does.

    As in niubaguai/neighborhood-rough-set, which credits Hu, Yu, Liu and Wu (2008).
    It picks its own size. `Selector` describes the parameters and attributes that all share.

    Parameters
    ----------
    radius : float or "auto", default="auto"
        The reach of a neighborhood, on features scaled to [0, 1].
    n_centers : int, "auto" or None, default="auto"
        The rows averaged over: "auto" samples above 10,000 rows. On a large, wide table, most
        picks are made among a shortlist of the features. None is always exact.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> DNRS(radius=0.15).fit(*load_wine(return_X_y=True)).selected_
    array([12,  9,  6,  4, 10,  0])
    """

    title = "DNRS"
    full_name = "reduction by dependency in neighborhood rough sets"
    citation = "Hu et al., 2008"
    allowed = {"radius": RADIUS, "n_centers": CENTRES}

    radius: Any = "auto"
    n_centers: int | str | None = "auto"

    def _select(self, table: Prepared, reach: int) -> ReductSelection:
        search = ReductSearch(table, by_entropy=False, n_centers=self.n_centers)
        found = search.run(self.radius)
        self._require(len(found.order))
        return ReductSelection(
            preparation=table.record,
            order=found.order,
            size=len(found.order),
            n_centres=search.centres.n_sampled,
            merits=found.early_rounds,
            reduct=found,
            n_first=found.n_first,
        )

    def _search_grid(self, table: Candidates, grid: Grid) -> Subsets:
        search = ReductSearch(table, by_entropy=False, n_centers=None)
        for order, _ in search.run_grid(grid["radius"]):
            yield order, [len(order)]
