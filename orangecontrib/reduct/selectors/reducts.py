"""The search that RNRS and DNRS share: add the feature that best unmixes the neighborhoods."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..core.preparation import Candidates
from ..core.progress import checkpoint
from ..core.ties import TOLERANCE
from ..measures.centres import draw_centres, whole_weights
from ..measures.fisher import fisher_scores
from ..measures.information import class_entropy
from ..measures.neighborhood import Neighborhoods, by_rows, log2_table
from ..measures.pair_list import MOST_ROWS, Plan, SmallTable, search_pairs
from ..measures.ranks import SortedColumns
from .forward import MOST_STEPS_TO_START, STARTED, Search, search_forward

NO_LIMIT = np.inf


class ReductSearch:
    """Lowers the entropy of the class in the neighborhoods, or else the share that is mixed."""

    def __init__(self, table: Candidates, by_entropy: bool, n_centers: int | str | None) -> None:
        self.table, self.by_entropy = table, by_entropy
        self.centres = draw_centres(table.columns, n_centers)
        self._sorted = SortedColumns(table.columns)
        self._before = class_entropy(table.columns) if by_entropy else 1.0
        # The boundary may not shrink at all until several features are chosen.
        self._promise = None if by_entropy else fisher_scores(table.columns)

    def run(self, radius: float, max_correlation: float = NO_LIMIT) -> tuple[Search, np.ndarray]:
        """The search, and each barred column's correlation with the pick that barred it."""
        table, n_columns = self.table, self.table.columns.n_columns
        neighborhoods = Neighborhoods(self._sorted, self.centres, radius)
        after = np.zeros(n_columns)  # the measure of the picks so far, with each candidate
        barring = np.full(n_columns, np.nan)

        def gain(chosen: tuple[int, ...], candidates: np.ndarray) -> np.ndarray:
            before, free = self._before, candidates
            if chosen:
                before = after[chosen[-1]]
                neighborhoods.choose(chosen[-1])
            if chosen and max_correlation != NO_LIMIT:
                correlations = self._sorted.spearman(chosen[-1])
                correlations[list(table.forced)] = np.nan
                is_barred = np.abs(correlations[candidates]) >= max_correlation - TOLERANCE
                barred, free = candidates[is_barred], candidates[~is_barred]
                barring[barred], after[barred] = correlations[barred], np.nan
            entropy, boundary = neighborhoods.measure(free)
            after[free] = entropy if self.by_entropy else boundary
            return before - after[candidates]

        found = search_forward(gain, table.usable, n_columns, None, self._promise, table.forced)
        return found, barring

    def run_grid(
        self, radii: Sequence[float], limits: Sequence[float] = (NO_LIMIT,)
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The picks and their gains, for each radius with each limit on the correlation."""
        if self.table.columns.n_rows <= MOST_ROWS and not self._sorted.lists.are_sparse:
            yield from self._run_small_grid(radii, limits)
            return
        for radius in radii:
            for limit in limits:
                found, _ = self.run(radius, limit)
                yield found.order, gains_of(found)

    def _run_small_grid(
        self, radii: Sequence[float], limits: Sequence[float]
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        columns, usable = self.table.columns, self.table.usable
        small = SmallTable(
            by_rows(columns, np.arange(columns.n_columns)),
            columns.labels,
            whole_weights(columns),
            self.centres.weights,
            log2_table(columns),
            self._sorted.unit_ranks() if min(limits) != NO_LIMIT else np.empty((0, 0)),
        )
        promise = np.zeros(columns.n_columns) if self._promise is None else self._promise
        forced = np.array(self.table.forced, np.int64)
        is_usable = np.bincount(usable, minlength=columns.n_columns) > 0
        start = (STARTED, MOST_STEPS_TO_START)
        plan = Plan(self.by_entropy, self._before, forced, is_usable, -promise, *start)
        for radius in radii:
            for limit in limits:
                checkpoint()
                yield search_pairs(small, plan, radius, limit)


def gains_of(found: Search) -> np.ndarray:
    return found.merits[np.arange(len(found.order)), found.order]
