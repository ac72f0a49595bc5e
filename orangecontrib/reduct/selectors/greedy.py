"""The search that the information-theoretic criteria share."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ..core.columns import Columns
from ..core.parameters import AUTO, SIZE
from ..core.preparation import Prepared
from ..core.progress import stage
from ..core.ties import descending
from ..measures.information import Information
from ..validation.tuning import Subsets, size_grid, tune
from .base import Selector
from .forward import ForwardSelection, Search, search_forward

_LARGEST_TUNED_SIZE = 20


@dataclass(frozen=True, eq=False, kw_only=True)
class CriterionSelection(ForwardSelection):
    relevance: np.ndarray

    @property
    def parts(self) -> dict[str, np.ndarray]:
        return {"Relevance": self.relevance}


class GreedyCriterion(Selector):
    """A criterion rates each candidate against each pick, and combines the ratings into a merit.

    Parameters
    ----------
    n_features_to_select : int or "auto", default=10
    """

    _allowed = {"n_features_to_select": SIZE}
    _combine: ClassVar[np.ufunc] = np.add

    def __init__(
        self,
        n_features_to_select: Any = 10,
        *,
        categorical_features: Any = None,
        clip_outliers: bool = True,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.categorical_features = categorical_features
        self.clip_outliers = clip_outliers
        self.n_jobs = n_jobs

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
        size, tuning = self.n_features_to_select, None
        if size == AUTO:
            sizes = size_grid(len(table.usable), _LARGEST_TUNED_SIZE)

            def search(columns: Columns) -> Subsets:
                found = self._search(Information(columns), np.arange(columns.n_columns), sizes[-1])
                yield found.order, sizes

            with stage(0, 0.3):
                tuning = tune(table, {"n_features_to_select": sizes}, search)
            size = tuning.chosen["n_features_to_select"]
        with stage(0.3, 0.7):
            info = Information(table.columns)
            self._require(info.relevance)
        with stage(0.7, 1):
            order, merits = self._search(info, table.usable, max(size, reach))
        return CriterionSelection(
            preparation=table.record, order=order, size=min(size, len(order)), tuning=tuning,
            merits=merits, relevance=info.relevance,
        )  # fmt: skip
