"""RNRS: reduce the class's entropy within neighborhoods, barring correlated features."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...core.parameters import CENTRES, RADIUS, Allowed
from ...core.preparation import Candidates, Prepared
from ...core.ties import TOLERANCE
from ...core.wording import number
from ...measures.information import class_entropy
from ...validation.tuning import Grid, Subsets
from ..base import Selector
from ..rare import ReductSelection
from ..reducts import ReductSearch

CORRELATIONS = (0.5, 0.65, 0.8, 0.95)


@dataclass(frozen=True, eq=False, kw_only=True)
class RNRSSelection(ReductSelection):
    class_entropy: float
    coverage: float
    correlations: np.ndarray  # per column, with the pick that barred it; else NaN

    @property
    def entropies(self) -> np.ndarray:
        """The entropy before the first pick, and after each one."""
        return np.maximum(0, self.class_entropy - np.cumsum([0, *self.scores[self.order]]))

    @cached_property
    def parts(self) -> dict[str, np.ndarray]:
        entropy_left = np.full(self.preparation.n_columns, np.nan)
        entropy_left[self.order] = self.entropies[1:]
        return {
            "Gain alone": self.merits[0],
            "Entropy left": entropy_left,
            "Correlation": self.correlations,
        }

    @property
    def stop(self) -> str:
        if self.size < len(self.order):
            return f"they hold at least {self.coverage:.0%} of the gain that could be had"
        n_left = len(self.preparation.usable) - self.size
        if 0 < n_left == np.count_nonzero(self.barred_by >= 0):
            return "every other feature is too correlated with one of them"
        return super().stop

    def _why_kept(self, column: int, position: int) -> str:
        if position < self.n_first:
            return super()._why_kept(column, position)
        verdict = "best addition" if position else "best on its own"
        before, after = map(number, self.entropies[position : position + 2])
        given = f"added to {self.preparation.listed(self.order[:position])}, " if position else ""
        return (
            f"{verdict}: {given}it lowers the uncertainty (entropy) of the target the most, "
            f"from {before} to {after}"
        )

    def _why_dropped(self, column: int) -> str:
        if (position := self.barred_by[column]) >= 0:
            pick = self.preparation.name(self.order[position])
            pick += ", a later pick that was cut" if position >= self.size else ""
            return f"barred: rank correlation {self.correlations[column]:.2f} with {pick}"
        if column in self.order:
            return (
                f"adds too little: it gains only {number(self.scores[column])} after "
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
        The rows averaged over: "auto" samples above 10,000 rows. On a large, wide table, most
        picks are made among a shortlist of the features. None is always exact.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> X, y = load_wine(return_X_y=True, as_frame=True)
    >>> RNRS(radius=0.35).fit(X, y).reasons_[5]
    'barred: rank correlation 0.69 with od280/od315_of_diluted_wines'
    """

    title = "RNRS"
    full_name = "reduction in inconsistent neighborhood rough sets"
    citation = "Yao, Wang, Xu and Chen"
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
        search = ReductSearch(table, by_entropy=True, n_centers=self.n_centers)
        found = search.run(self.radius, self.max_correlation)
        self._require(len(found.order), "Try a smaller radius, and check the target.")
        return RNRSSelection(
            preparation=table.record,
            order=found.order,
            size=self._covering(found.gains, len(table.forced)),
            n_centres=search.centres.n_sampled,
            merits=found.early_rounds,
            reduct=found,
            class_entropy=class_entropy(table.columns),
            coverage=self.coverage,
            n_first=found.n_first,
            correlations=search.barring(found, self.max_correlation),
        )

    def _covering(self, gains: np.ndarray, n_forced: int) -> int:
        """The length of the shortest prefix with the forced picks and `coverage` of the gains."""
        held = np.append(0, gains).cumsum()[n_forced:]
        total = max(0, held[-1])  # forced picks may lose more than the others gain
        return n_forced + int(np.argmax(held >= held[-1] - (1 - self.coverage) * total - TOLERANCE))

    def _search_grid(self, table: Candidates, grid: Grid) -> Subsets:
        search = ReductSearch(table, by_entropy=True, n_centers=None)
        for order, gains in search.run_grid(grid["radius"], grid["max_correlation"]):
            yield order, [self._covering(gains, len(table.forced))]
