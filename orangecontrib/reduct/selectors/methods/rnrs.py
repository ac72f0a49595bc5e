"""RNRS: reduce the class's entropy within neighborhoods, barring correlated features."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...core.parameters import CENTRES, RADIUS, Allowed
from ...core.preparation import Candidates, Prepared
from ...core.ties import TOLERANCE
from ...core.wording import number
from ...measures.centres import draw_centres
from ...measures.information import class_entropy
from ...measures.neighborhood import Neighborhoods
from ...measures.ranks import SortedColumns
from ...validation.tuning import Grid, Subsets
from ..base import Selector, sampled_count
from ..forward import GainSelection, Search, search_forward

CORRELATIONS = (0.5, 0.65, 0.8, 0.95)


@dataclass(frozen=True, eq=False, kw_only=True)
class RNRSSelection(GainSelection):
    class_entropy: float
    coverage: float
    correlations: np.ndarray  # picks x columns

    @property
    def entropies(self) -> np.ndarray:
        """The entropy before the first pick, and after each one."""
        return np.maximum(0, self.class_entropy - np.cumsum([0, *self.scores[self.order]]))

    @cached_property
    def parts(self) -> dict[str, np.ndarray]:
        entropy_left, correlation = np.full((2, self.preparation.n_columns), np.nan)
        entropy_left[self.order] = self.entropies[1:]
        barred = np.flatnonzero(self.barred_by >= 0)
        correlation[barred] = self.correlations[self.barred_by[barred], barred]
        return {
            "Gain alone": self.merits[0],
            "Entropy left": entropy_left,
            "Correlation": correlation,
        }

    @property
    def stop(self) -> str:
        if self.size < len(self.order):
            return f"they hold at least {self.coverage:.0%} of the gain that could be had"
        if np.isnan(self.merits[-1]).all():
            return "every other feature is too correlated with one of them"
        return super().stop

    def _why_kept(self, column: int, position: int) -> str:
        before, after = map(number, self.entropies[position : position + 2])
        given = f"added to {self.preparation.listed(self.order[:position])}, " if position else ""
        return (
            f"pick {position + 1}: {given}it lowers the entropy of the class the most, "
            f"from {before} to {after}"
        )

    def _why_dropped(self, column: int) -> str:
        if (position := self.barred_by[column]) >= 0:
            pick = self.preparation.name(self.order[position])
            pick += ", a later pick that was cut" if position >= self.size else ""
            return f"barred: rank correlation {self.correlations[position, column]:.2f} with {pick}"
        if column in self.order:
            return (
                f"cut: it gains only {number(self.scores[column])} after "
                f"{self.preparation.listed(self.selected)}, which already hold "
                f"{self.coverage:.0%} of the gain"
            )
        return super()._why_dropped(column)


@dataclass(repr=False, eq=False)
class RNRS(Selector):
    """Add the feature that best unmixes the classes among neighboring rows, while any does.

    After Yao, Wang, Xu and Chen, "Uncertainty measures and attribute reduction in inconsistent
    neighborhood rough sets". `Selector` describes the parameters and attributes that all share.

    Parameters
    ----------
    radius : float or "auto", default="auto"
        The reach of a neighborhood, on features scaled to [0, 1]. The paper's is 0.35.
    max_correlation : float or "auto", default=0.65
        A feature with at least this rank correlation with a pick is barred.
    coverage : float, default=0.95
        Keep the first picks that hold this share of the gain. The paper's is 1.
    n_centers : int, "auto" or None, default="auto"
        The rows averaged over: "auto" samples above 10,000 rows, and None is always exact.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> X, y = load_wine(return_X_y=True, as_frame=True)
    >>> RNRS(radius=0.35).fit(X, y).reasons_[5]
    'barred: rank correlation 0.69 with od280/od315_of_diluted_wines'
    """

    title = "RNRS"
    allowed = {
        "radius": RADIUS,
        "max_correlation": Allowed(0, 1, grid=CORRELATIONS),
        "coverage": Allowed(0.001, 1),
        "n_centers": CENTRES,
    }

    radius: Any = "auto"
    max_correlation: Any = 0.65
    coverage: float = 0.95
    n_centers: int | str | None = "auto"

    def _select(self, table: Prepared, reach: int) -> RNRSSelection:
        ranks, centres = SortedColumns(table.columns), draw_centres(table.columns, self.n_centers)
        neighborhoods = Neighborhoods(ranks, centres, self.radius)
        found = _search(neighborhoods, table.usable, self.max_correlation)
        self._require(found.merits, "Try a smaller radius, and check the target.")
        correlations = [ranks.spearman(pick) for pick in found.order[: len(found.merits) - 1]]
        return RNRSSelection(
            preparation=table.record, order=found.order, size=self._covering(found),
            n_centres=sampled_count(table, centres), merits=found.merits,
            class_entropy=class_entropy(table.columns), coverage=self.coverage,
            correlations=np.reshape(correlations, (-1, table.columns.n_columns)),
        )  # fmt: skip

    def _covering(self, found: Search) -> int:
        """The length of the shortest prefix that holds `coverage` of the summed gains."""
        gains = np.cumsum([0, *found.merits[np.arange(len(found.order)), found.order]])
        return int(np.argmax(gains >= self.coverage * gains[-1] - TOLERANCE))

    def _search_grid(self, table: Candidates, grid: Grid) -> Subsets:
        ranks, centres = SortedColumns(table.columns), draw_centres(table.columns, None)
        for radius in grid["radius"]:
            neighborhoods = Neighborhoods(ranks, centres, radius)
            for limit in grid["max_correlation"]:
                found = _search(neighborhoods, table.usable, limit)
                yield found.order, [self._covering(found)]


def _search(neighborhoods: Neighborhoods, usable: np.ndarray, max_correlation: float) -> Search:
    def gain(chosen: tuple[int, ...], candidates: np.ndarray) -> np.ndarray:
        gains, free = np.full(len(candidates), np.nan), np.ones(len(candidates), bool)
        if chosen:
            correlations = neighborhoods.sorted_columns.spearman(chosen[-1])[candidates]
            free = ~(np.abs(correlations) >= max_correlation - TOLERANCE)
        after = neighborhoods.adding(chosen, candidates[free])
        gains[free] = neighborhoods.of(chosen).entropy - after.entropy
        return gains

    return search_forward(gain, usable, neighborhoods.columns.n_columns, size=None)
