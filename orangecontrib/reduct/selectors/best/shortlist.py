"""The columns that Best Features looks at closely, and the form in which it compares them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...core.columns import Columns
from ...core.progress import checkpoint
from ...core.ties import first_best
from ...measures.linear import linear_rule, standardized, tamed
from ...measures.voting import Points
from ...validation.gaps import telling_gaps
from ...validation.pairs import spread_rows
from ...validation.strata import groups_of

N_STRONGEST, N_COMPLEMENTARY = 25, 35

_FEWEST_VOTERS, _MOST_VOTERS = 1200, 4000  # to which a taller table is sampled down
_MOST_POOL, _MOST_POOL_CELLS = 2500, 2_000_000
_NUMBER_CAP, _CATEGORY_GAP = 6.0, 3.0  # squared, in standard deviations
_FAR = 1000.0  # beyond every cap


def _as_line(codes: np.ndarray, cases: Columns) -> np.ndarray:
    """Categories as numbers, placed along the main direction in which their classes differ."""
    counts = np.zeros((codes.max() + 1, len(cases.class_weights)))
    np.add.at(counts, (codes, cases.labels), 1)
    sizes, shares = counts.sum(axis=1, keepdims=True), counts.sum(axis=0) / len(codes)
    excess = (counts - sizes * shares) / (sizes + 1) / np.sqrt(shares)
    direction = np.linalg.svd(excess * np.sqrt(sizes), full_matrices=False)[2][0]
    return standardized((excess @ direction)[codes])


@dataclass(frozen=True, eq=False)
class Shortlist:
    """Some columns of a table of cases. The search names them by their places in `columns`."""

    cases: Columns
    columns: np.ndarray

    @cached_property
    def lines(self) -> np.ndarray:
        """Each column as standardized numbers."""
        values = self.cases.block(self.columns)
        lines = tamed(values)
        for place in np.flatnonzero(self.cases.n_levels[self.columns] > 2):
            lines[place] = _as_line(values[place].astype(int), self.cases)
        return lines

    @cached_property
    def points(self) -> Points:
        is_categorical = self.cases.n_levels[self.columns] > 0
        values = np.where(
            is_categorical[:, None], self.cases.block(self.columns) * _FAR, self.lines
        )
        if self.cases.missing is not None:
            places, rows = self.cases.missing[self.columns].nonzero()
            tells = telling_gaps(self.cases, self.columns)[places]
            values[places[tells], rows[tells]] = -_FAR
        caps = np.where(is_categorical, _CATEGORY_GAP, _NUMBER_CAP)
        return Points(values.astype(np.float32), caps)

    def places(self, columns: Sequence[int] | np.ndarray) -> list[int]:
        return np.searchsorted(self.columns, columns).tolist()

    def resemblance(self, place: int) -> np.ndarray:
        """The size of each column's correlation with this one."""
        return np.abs(self.lines @ self.lines[place]) / self.cases.n_rows


def draw_voters(cases: Columns) -> Columns:
    """The rows to compare. Rows close in time form a group, or any drift would seem to predict."""
    # Every pair of voters is compared, so the root keeps the time in proportion to the rows.
    count = np.clip(25 * np.sqrt(cases.n_rows), _FEWEST_VOTERS, _MOST_VOTERS)
    if (groups := groups_of(cases)) is not None:
        cases = replace(cases, groups=groups.codes)
    return cases.take_rows(spread_rows(cases, int(count)))


def draw_pool(cases: Columns, strongest: np.ndarray, named: np.ndarray) -> Shortlist:
    """As many of the strongest columns as are cheap to hold, and those named."""
    count = min(_MOST_POOL, _MOST_POOL_CELLS // cases.n_rows)
    return Shortlist(cases, np.union1d(strongest[:count], named))


def draw_shortlist(
    pool: Shortlist, strongest: np.ndarray, named: np.ndarray, forced: tuple[int, ...]
) -> Shortlist:
    """The strongest columns alone, those that best complement each other, and those named."""
    if len(pool.columns) <= N_STRONGEST + N_COMPLEMENTARY + len(forced):
        return pool
    rule, complementary = linear_rule(pool.lines, pool.cases), []
    for place in pool.places(forced):
        rule.add(place)
    for count in range(N_COMPLEMENTARY):
        checkpoint(count / N_COMPLEMENTARY)
        place = first_best(rule.gains())
        rule.add(place)
        complementary.append(pool.columns[place])
    columns = np.concatenate([strongest[:N_STRONGEST], complementary, named])
    return Shortlist(pool.cases, np.unique(columns))
