"""Which rows belong together: as the user says, or as a column shows."""

from dataclasses import replace
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from .columns import Columns
from .dataset import Dataset, GroupSource, column_name, take
from .subjects import find_subjects
from .wording import counted, listed

# None looks for groups, False does not, and a name gives the column.
GroupChoice: TypeAlias = GroupSource | str | Literal[False] | None


class Grouping(NamedTuple):
    source: GroupSource
    groups: np.ndarray | None  # for each prepared row
    columns: tuple[int, ...]  # the features that group or order the rows

    @property
    def is_ordered(self) -> bool:
        return self.source.kind == "time"

    def sentence(self) -> str:
        """What keeps the rows together; empty if nothing does."""
        kind, name = self.source.kind, "".join(self.source.columns[:1])
        if kind == "time":
            return f"The folds follow {name}, so that training always precedes testing."
        if self.groups is None:
            return ""
        groups = counted(len(np.unique(self.groups)), "group")
        if kind not in ("stem", "column"):
            return f"The rows are kept together in {groups}."
        rows = (
            f"Rows with the same stem in {name}" if kind == "stem" else f"Rows with the same {name}"
        )
        if self.source.was_found:
            return f"{rows} seem to be one subject's, and are kept together ({groups})."
        return f"{rows} are kept together ({groups})."


def group_codes(values: np.ndarray) -> np.ndarray:
    """0, 1, 2, ... A row whose group is unknown is a group of its own."""
    codes, distinct = pd.factorize(values)
    unknown = codes < 0
    if values.dtype.kind in "OU":
        unknown |= values == ""
    codes[unknown] = len(distinct) + np.arange(np.count_nonzero(unknown))
    return pd.factorize(codes)[0]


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
    if source.kind == "time":
        time = np.asarray(_column(dataset, source.columns[0]), float)
        return replace(dataset, group_source=source, time=time)
    if source.kind == "column":
        groups = group_codes(_column(dataset, source.columns[0]))
        return replace(dataset, group_source=source, groups=groups)
    return replace(dataset, group_source=source)


def find_grouping(
    dataset: Dataset, rows: np.ndarray, columns: Columns, candidates: np.ndarray
) -> Grouping:
    """`rows` are the dataset's rows behind `columns`, of which `candidates` are usable."""
    source, groups = dataset.group_source, take(dataset.groups, rows)
    if source.kind == "auto" and groups is None:
        source, groups = find_subjects(dataset, rows, columns, candidates)
    if not source.columns:
        return Grouping(source, groups, ())
    features = (
        c for c in range(columns.n_columns) if column_name(dataset.names, c) in source.columns
    )
    return Grouping(source, groups, tuple(features))
