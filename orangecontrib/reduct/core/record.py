"""The record of a preparation, and the sentences that tell of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .columns import Columns
from .dataset import Matrix, column_name
from .grouping import Grouping
from .notes import CLIPPED, FILLED, HIGH, LOW, STATUS, USABLE, SetAside
from .recoding import Recoding
from .wording import counted, listed

_REASONS = {
    SetAside.EMPTY: ("empty", "it has no known values"),
    SetAside.CONSTANT: ("constant", "it has the same value in every row"),
    SetAside.RULED_OUT: ("never used", "you ruled it out"),
    SetAside.IDENTIFIER: ("identifier", "its values only tell the rows apart"),
    SetAside.COUNTER: ("row counter", "it only numbers the rows"),
    SetAside.MANY_CATEGORIES: (
        "many categories",
        "it tells no more about the target than so many categories would by chance",
    ),
    SetAside.GROUPS: ("grouping", "it says which rows belong together"),
    SetAside.TIME: ("time", "it orders the rows in time"),
}


@dataclass(frozen=True, eq=False)
class Preparation:
    """What preparation found and did."""

    names: Sequence[str] | None
    recoding: Recoding
    grouping: Grouping
    forced: tuple[int, ...]
    n_rows: int  # that were used
    row_remarks: list[str]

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
        if status == USABLE:
            return None
        kind, reason = _REASONS[SetAside(status)]
        if status in (SetAside.EMPTY, SetAside.CONSTANT, SetAside.IDENTIFIER):
            return f"set aside as {kind}: {reason}"
        return f"set aside: {reason}"

    def set_aside(self) -> str:
        """The columns set aside, each kind in brackets."""
        statuses, phrases = self.notes[:, STATUS], []
        for status, (kind, _) in _REASONS.items():
            if len(columns := np.flatnonzero(statuses == status)):
                phrases.append(f"{self.listed(columns)} ({kind})")
        return "; ".join(phrases)

    def remarks(self) -> list[str]:
        """A sentence for each thing that was done."""
        remarks, notes = list(self.row_remarks), self.notes[self.usable]
        by_gaps = (notes[:, LOW] == notes[:, HIGH]) & (notes[:, FILLED] > 0)
        for counts, noun, verb in (
            (np.where(by_gaps, 0, notes[:, FILLED]), "missing value", "filled"),
            (notes[:, CLIPPED], "far outlier", "clipped"),
        ):
            if total := int(counts.sum()):
                where = self.listed(self.usable[counts > 0])
                remarks.append(f"{counted(total, noun)} {verb} for scoring, in {where}.")
        if by_gaps.any():
            remarks.append(
                "Scored by whether the cell is filled in, as the value never varies: "
                f"{self.listed(self.usable[by_gaps])}."
            )
        if set_aside := self.set_aside():
            remarks.append(f"Set aside: {set_aside}.")
        return remarks

    def doubts(self, selected: np.ndarray) -> list[str]:
        """What may have misled the selector."""
        return []
