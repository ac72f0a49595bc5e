"""The search that the information-theoretic criteria share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from ..core.parameters import SIZE, Limits, sizes_up_to
from ..core.preparation import Candidates, Prepared
from ..core.progress import stage
from ..core.ties import TOLERANCE, descending, first_best
from ..measures.information import Information, LazyMinimum
from ..validation.tuning import Grid, Subsets
from .base import Selector
from .forward import ForwardSelection, Search, count_steps, search_forward, step_stage
from .selection import Selection, Step


class Merits:
    """Steps x columns merits, or a way to work them out when they are first read.

    That way holds on to the table, so a pickle holds the merits instead.
    """

    def __init__(self, source: np.ndarray | Callable[[], np.ndarray]) -> None:
        self._source = source

    def read(self) -> np.ndarray:
        source = self._source
        self._source = merits = source if isinstance(source, np.ndarray) else source()
        return merits

    def __reduce__(self) -> tuple[type, tuple[np.ndarray]]:
        return Merits, (self.read(),)


@dataclass(frozen=True, eq=False, kw_only=True)
class CriterionSelection(Selection):
    merits: Merits
    relevance: np.ndarray

    score_name = ForwardSelection.score_name

    @cached_property
    def _rounds(self) -> ForwardSelection:
        return ForwardSelection(
            preparation=self.preparation,
            order=self.order,
            size=self.size,
            merits=self.merits.read(),
        )

    @property
    def scores(self) -> np.ndarray:
        return self._rounds.scores

    @property
    def parts(self) -> dict[str, np.ndarray]:
        return {"Relevance": self.relevance}

    @property
    def rests_on_ties(self) -> bool:
        """A later tie goes to the more relevant feature, so column order only parts twins."""
        tied = np.abs(self.relevance - self.relevance[self.order[0]]) <= TOLERANCE
        return not self.preparation.forced and int(tied[self.preparation.usable].sum()) > 1

    def _why_kept(self, column: int, position: int) -> str:
        return self._rounds._why_kept(column, position)

    def _why_dropped(self, column: int) -> str:
        return self._rounds._why_dropped(column)

    def step(self, position: int) -> Step:
        return self._rounds.step(position)


@dataclass(repr=False, eq=False)
class GreedyCriterion(Selector):
    """A criterion rates each candidate against each pick, and combines the ratings into a merit."""

    limits = Limits(skips_zeros=True)
    allowed = {SIZE: sizes_up_to(20)}
    _combine: ClassVar[np.ufunc] = np.add

    n_features_to_select: int | str = 10

    def _first_merit(self, info: Information) -> np.ndarray:
        return info.relevance

    def _against(self, info: Information, pick: int) -> np.ndarray:
        raise NotImplementedError

    def _merit(self, info: Information, combined: np.ndarray, n_picks: int) -> np.ndarray:
        return combined

    def _rate_all(
        self, info: Information, candidates: np.ndarray, size: int, forced: tuple[int, ...]
    ) -> Search:
        """The search in which every candidate is rated in every round."""
        combined = np.empty(0)

        def merit(chosen: tuple[int, ...], left: np.ndarray) -> np.ndarray:
            nonlocal combined
            if not chosen:
                return self._first_merit(info)[left]
            rating = self._against(info, chosen[-1])
            combined = self._combine(combined, rating) if len(chosen) > 1 else rating
            return self._merit(info, combined, len(chosen))[left]

        return search_forward(merit, candidates, info.n_columns, size, forced=forced)

    def _pick(
        self, info: Information, candidates: np.ndarray, size: int, forced: tuple[int, ...]
    ) -> tuple[np.ndarray, Merits]:
        order, merits = self._rate_all(info, candidates, size, forced)
        return order, Merits(merits)

    def _search(self, info: Information, table: Candidates, size: int) -> tuple[np.ndarray, Merits]:
        size = count_steps(size, len(table.forced), len(table.usable), info.n_columns)
        by_relevance = table.usable[descending(info.relevance[table.usable])]
        return self._pick(info, by_relevance, size, table.forced)

    def _select(self, table: Prepared, reach: int) -> CriterionSelection:
        size = max(int(self.n_features_to_select), len(table.forced))
        with stage(0, 0.6):
            info = Information(table.columns)
            if not table.forced:
                self._require(info.relevance)
        with stage(0.6, 1):
            order, merits = self._search(info, table, max(size, reach))
        return CriterionSelection(
            preparation=table.record,
            order=order,
            size=min(size, len(order)),
            merits=merits,
            relevance=info.relevance,
        )

    def _search_grid(self, table: Candidates, grid: Grid) -> Subsets:
        sizes = grid[SIZE]
        order, _ = self._search(Information(table.columns), table, sizes[-1])
        yield order, sizes


class FallingCriterion(GreedyCriterion):
    """A criterion whose merit is the least of the ratings, so that it can only fall.

    Its picks are found with few ratings, and the others wait until the merits are read.
    """

    _combine = np.minimum

    def _order(
        self, info: Information, candidates: np.ndarray, size: int, first: list[int]
    ) -> list[int]:
        """The `first` picks, followed by the best of the candidates, up to `size` in all."""
        raise NotImplementedError

    def _pick(
        self, info: Information, candidates: np.ndarray, size: int, forced: tuple[int, ...]
    ) -> tuple[np.ndarray, Merits]:
        first = list(forced) or [int(candidates[0])]
        order = self._order(info, candidates[~np.isin(candidates, first)], size, first)

        def replay() -> np.ndarray:
            with stage(0, 0):
                return self._rate_all(info, candidates, size, tuple(order)).merits

        return np.array(order), Merits(replay)


class PairCriterion(FallingCriterion):
    """A candidate f is rated against a pick s by I(f,s;D) less a discount, up to a ceiling."""

    def _ceiling(self, info: Information) -> np.ndarray:
        return np.full(info.n_columns, np.inf)

    def _discount(self, info: Information, pick: int) -> float:
        return 0.0

    def _against(self, info: Information, pick: int) -> np.ndarray:
        rating = info.pair_relevance(pick) - self._discount(info, pick)
        return np.minimum(self._ceiling(info), rating)

    def _order(
        self, info: Information, candidates: np.ndarray, size: int, first: list[int]
    ) -> list[int]:
        order, minimum = list(first), LazyMinimum(info, self._ceiling(info), size)
        for step in range(1, size):
            minimum.add(order[step - 1], self._discount(info, order[step - 1]))
            if step >= len(first):
                with step_stage(step, size):
                    best = first_best(minimum.bounds(candidates))
                order.append(int(candidates[best]))
                candidates = np.delete(candidates, best)
        return order
