"""The preparation that every selector shares. It affects scoring only."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from . import cleaning
from .cleaning import CLIPPED, FILLED, HIGH, LOW, STATUS, STRAY
from .columns import Columns
from .dataset import Dataset, column_name, take
from .errors import NothingToSelect
from .misreading import row_counters
from .progress import parallel_map, short_calls
from .target import labelled_rows
from .wording import counted, listed

_CELL_WORK = 3
_SET_ASIDE = {
    cleaning.EMPTY: ("empty", "it has no known values"),
    cleaning.CONSTANT: ("constant", "it has the same value in every row"),
    cleaning.IDENTIFIER: ("identifier", "it has so many categories that it identifies the rows"),
}


@dataclass(frozen=True, eq=False)
class Preparation:
    """What preparation found and did."""

    names: Sequence[str] | None
    notes: np.ndarray  # per column, as the cleaning kernels wrote them
    n_rows: int  # that were used
    n_unlabelled: int
    n_lone_rows: int  # that are a class of their own
    row_counters: np.ndarray
    forced: tuple[int, ...]

    @property
    def n_columns(self) -> int:
        return len(self.notes)

    @cached_property
    def usable(self) -> np.ndarray:
        return np.flatnonzero(self.notes[:, STATUS] == cleaning.USABLE)

    def name(self, column: int) -> str:
        return column_name(self.names, column)

    def listed(self, columns: Sequence[int] | np.ndarray) -> str:
        return listed(map(self.name, columns), len(columns))

    def why_set_aside(self, column: int) -> str | None:
        status = int(self.notes[column, STATUS])
        return "set aside as {}: {}".format(*_SET_ASIDE[status]) if status else None

    def _set_aside(self) -> str:
        groups = {
            kind: np.flatnonzero(self.notes[:, STATUS] == status)
            for status, (kind, _) in _SET_ASIDE.items()
        }
        return "; ".join(f"{self.listed(g)} ({kind})" for kind, g in groups.items() if len(g))

    def remarks(self) -> list[str]:
        """A sentence for each thing that was done."""
        remarks = []
        if self.n_unlabelled:
            has, was = ("has", "was") if self.n_unlabelled == 1 else ("have", "were")
            remarks.append(
                f"{counted(self.n_unlabelled, 'row')} {has} no class and {was} not used."
            )
        if self.n_lone_rows:
            remarks.append(
                f"{counted(self.n_lone_rows, 'class has', 'classes have')} only one row."
            )
        for note, noun, verb in (
            (FILLED, "missing value", "filled"),
            (CLIPPED, "far outlier", "clipped"),
        ):
            counts = self.notes[:, note]
            if total := int(counts.sum()):
                where = self.listed(np.flatnonzero(counts))
                remarks.append(f"{counted(total, noun)} {verb} for scoring, in {where}.")
        if set_aside := self._set_aside():
            remarks.append(f"Set aside: {set_aside}.")
        return remarks

    def doubts(self, selected: np.ndarray) -> list[str]:
        """What may have misled the selector."""
        doubts = []
        strays = np.flatnonzero(self.notes[:, STRAY])
        values = self.notes[strays, np.where(self.notes[strays, STRAY] < 0, LOW, HIGH)]
        # A code for "unknown" is a round number, or all nines.
        codes = (values % 1 == 0) | np.isin(np.abs(values), [9.9, 9.99, 99.9, 99.99, 999.9, 999.99])
        if codes.any():
            doubts.append(
                f"In {self.listed(strays[codes])}, several rows hold one value far from the rest, "
                f"such as {values[codes][0]:.10g}. If it is a code for “unknown”, make those cells "
                "empty: as a number it drowns the rest of the column."
            )
        if len(counters := [c for c in self.row_counters if c in selected]):
            doubts.append(
                f"{self.listed(counters)} was kept, but it only seems to number or date the rows. "
                "If so, leave it out: it would predict nothing on new data."
            )
        return doubts


@dataclass(frozen=True, eq=False)
class Candidates:
    """What a search chooses from."""

    columns: Columns
    usable: np.ndarray  # the columns not set aside, ascending
    forced: tuple[int, ...]  # the usable columns that must come first, in this order


@dataclass(frozen=True, eq=False)
class Prepared(Candidates):
    record: Preparation


class Rules(NamedTuple):
    """What the user asks of preparation. Columns are given by index."""

    clip_outliers: bool = True
    codes_as_missing: bool = True
    always_keep: tuple[int, ...] = ()
    never_use: tuple[int, ...] = ()


def prepare(dataset: Dataset, rules: Rules) -> Prepared:
    """Leave out rows without a class; then fill, clip and scale each column, or set it aside."""
    X, n_columns = dataset.X, dataset.X.shape[1]
    if not n_columns:
        raise ValueError("The data has no features. Give it at least one besides the target.")
    rows, labels = labelled_rows(dataset)
    columns = Columns(
        _blank_copy(X, rows),
        np.zeros(n_columns),
        np.zeros(n_columns, int),
        labels,
        take(dataset.weights, rows),
        take(dataset.groups, rows),
        dataset.y[rows] if dataset.numeric_target else None,
    )
    notes = np.zeros((n_columns, 6))
    values, starts, stored_rows = columns.stored

    def clean(span: slice) -> None:
        if not columns.is_sparse:
            columns.matrix[span] = X[rows, span].T
        indices, categorical = np.arange(span.start, span.stop), dataset.categorical[span]
        if not categorical.all():
            cleaning.clean_numeric(
                values, starts, stored_rows, columns.class_starts, indices[~categorical],
                bool(rules.clip_outliers), np.empty(len(rows)), columns.background, notes,
            )  # fmt: skip
        if categorical.any():
            n_slots = 2 << len(rows).bit_length()
            cleaning.clean_categorical(
                values, starts, len(rows), indices[categorical], np.zeros((3, n_slots), np.int64),
                np.full(n_slots, np.nan), columns.n_levels, notes,
            )  # fmt: skip

    work = _CELL_WORK * len(values)
    list(parallel_map(clean, short_calls(n_columns, work), work))
    counters = np.empty(0, int) if columns.is_sparse else row_counters(X, *notes[:, [LOW, HIGH]].T)
    n_lone_rows = int(np.sum(np.diff(columns.class_starts) == 1))
    record = Preparation(
        dataset.names,
        notes,
        len(rows),
        len(dataset.y) - len(rows),
        n_lone_rows,
        counters,
        rules.always_keep,
    )
    if not len(usable := record.usable):
        raise NothingToSelect(
            f"No feature can be scored: {record._set_aside()}. Add a feature whose values vary."
        )
    return Prepared(columns, usable, rules.always_keep, record)


def _blank_copy(X: Any, rows: np.ndarray) -> Any:
    """Columns x rows to clean in place. A dense one is filled later, while it is in cache."""
    if not sparse.issparse(X):
        return np.empty((X.shape[1], len(rows)))
    matrix = sparse.csr_array(X)[rows].T.tocsr().astype(float, copy=False)
    matrix.sum_duplicates()
    return matrix
