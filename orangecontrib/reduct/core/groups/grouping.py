"""Which rows belong together: as the user says, or as a column shows."""

from dataclasses import replace
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from ..columns import Columns
from ..dataset import Dataset, GroupSource, column_name, take
from ..wording import counted, listed
from .profiles import find_profiles
from .signs import DistinctRows, agreement_within
from .subjects import find_subjects
from .suspects import find_suspects, row_codes

# None looks for groups, False does not, and a name gives the column.
GroupChoice: TypeAlias = GroupSource | str | Literal[False] | None

_DRIFT = 0.3  # both signs, for runs of rows that are near in time
_ROWS_PER_RUN, _MOST_RUNS = 5, 50


class Grouping(NamedTuple):
    source: GroupSource
    groups: np.ndarray | None  # for each prepared row
    ordered_by: str = ""
    time: np.ndarray | None = None  # likewise
    drifts: bool = False  # which is why Auto has ordered the rows
    columns: tuple[int, ...] = ()  # the features among `names`

    @property
    def names(self) -> tuple[str, ...]:
        """The columns that group or order the rows, and so are no candidates."""
        grouping = () if self.source.kind == "profile" else self.source.columns
        return (*grouping, self.ordered_by) if self.ordered_by else grouping

    def members(self) -> str:
        """As in 'rows with the same patient'."""
        kind, names = self.source.kind, self.source.columns
        if kind == "profile":
            return f"rows with the same {listed(names, len(names))}"
        if kind == "stem":
            return f"rows with the same stem in {names[0]}"
        return f"rows with the same {names[0]}" if names else "rows of one group"

    def sentence(self) -> str:
        """What keeps the rows together or in order; empty if nothing does."""
        parts = []
        if self.groups is not None:
            seem = " seem to be one subject's, and" if self.source.was_found else ""
            groups = counted(len(np.unique(self.groups)), "group")
            parts.append(f"R{self.members()[1:]}{seem} are kept together ({groups}).")
        if self.drifts:
            parts.append("Rows that are near in time are alike.")
        if self.ordered_by:
            parts.append(f"The folds follow {self.ordered_by}, so training precedes testing.")
        return " ".join(parts)


def group_codes(values: np.ndarray) -> np.ndarray:
    """0, 1, 2, ... A row whose group is unknown is a group of its own."""
    return pd.factorize(row_codes(values))[0]


def _column(dataset: Dataset, name: str) -> np.ndarray:
    if name in dataset.metas:
        return dataset.metas[name]
    if dataset.names is None or name not in dataset.names:
        known = [*dataset.metas, *(dataset.names or [])]
        raise ValueError(
            f"The rows are to be kept together by “{name}”, but the data has no such column. "
            f"Choose another{', such as ' + listed(known, len(known)) if known else ''}."
        )
    column = dataset.take_columns(np.array([dataset.names.index(name)])).X
    return (column if isinstance(column, np.ndarray) else column.toarray())[:, 0]


def grouped_by(dataset: Dataset, choice: GroupChoice) -> Dataset:
    """The dataset with the groups or times that the user has chosen. A date orders the rows."""
    if choice is None or choice is False:
        source = GroupSource("auto" if choice is None else "none")
    elif isinstance(choice, str):
        source = GroupSource("time" if choice in dataset.dates else "column", (choice,))
    else:
        source = choice
    if source.kind == "time":  # subjects are still looked for
        time = np.asarray(_column(dataset, source.columns[0]), float)
        return replace(dataset, time=time, ordered_by=source.columns[0])
    if source.kind == "column":
        groups = group_codes(_column(dataset, source.columns[0]))
        return replace(dataset, group_source=source, groups=groups)
    return replace(dataset, group_source=source)


def _drifts(dataset: Dataset, name: str, time: np.ndarray, distinct: DistinctRows) -> bool:
    """Whether the features and the target both wander with this date."""
    if not np.isfinite(time).all():
        return False
    labels, ranks = distinct.whole.labels, rankdata(time, "min").astype(int)
    is_late = ranks > len(ranks) / 2
    if (
        is_late.all()
        or not is_late.any()
        or not (np.ptp(labels[is_late]) and np.ptp(labels[~is_late]))
    ):
        return False  # the earlier half could not teach the later
    runs = (ranks // max(_ROWS_PER_RUN, len(ranks) // _MOST_RUNS))[distinct.rows]
    if agreement_within(runs, distinct.columns) < _DRIFT:
        return False
    feature = dataset.names.index(name) if dataset.names and name in dataset.names else None
    return distinct.nearness.closeness(runs, feature, is_measurement=False) >= _DRIFT


def _look(
    dataset: Dataset, rows: np.ndarray, columns: Columns, usable: np.ndarray, thorough: bool
) -> Grouping:
    distinct = DistinctRows(columns)
    if found := find_subjects(find_suspects(dataset, rows, columns, usable), distinct):
        return Grouping(*found)
    nothing = GroupSource("none", was_found=True)
    for name in [] if dataset.ordered_by else sorted(dataset.dates):
        time = np.asarray(_column(dataset, name), float)[rows]
        if _drifts(dataset, name, time, distinct):
            return Grouping(nothing, None, name, time, drifts=True)
    if thorough and (profiles := find_profiles(distinct, usable)):
        names = tuple(column_name(dataset.names, column) for column in profiles[0])
        return Grouping(GroupSource("profile", names, True), profiles[1])
    return Grouping(nothing, None)


def find_grouping(
    dataset: Dataset, rows: np.ndarray, columns: Columns, usable: np.ndarray, thorough: bool
) -> Grouping:
    """`rows` are the dataset's rows behind `columns`.

    Subjects that no column names set nothing aside, so only a `thorough` look seeks them.
    """
    grouping = Grouping(dataset.group_source, take(dataset.groups, rows))
    if dataset.group_source.kind == "auto" and dataset.groups is None and len(usable):
        grouping = _look(dataset, rows, columns, usable, thorough)
    if dataset.ordered_by:
        grouping = grouping._replace(ordered_by=dataset.ordered_by, time=take(dataset.time, rows))
    if not grouping.names:
        return grouping
    features = (
        c for c in range(columns.n_columns) if column_name(dataset.names, c) in grouping.names
    )
    return grouping._replace(columns=tuple(features))
