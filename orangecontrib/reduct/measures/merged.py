"""Rows merged into weighted groups, where the chosen features cannot tell them apart.

While groups and their links are few, a candidate with few distinct values is measured on them in
time that follows its stored values. Every other candidate is left to the pairs of rows.
"""

from collections.abc import Callable
from copy import copy

import numpy as np

from ..core.compiled import Kernel
from ..core.progress import parallel_map, short_calls
from .cells import (
    CELL,
    GROUP,
    LINK,
    Metric,
    split_links,
)
from .centres import PAIR_WORK, Centres, whole_weights
from .value_lists import ValueLists

_MOST_LINKS_TRIED, _MOST_LINKS_KEPT = 1 << 25, 1 << 23
_ROW_WORK, _CELL_WORK, _LINK_WORK = 4, 20, 3


class MergedRows:
    """The groups under some chosen features; at first, under none."""

    def __init__(
        self, lists: ValueLists, centres: Centres, metric: Metric, scales: np.ndarray
    ) -> None:
        """Each column's gaps are multiplied by its entry in `scales`."""
        self.lists, self.metric, self.scales = lists, metric, scales
        self._n_centres, self._depth = len(centres.rows), 0
        columns = lists.columns
        saved_work = PAIR_WORK * lists.n_pairs_saved * self._n_centres / columns.n_rows
        self._most_links = min(_MOST_LINKS_TRIED, saved_work / _LINK_WORK)
        n_classes = len(columns.class_weights)
        self.is_in_use = n_classes**2 <= min(self._most_links, _MOST_LINKS_KEPT)
        self._waiting: tuple[int, ...] = ()  # chosen columns whose links found no room yet
        if not self.is_in_use:
            return
        self._weights = whole_weights(columns).astype(float)
        self._shares = centres.per_row(columns.n_rows)
        self._group_of, self._groups = columns.labels, self._make_groups(columns.labels, n_classes)
        self._groups["first_link"] = n_classes * np.arange(n_classes)
        self._groups["last_link"] = self._groups["first_link"] + n_classes
        self._links = np.zeros(n_classes**2, LINK)
        self._links["group"] = np.tile(np.arange(n_classes), n_classes)

    @property
    def is_crowded(self) -> bool:
        """Whether the links find no room for now, so that every candidate is left to the pairs."""
        return bool(self._waiting)

    def _make_groups(self, group_of: np.ndarray, count: int) -> np.ndarray:
        groups = np.zeros(count, GROUP)
        groups["weight"] = np.bincount(group_of, self._weights)
        groups["share"] = np.bincount(group_of, self._shares)
        groups["label"][group_of] = self.lists.columns.labels
        groups["first_cell"] = groups["changed_by"] = -1
        return groups

    def _n_linked(self, per_group: np.ndarray) -> int:
        """The pairs of items in linked groups, given each group's number of items."""
        linked = np.add.reduceat(per_group[self._links["group"]], self._groups["first_link"])
        return int(linked @ per_group)

    def split(self, column: int) -> "MergedRows":
        """The groups once this column is chosen too.

        If their links find no room, the next column tries again, as it can only take links away.
        """
        if not self.is_in_use and not self._waiting:
            return self
        new = (*self._waiting, column)
        values = np.column_stack([self.lists.column(c) * self.scales[c] for c in new])
        rows = np.lexsort([*values.T, self._group_of])
        parents, values = self._group_of[rows], values[rows]
        is_first = np.ones(len(rows), bool)
        is_first[1:] = (parents[1:] != parents[:-1]) | (values[1:] != values[:-1]).any(axis=1)
        children = parents[is_first].searchsorted(np.arange(len(self._groups) + 1))
        most_links = self._n_linked(children[1:] - children[:-1])
        finer = copy(self)
        finer.is_in_use, finer._waiting, finer._depth = False, (), self._depth + 1
        if most_links > self._most_links:
            return finer
        group_of = np.empty(len(rows), int)
        group_of[rows] = is_first.cumsum() - 1
        groups = self._make_groups(group_of, children[-1])
        old, links = (self._groups, self._links), np.empty(min(most_links, _MOST_LINKS_KEPT), LINK)
        count = split_links(*old, children, values[is_first], self.metric, groups, links)
        if count < 0:
            finer._waiting = new
        else:
            finer._group_of, finer._groups, finer._links = group_of, groups, links[:count]
            finer.is_in_use = True
        return finer

    def measure(
        self,
        candidates: np.ndarray,
        kernel: Kernel,
        finish: Callable[[np.ndarray], np.ndarray],
        by_pairs: Callable[[np.ndarray], np.ndarray],
    ) -> np.ndarray:
        """Quantities x candidates, each the quicker way: `finish` of the counting `kernel`'s sums,
        or `by_pairs` of the candidates."""
        if not self.is_in_use or not len(candidates):
            return by_pairs(candidates)
        is_counted, work = self._plan(candidates)
        if not is_counted.any():
            return by_pairs(candidates)
        counted = finish(self._count(kernel, candidates[is_counted], work))
        if is_counted.all():
            return counted
        measures = np.empty((len(counted), len(candidates)))
        measures[:, is_counted] = counted
        measures[:, ~is_counted] = by_pairs(candidates[~is_counted])
        return measures

    def _plan(self, candidates: np.ndarray) -> tuple[np.ndarray, float]:
        """Which candidates are quicker to count than to compare in pairs, and the work of that."""
        n_rows, n_groups, n_links = len(self._group_of), len(self._groups), len(self._links)
        stored, n_values = self.lists.n_stored[candidates], self.lists.n_values[candidates]
        n_pairs, is_listed = n_rows * self._n_centres, self.lists.is_listed[candidates]
        most_met = n_links / n_groups + stored.max()
        most_work = stored.sum() * (_ROW_WORK + _CELL_WORK + _LINK_WORK * most_met)
        if most_work <= n_pairs and is_listed.all():  # planning would take longer than counting
            return is_listed, most_work

        near_share = self._n_linked(np.bincount(self._group_of)) / n_rows**2
        per_group = np.minimum(n_values, n_rows / n_groups)
        cells = np.minimum(stored, n_groups * per_group)
        cells_met = n_links / n_groups + np.minimum(
            stored * near_share, per_group * n_links / n_groups
        )
        counting = _ROW_WORK * stored + cells * (_CELL_WORK + _LINK_WORK * cells_met)
        counting[~is_listed] = np.inf

        comparing = _ROW_WORK * n_rows + PAIR_WORK * n_pairs * near_share
        finding_neighbors = n_pairs * (1 + self._depth / 4)  # once, for all that are compared
        is_counted = counting <= comparing
        if np.sum(counting[~is_counted] - comparing) <= finding_neighbors:
            is_counted[:] = True
        return is_counted, counting[is_counted].sum()

    def _count(self, kernel: Kernel, candidates: np.ndarray, work: float) -> np.ndarray:
        rows = np.empty(len(self._group_of), CELL)
        rows["weight"], rows["share"], rows["group"] = self._weights, self._shares, self._group_of

        def count(call: slice) -> np.ndarray:
            sums = np.zeros((call.stop - call.start + 1, 4))
            groups = self._groups.view(np.uint8).copy().view(GROUP)  # records copy slowly
            table = (self.lists.levels, candidates[call], self.scales, self.metric, rows)
            scratch = np.empty(len(rows), CELL), np.empty((2, len(groups)), np.uint32)
            kernel(*table, groups, self._links, *scratch, sums)
            return sums[:-1]

        return np.concatenate(list(parallel_map(count, short_calls(len(candidates), work), work))).T
