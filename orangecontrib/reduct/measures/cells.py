"""Kernels that measure granules on tables of counts, rather than on pairs of rows.

A *group* is the rows that agree in the class and in every chosen feature. A *link* joins two groups
that are neighbors, and a group to itself. A candidate moves the rows that it stores out of their
groups into *cells*, one for each group and value. Only the groups linked to a cell change.
"""

from typing import NamedTuple

import numpy as np

from ..core.compiled import helper, kernel
from .value_lists import ExactLevels

# How the gaps in several features make one distance.
EUCLIDEAN, MANHATTAN, GAUSSIAN = range(3)
BELOW_ONE = 1 - 1e-12  # the reach of a metric in which rows 1 apart are unrelated


class Metric(NamedTuple):
    kind: int
    reach: float  # the largest distance between neighbors; if Euclidean, squared
    width: float = 1.0  # a Gaussian distance is the largest 1 - exp(-gap² / width) of a feature,
    cut: float = 0.0  # or 1 if a squared gap is above this


_MASS = [("weight", "f8"), ("share", "f8")]  # as neighbors, and as centres
LINK = np.dtype((np.record, [("distance", "f8"), ("group", "u4")]))
CELL = np.dtype((np.record, [*_MASS, ("value", "f8"), ("group", "u4"), ("next", "i4")]))
GROUP = np.dtype(
    (
        np.record,
        [
            *_MASS,
            ("label", "i4"),
            ("first_link", "i4"),
            ("last_link", "i4"),
            # The kernels' notes: what the chosen features give, and what the candidate changes.
            ("first_cell", "i4"),
            ("own", "f8"),
            ("other", "f8"),
            ("surprisal", "f8"),
            ("nearest", "f8"),
            ("moved_weight", "f8"),
            ("moved_share", "f8"),
            ("lost_own", "f8"),
            ("lost_other", "f8"),
            ("changed_by", "i4"),
            ("nearest_group", "i8"),
            ("matters", "i4"),  # whether moving its rows can change any measure
        ],
    )
)


@helper()
def _apart(gap: float, metric: Metric) -> float:
    """The distance in one feature."""
    if metric.kind == EUCLIDEAN:
        return min(gap * gap, 1.0)
    if metric.kind == MANHATTAN:
        return abs(gap)
    if gap == 0:
        return 0.0
    return 1 - np.exp(-gap * gap / metric.width) if gap * gap <= metric.cut else 1.0


@helper()
def _membership(so_far: float, apart: float, metric: Metric) -> float:
    if metric.kind == GAUSSIAN:
        return 1 - max(so_far, apart)
    return np.float64(so_far + apart <= metric.reach)


@kernel()
def split_links(
    parents: np.ndarray,
    old_links: np.ndarray,
    children: np.ndarray,
    values: np.ndarray,
    metric: Metric,
    groups: np.ndarray,
    links: np.ndarray,
) -> int:
    """Link the groups that new features' `values` split off their parents.

    Return the number of links, or -1 if there is no room for them.
    """
    count = 0
    for p in range(len(parents)):
        for g in range(children[p], children[p + 1]):
            groups[g].first_link = count
            for position in range(parents[p].first_link, parents[p].last_link):
                old = old_links[position]
                for h in range(children[old.group], children[old.group + 1]):
                    distance, is_gaussian = old.distance, metric.kind == GAUSSIAN
                    for f in range(values.shape[1]):
                        apart = _apart(values[g, f] - values[h, f], metric)
                        distance = max(distance, apart) if is_gaussian else distance + apart
                    if distance <= metric.reach:
                        if count == len(links):
                            return -1
                        links[count].group, links[count].distance = h, distance
                        count += 1
            groups[g].last_link = count
    return count


@helper()
def _fill_cells(
    levels: ExactLevels,
    column: int,
    scale: float,
    rows: np.ndarray,
    groups: np.ndarray,
    cells: np.ndarray,
) -> int:
    """Chain each group's cells, with values counted from the background; return their number.

    `rows` holds each row as a cell of its own.
    """
    count = 0
    for level in range(levels.column_starts[column], levels.column_starts[column + 1]):
        first, value = count, (levels.values[level] - levels.background[column]) * scale
        for position in range(levels.level_starts[level], levels.level_starts[level + 1]):
            row = rows[levels.rows[position]]
            group = groups[row.group]
            if not group.matters:
                continue
            if group.first_cell < first:
                cell = cells[count]
                cell.group, cell.value, cell.next = row.group, value, group.first_cell
                cell.weight, cell.share, group.first_cell = 0.0, 0.0, count
                count += 1
            cells[group.first_cell].weight += row.weight
            cells[group.first_cell].share += row.share
            group.moved_weight += row.weight
            group.moved_share += row.share
    return count


@helper()
def _empty_cells(groups: np.ndarray, cells: np.ndarray, count: int) -> None:
    for a in range(count):
        group = groups[cells[a].group]
        group.first_cell, group.moved_weight, group.moved_share = -1, 0.0, 0.0


@helper()
def _surprisal(own: float, other: float) -> float:
    return np.log2((own + other) / own) if other > 0 else 0.0


@helper()
def _add_granule(
    own: float, other: float, surprisal: float, share: float, metric: Metric, sums: np.ndarray
) -> None:
    sums[0] += share * surprisal
    sums[1] += share * (other > 0)
    if metric.kind == GAUSSIAN:
        sums[2] += share * np.log2(own + other)
        sums[3] += share * own / (own + other)


@helper()
def _weigh_groups(groups: np.ndarray, links: np.ndarray, metric: Metric, sums: np.ndarray) -> None:
    """Note each group's granule under the chosen features alone."""
    for group in groups:
        for link in links[group.first_link : group.last_link]:
            size = groups[link.group].weight * _membership(link.distance, 0.0, metric)
            if groups[link.group].label == group.label:
                group.own += size
            else:
                group.other += size
        group.surprisal = _surprisal(group.own, group.other)
        _add_granule(group.own, group.other, group.surprisal, group.share, metric, sums)
        if group.other > 0 or metric.kind == GAUSSIAN:
            for link in links[group.first_link : group.last_link]:
                groups[link.group].matters = True


@helper()
def _add_remainder(group: np.record, metric: Metric, sums: np.ndarray) -> None:
    """Replace the group's granule by that of its rows which stay at the background."""
    _add_granule(group.own, group.other, group.surprisal, -group.share, metric, sums)
    if group.moved_weight < group.weight:
        # Rounding must not take more than there is.
        own = max(group.own - group.lost_own, group.weight - group.moved_weight)
        other, share = max(group.other - group.lost_other, 0.0), group.share - group.moved_share
        _add_granule(own, other, _surprisal(own, other), share, metric, sums)


@kernel()
def measure_granules(
    levels: ExactLevels,
    candidates: np.ndarray,
    scales: np.ndarray,
    metric: Metric,
    rows: np.ndarray,
    groups: np.ndarray,
    links: np.ndarray,
    cells: np.ndarray,
    scratch: np.ndarray,
    sums: np.ndarray,
) -> None:
    """For each candidate, the means of: log2(granule / its part in the centre's class), whether
    it is mixed, and if Gaussian also log2(granule) and its purity."""
    unchanged, changed, met = sums[-1], scratch[0], scratch[1]  # sums has a spare row
    _weigh_groups(groups, links, metric, unchanged)
    for k in range(len(candidates)):
        count = _fill_cells(levels, candidates[k], scales[candidates[k]], rows, groups, cells)
        n_changed, total = 0, sums[k]
        for first in range(count):
            group, n_met = groups[cells[first].group], 0
            if group.first_cell != first:
                continue
            own_links = links[group.first_link : group.last_link]
            label, moved = group.label, group.moved_weight
            # The group's neighbors lose all its moved rows. Note those that have cells too.
            for position in range(len(own_links)):
                link = own_links[position]
                near = groups[link.group]
                if near.changed_by != k:
                    near.changed_by, near.lost_own, near.lost_other = k, 0.0, 0.0
                    changed[n_changed] = link.group
                    n_changed += 1
                lost = moved * (1 - link.distance) if metric.kind == GAUSSIAN else moved
                if near.label == label:
                    near.lost_own += lost
                else:
                    near.lost_other += lost
                if near.first_cell >= 0:
                    met[n_met] = position
                    n_met += 1
            a = first  # then through the group's cells
            while a >= 0:
                cell, own, other = cells[a], 0.0, 0.0
                for position in range(n_met):
                    link = own_links[met[position]]
                    size, b = 0.0, groups[link.group].first_cell
                    while b >= 0:
                        apart = _apart(cell.value - cells[b].value, metric)
                        size += cells[b].weight * _membership(link.distance, apart, metric)
                        b = cells[b].next
                    own += size * (groups[link.group].label == group.label)
                    other += size * (groups[link.group].label != group.label)
                apart = _apart(cell.value, metric)
                if apart <= metric.reach:  # it is still near rows at the background
                    weight = cell.weight
                    for position in range(len(own_links)):
                        near = groups[own_links[position].group]
                        member = _membership(own_links[position].distance, apart, metric)
                        if near.label == label:
                            own += (near.weight - near.moved_weight) * member
                            near.lost_own -= weight * member
                        else:
                            other += (near.weight - near.moved_weight) * member
                            near.lost_other -= weight * member
                _add_granule(own, other, _surprisal(own, other), cell.share, metric, total)
                a = cell.next
        for position in range(n_changed):
            _add_remainder(groups[changed[position]], metric, total)
        for part in range(len(total)):
            total[part] += unchanged[part]
        _empty_cells(groups, cells, count)


@helper()
def _margin(so_far: float, gap: float, metric: Metric) -> float:
    if metric.kind == MANHATTAN:
        return so_far + abs(gap)
    return np.float64(so_far + _apart(gap, metric) > metric.reach)


@helper()
def _nearest_stranger(
    group: np.record,
    value: float,
    metric: Metric,
    groups: np.ndarray,
    links: np.ndarray,
    cells: np.ndarray,
) -> tuple[float, int]:
    """The margin, and the last group whose rows at the background lowered it, or -1."""
    nearest, nearest_group = 1.0, -1
    for position in range(group.first_link, group.last_link):
        near, so_far = groups[links[position].group], links[position].distance
        if near.label != group.label:
            if near.moved_weight < near.weight and _margin(so_far, value, metric) < nearest:
                nearest, nearest_group = _margin(so_far, value, metric), links[position].group
            b = near.first_cell
            while b >= 0:
                nearest = min(nearest, _margin(so_far, value - cells[b].value, metric))
                b = cells[b].next
            if nearest == 0:
                break
    return nearest, nearest_group


@kernel()
def measure_margins(
    levels: ExactLevels,
    candidates: np.ndarray,
    scales: np.ndarray,
    metric: Metric,
    rows: np.ndarray,
    groups: np.ndarray,
    links: np.ndarray,
    cells: np.ndarray,
    scratch: np.ndarray,
    sums: np.ndarray,
) -> None:
    """For each candidate, the mean margin to another class: the Manhattan distance up to 1,
    or if Euclidean 1 for a row with no neighbor of another class, and else 0."""
    unchanged = 0.0
    for group in groups:
        group.nearest, group.nearest_group = _nearest_stranger(
            group, 0.0, metric, groups, links, cells
        )
        group.matters = group.nearest < 1
        unchanged += group.share * group.nearest

    for k in range(len(candidates)):
        count = _fill_cells(levels, candidates[k], scales[candidates[k]], rows, groups, cells)
        total = unchanged
        for a in range(count):
            group = groups[cells[a].group]
            nearest, _ = _nearest_stranger(group, cells[a].value, metric, groups, links, cells)
            total += cells[a].share * (nearest - group.nearest)
            if group.moved_weight < group.weight or group.first_cell != a:
                continue
            # The group has left the background, where it may have been another's nearest.
            for position in range(group.first_link, group.last_link):
                near = groups[links[position].group]
                if near.nearest_group == cells[a].group and near.moved_weight < near.weight:
                    nearest, _ = _nearest_stranger(near, 0.0, metric, groups, links, cells)
                    total += (near.share - near.moved_share) * (nearest - near.nearest)
        sums[k, 0] = total
        _empty_cells(groups, cells, count)
