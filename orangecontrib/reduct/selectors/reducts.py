"""The search that RNRS and DNRS share: add the feature that best unmixes the neighborhoods."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import product, starmap

import numpy as np

from ..core.preparation import Candidates
from ..core.progress import checkpoint
from ..core.ties import TOLERANCE
from ..measures.centres import draw_centres, needs_shortlists, whole_weights
from ..measures.fisher import fisher_scores
from ..measures.information import class_entropy
from ..measures.neighborhood import Neighborhoods, by_rows, log2_table
from ..measures.pair_list import MOST_ROWS, Plan, SmallTable, search_pairs
from ..measures.ranks import SortedColumns
from .gains import MOST_STEPS_TO_START, STARTED, Goal, Reduct, search_gains
from .rare import Favourites

NO_LIMIT = np.inf  # on the correlation, which only a search by entropy may limit


class ReductSearch:
    """Lowers the entropy of the class in the neighborhoods, or else the share that is mixed."""

    def __init__(self, table: Candidates, by_entropy: bool, n_centers: int | str | None) -> None:
        self.columns, self.by_entropy = table.columns, by_entropy
        self.centres = draw_centres(table.columns, n_centers)
        self._shortlists = needs_shortlists(table.columns, n_centers)
        # By pick and limit: the columns that it bars, and their correlations with it.
        self._barred: dict[tuple[int, float], tuple[np.ndarray, np.ndarray]] = {}
        self._sorted, self._favourites = SortedColumns(table.columns), Favourites(table)
        self._before = class_entropy(table.columns) if by_entropy else 1.0
        # The boundary may not shrink at all until several features are chosen.
        self._promise = None if by_entropy else fisher_scores(table.columns)

    def run(self, radius: float, max_correlation: float = NO_LIMIT) -> Reduct:
        search = partial(self._step_by_step, radius, max_correlation)
        return search(self._favourites.first(lambda table: search(table).order))

    def run_grid(
        self, radii: Sequence[float], limits: Sequence[float] = (NO_LIMIT,)
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The picks and their gains, for each radius with each limit on the correlation."""
        is_small = self.columns.n_rows <= MOST_ROWS and not self._sorted.lists.are_sparse
        run = self._run_at_once if is_small else self._run_in_steps
        return starmap(run, product(radii, limits))

    def _run_in_steps(self, radius: float, max_correlation: float) -> tuple[np.ndarray, np.ndarray]:
        found = self.run(radius, max_correlation)
        return found.order, found.gains

    def _step_by_step(self, radius: float, max_correlation: float, table: Candidates) -> Reduct:
        neighborhoods = Neighborhoods(self._sorted, self.centres, radius)
        measure = neighborhoods.entropy if self.by_entropy else neighborhoods.boundary

        def choose(pick: int) -> np.ndarray | None:
            neighborhoods.choose(pick)
            if max_correlation == NO_LIMIT:
                return None
            return self._barred_by(pick, max_correlation)[0]

        goal = Goal(self._before, measure, choose, self._promise)
        return search_gains(table, goal, self._shortlists)

    def _barred_by(self, pick: int, limit: float) -> tuple[np.ndarray, np.ndarray]:
        if (pick, limit) not in self._barred:
            correlations = self._sorted.spearman(pick)
            barred = np.flatnonzero(np.abs(correlations) >= limit - TOLERANCE)
            self._barred[pick, limit] = barred, correlations[barred]
        return self._barred[pick, limit]

    def barring(self, found: Reduct, max_correlation: float) -> np.ndarray:
        """Each barred column's correlation with the pick that barred it; else NaN."""
        barring = np.full(self.columns.n_columns, np.nan)
        for position, pick in enumerate(found.order.tolist()):
            barred, correlations = self._barred_by(pick, max_correlation)
            is_first = found.barred_by[barred] == position
            barring[barred[is_first]] = correlations[is_first]
        return barring

    @cached_property
    def _small_table(self) -> SmallTable:
        return SmallTable(
            by_rows(self.columns, np.arange(self.columns.n_columns)),
            self.columns.labels,
            whole_weights(self.columns),
            self.centres.weights,
            log2_table(self.columns),
            self._sorted.unit_ranks() if self.by_entropy else np.empty((0, 0)),
        )

    def _run_at_once(self, radius: float, max_correlation: float) -> tuple[np.ndarray, np.ndarray]:
        checkpoint()
        n_columns = self.columns.n_columns
        promise = np.zeros(n_columns) if self._promise is None else self._promise

        def search(table: Candidates) -> tuple[np.ndarray, np.ndarray]:
            forced = np.array(table.forced, np.int64)
            is_usable = np.bincount(table.usable, minlength=n_columns) > 0
            start = (-promise, STARTED, MOST_STEPS_TO_START)
            plan = Plan(self.by_entropy, self._before, forced, is_usable, *start)
            return search_pairs(self._small_table, plan, radius, max_correlation)

        return search(self._favourites.first(lambda table: search(table)[0]))
