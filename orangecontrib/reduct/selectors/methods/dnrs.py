"""DNRS: reduction by neighborhood dependency."""

from typing import Any

import numpy as np

from ...core.columns import Columns
from ...core.parameters import AUTO, CENTRES, Allowed
from ...core.preparation import Prepared
from ...core.progress import stage
from ...measures.centres import draw_centres
from ...measures.fisher import fisher_scores
from ...measures.neighborhood import Neighborhoods
from ...measures.ranks import SortedColumns
from ...validation.tuning import Subsets, tune
from ..base import Selector, sampled_count
from ..forward import GainSelection, Search, search_forward
from .rnrs import RADII


class DNRS(Selector):
    """Add the feature that gives the most rows a neighborhood of one class, while any does.

    As in niubaguai/neighborhood-rough-set, which credits Hu, Yu, Liu and Wu (2008).
    It picks its own size. `radius` and `n_centers` are as in RNRS.
    """

    title = "DNRS"
    _allowed = {"radius": Allowed(0, words=(AUTO,)), "n_centers": CENTRES}

    def __init__(
        self,
        radius: Any = "auto",
        n_centers: int | str | None = "auto",
        *,
        categorical_features: Any = None,
        clip_outliers: bool = True,
        n_jobs: int | None = -1,
    ) -> None:
        self.radius = radius
        self.n_centers = n_centers
        self.categorical_features = categorical_features
        self.clip_outliers = clip_outliers
        self.n_jobs = n_jobs

    def _select(self, table: Prepared, reach: int) -> GainSelection:
        radius, tuning = self.radius, None
        ranks, centres = SortedColumns(table.columns), draw_centres(table.columns, self.n_centers)
        if radius == AUTO:
            with stage(0, 0.6):
                tuning = tune(table, {"radius": RADII}, _search_all)
            radius = tuning.chosen["radius"]
        with stage(0.6 if tuning else 0, 1):
            order, merits = _search(Neighborhoods(ranks, centres, radius), table.usable)
        self._require(len(order))
        return GainSelection(
            preparation=table.record, order=order, size=len(order), tuning=tuning,
            n_centres=sampled_count(table, centres), merits=merits,
        )  # fmt: skip


def _search_all(columns: Columns) -> Subsets:
    ranks, centres = SortedColumns(columns), draw_centres(columns, None)
    for radius in RADII:
        order, _ = _search(Neighborhoods(ranks, centres, radius), np.arange(columns.n_columns))
        yield order, [len(order)]


def _search(neighborhoods: Neighborhoods, usable: np.ndarray) -> Search:
    def gain(chosen: tuple[int, ...], candidates: np.ndarray) -> np.ndarray:
        return neighborhoods.of(chosen).boundary - neighborhoods.adding(chosen, candidates).boundary

    columns = neighborhoods.columns
    return search_forward(gain, usable, columns.n_columns, None, fisher_scores(columns))
