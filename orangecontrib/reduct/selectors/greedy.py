"""The search that the information-theoretic criteria share."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ..core.parameters import SIZE, sizes_up_to
from ..core.preparation import Candidates, Prepared
from ..core.progress import stage
from ..core.ties import descending
from ..measures.information import Information
from ..validation.tuning import Grid, Subsets
from .base import Selector
from .forward import ForwardSelection, Search, search_forward


@dataclass(frozen=True, eq=False, kw_only=True)
class CriterionSelection(ForwardSelection):
    relevance: np.ndarray

    @property
    def parts(self) -> dict[str, np.ndarray]:
        return {"Relevance": self.relevance}


@dataclass(repr=False, eq=False)
class GreedyCriterion(Selector):
    """A criterion rates each candidate against each pick, and combines the ratings into a merit.

    Parameters
    ----------
    n_features_to_select : int or "auto", default=10
    """

    allowed = {SIZE: sizes_up_to(20)}
    _combine: ClassVar[np.ufunc] = np.add

    n_features_to_select: Any = 10

    def _first_merit(self, info: Information) -> np.ndarray:
        return info.relevance

    def _against(self, info: Information, pick: int) -> np.ndarray:
        raise NotImplementedError

    def _merit(self, info: Information, combined: np.ndarray, n_picks: int) -> np.ndarray:
        return combined

    def _search(self, info: Information, usable: np.ndarray, size: int) -> Search:
        combined = np.empty(0)

        def merit(chosen: tuple[int, ...], candidates: np.ndarray) -> np.ndarray:
            nonlocal combined
            if not chosen:
                return self._first_merit(info)[candidates]
            rating = self._against(info, chosen[-1])
            combined = self._combine(combined, rating) if len(chosen) > 1 else rating
            return self._merit(info, combined, len(chosen))[candidates]

        by_relevance = usable[descending(info.relevance[usable])]
        return search_forward(merit, by_relevance, info.n_columns, size)

    def _select(self, table: Prepared, reach: int) -> CriterionSelection:
        size = self.n_features_to_select
        with stage(0, 0.6):
            info = Information(table.columns)
            self._require(info.relevance)
        with stage(0.6, 1):
            order, merits = self._search(info, table.usable, max(size, reach))
        return CriterionSelection(
            preparation=table.record, order=order, size=min(size, len(order)),
            merits=merits, relevance=info.relevance,
        )  # fmt: skip

    def _search_grid(self, table: Candidates, grid: Grid) -> Subsets:
        sizes = grid[SIZE]
        yield self._search(Information(table.columns), table.usable, sizes[-1]).order, sizes
