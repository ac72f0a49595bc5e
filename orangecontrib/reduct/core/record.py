"""The record of a preparation, and the sentences that tell of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .columns import Columns
from .dataset import Dataset, Matrix, column_name
from .groups.grouping import Grouping
from .notes import CLIPPED, FILLED, HIGH, LOW, STATUS, USABLE, SetAside
from .recoding import Recoding
from .unknowns import Codes
from .wording import counted, listed

_FEW_ROWS = 10  # fewer than the usual number of folds
_MOST_CODES = 6
# For each status, the word in a remark and the column's reason.
_REASONS = {
    SetAside.EMPTY: ("empty", "set aside as empty: it has no known values"),
    SetAside.CONSTANT: ("constant", "set aside as constant: it has the same value in every row"),
    SetAside.RULED_OUT: ("never used", "set aside by you: you ruled it out"),
    SetAside.IDENTIFIER: ("identifier", "set aside as identifier: it only tells the rows apart"),
    SetAside.COUNTER: ("row counter", "set aside as a counter: it only numbers the rows"),
    SetAside.MANY_CATEGORIES: (
        "many categories",
        "set aside as chance: it tells no more about the target than so many categories would by "
        "chance",
    ),
    SetAside.GROUPS: ("grouping", "set aside as grouping: it says which rows belong together"),
    SetAside.TIME: ("time", "set aside as time: it orders the rows in time"),
}


@dataclass(frozen=True, eq=False)
class Preparation:
    """What preparation found and did."""

    names: Sequence[str] | None
    recoding: Recoding
    grouping: Grouping
    forced: tuple[int, ...]
    n_rows: int  # that were used
    numeric_target: bool
    row_remarks: list[str]
    codes: dict[int, Codes]  # for "unknown", by column
    recoded: tuple[int, ...]  # columns of many categories, which now hold numbers or a few levels
    rising: np.ndarray  # columns that rise with every row

    @property
    def notes(self) -> np.ndarray:
        return self.recoding.notes

    @property
    def n_columns(self) -> int:
        return len(self.notes)

    @cached_property
    def usable(self) -> np.ndarray:
        return np.flatnonzero(self.notes[:, STATUS] == USABLE)

    def apply(self, X: Matrix) -> Columns:
        """New rows, in their order, prepared as the training rows were. Their labels are all 0.

        A category that the training rows lack counts as missing.
        """
        return self.recoding.apply(X)

    def name(self, column: int) -> str:
        return column_name(self.names, column)

    def listed(self, columns: Sequence[int] | np.ndarray) -> str:
        return listed(map(self.name, columns), len(columns))

    def why_set_aside(self, column: int) -> str | None:
        status = int(self.notes[column, STATUS])
        return None if status == USABLE else _REASONS[SetAside(status)][1]

    def set_aside(self) -> str:
        """The columns set aside, each kind in brackets."""
        statuses, phrases = self.notes[:, STATUS], []
        for status, (kind, _) in _REASONS.items():
            if len(columns := np.flatnonzero(statuses == status)):
                phrases.append(f"{self.listed(columns)} ({kind})")
        return "; ".join(phrases)

    def remarks(self) -> list[str]:
        """A sentence for each thing that was done."""
        remarks = [*self.row_remarks, *self._code_remarks(), *self._cell_remarks()]
        if self.recoded:
            remarks.append(
                "Scored by the target in the other rows of each category, so as not to gain from "
                f"having many categories: {self.listed(self.recoded)}."
            )
        if set_aside := self.set_aside():
            remarks.append(f"Set aside: {set_aside}.")
        return remarks

    def _code_remarks(self) -> Iterator[str]:
        for tell_target in (False, True):
            columns = [
                column
                for column, codes in self.codes.items()
                if codes.tell_target == tell_target and self.notes[column, STATUS] == USABLE
            ]
            if not columns:
                continue
            values = np.unique(np.concatenate([self.codes[column].values for column in columns]))
            named = listed((f"{value + 0:.10g}" for value in values), len(values), _MOST_CODES)
            where = f"In {self.listed(columns)}"
            if tell_target:
                yield (
                    f"{where}, {named} may stand for “unknown”, but scoring took that at face "
                    "value: those rows clearly differ in their target."
                )
            else:
                codes = "was taken as a code" if len(values) == 1 else "were taken as codes"
                yield f"{where}, {named} {codes} for “unknown” and scored as missing."

    def _cell_remarks(self) -> Iterator[str]:
        notes = self.notes[self.usable]
        by_gaps = (notes[:, LOW] == notes[:, HIGH]) & (notes[:, FILLED] > 0)
        for counts, noun, verb in (
            (np.where(by_gaps, 0, notes[:, FILLED]), "missing value", "filled"),
            (notes[:, CLIPPED], "far outlier", "clipped"),
        ):
            if total := int(counts.sum()):
                where = self.listed(self.usable[counts > 0])
                yield f"{counted(total, noun)} {verb} for scoring, in {where}."
        if by_gaps.any():
            yield (
                "Scored by whether the cell is filled in, as the value never varies: "
                f"{self.listed(self.usable[by_gaps])}."
            )

    def doubts(self, selected: np.ndarray) -> list[str]:
        """What only the user can decide."""
        rising = [c for c in self.rising if c in selected and c not in self.forced]
        if not rising:
            return []
        return [
            f"Kept, but rising with every row: {self.listed(rising)}. Leave out a column that only "
            "numbers or dates the rows, as it would predict nothing on new data."
        ]


def row_remarks(dataset: Dataset, rows: np.ndarray, columns: Columns) -> list[str]:
    """On the rows left out, and on small classes. `rows` are the dataset's behind `columns`."""
    remarks = []
    n_weightless = 0 if dataset.weights is None else int(np.sum(dataset.weights == 0))
    for count, lack in (
        (
            len(dataset.y) - len(rows) - n_weightless,
            "target" if dataset.numeric_target else "class",
        ),
        (n_weightless, "weight"),
    ):
        if count:
            has, was = ("has", "was") if count == 1 else ("have", "were")
            remarks.append(f"{counted(count, 'row')} {has} no {lack} and {was} not used.")
    if dataset.numeric_target:
        return remarks
    sizes = np.diff(columns.class_starts)
    small = np.flatnonzero(np.maximum(sizes, columns.class_weights) < _FEW_ROWS)
    classes = sorted((sizes[k], dataset.class_name(rows[columns.class_starts[k]])) for k in small)
    if len(classes) == 1:
        remarks.append(f"Class “{classes[0][1]}” has only {counted(classes[0][0], 'row')}.")
    elif classes:
        named = listed((f"“{name}” ({size})" for size, name in classes), len(classes))
        remarks.append(f"Classes {named} have fewer than {_FEW_ROWS} rows each.")
    return remarks
