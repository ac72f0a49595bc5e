"""The record of one selection. Tables, plots, outputs and reports are all views of it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..core.preparation import Preparation
from ..core.progress import parallel_map, spans
from ..core.ties import TOLERANCE, descending
from ..core.wording import counted
from ..validation.tuning import Tuning

N_CONTENDERS = 8


class Step(NamedTuple):
    """One pick, for a replay."""

    contenders: np.ndarray  # columns, the winner first
    scores: np.ndarray
    score_name: str
    sentence: str


def contest(winner: int, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The winner and its closest rivals, with their scores. NaN marks a column not in the race."""
    rivals = np.flatnonzero(~np.isnan(scores))
    rivals = rivals[rivals != winner]
    if len(rivals) > N_CONTENDERS:  # sorting them all is slow on a wide table
        least = np.partition(scores[rivals], -N_CONTENDERS)[-N_CONTENDERS]
        rivals = rivals[scores[rivals] >= least - TOLERANCE]
    contenders = np.append(winner, rivals[descending(scores[rivals])[: N_CONTENDERS - 1]])
    return contenders, scores[contenders]


@dataclass(frozen=True, eq=False, kw_only=True)
class Selection:
    """Each method's record adds its scores and sentences, which are built only when asked for."""

    preparation: Preparation
    order: np.ndarray  # the picks; the search may have gone on beyond the selection
    size: int
    tuning: Tuning | None = None
    n_centres: int | None = None  # if the measures were averaged over a sample of the rows
    n_bins: int | None = None  # if a numeric target was cut into classes
    n_offered: int | None = None  # the features that entered a chain, if this is its last step

    score_name: ClassVar[str] = "Score"

    @property
    def selected(self) -> np.ndarray:
        return self.order[: self.size]

    @cached_property
    def positions(self) -> np.ndarray:
        """Each column's place among the picks, or -1."""
        positions = np.full(self.preparation.n_columns, -1)
        positions[self.selected] = np.arange(self.size)
        return positions

    @property
    def scores(self) -> np.ndarray:
        """One per column."""
        raise NotImplementedError

    @property
    def parts(self) -> dict[str, np.ndarray]:
        """What the scores are made of, by name; NaN where a column has no such value."""
        return {}

    @property
    def chosen(self) -> dict[str, Any]:
        """The values that parameters set to "auto" took."""
        return {} if self.tuning is None else self.tuning.chosen

    @property
    def rests_on_ties(self) -> bool:
        """Whether the order of the columns decided a pick."""
        return False

    @property
    def stop(self) -> str:
        """The clause that completes 'stopped because'."""
        if self.size == len(self.preparation.usable):
            return "no feature was left"
        if self.tuning is not None and len(self.tuning.grid.get("n_features_to_select", ())) > 1:
            return "more features did not clearly help in tuning"
        return "that is the number asked for"

    def _why_kept(self, column: int, position: int) -> str:
        raise NotImplementedError

    def _why_dropped(self, column: int) -> str:
        raise NotImplementedError

    def step(self, position: int) -> Step:
        """How the search made this pick, counted from 0 to the size."""
        raise NotImplementedError

    def reason(self, column: int) -> str:
        if why := self.preparation.why_set_aside(column):
            return why
        if column in self.preparation.forced:
            return "always kept: you asked for it, so the search started from it"
        if (position := int(self.positions[column])) >= 0:
            return self._why_kept(column, position)
        return self._why_dropped(column)

    @cached_property
    def reasons(self) -> list[str]:
        # In pieces, so that a widget can be cancelled meanwhile.
        columns = range(self.preparation.n_columns)
        pieces = parallel_map(
            lambda span: [*map(self.reason, columns[span])], spans(len(columns), 2000)
        )
        return [reason for piece in pieces for reason in piece]

    def ranking(self) -> np.ndarray:
        """Every column: the picks in order, the other usable ones by score, those set aside."""
        usable = self.preparation.usable
        rest = np.setdiff1d(usable, self.selected, assume_unique=True)
        set_aside = np.setdiff1d(np.arange(self.preparation.n_columns), usable, assume_unique=True)
        return np.concatenate([self.selected, rest[descending(self.scores[rest])], set_aside])

    @property
    def total(self) -> str:
        """The features chosen from, as in '13 features'."""
        return counted(self.n_offered or self.preparation.n_columns, "feature")

    def summary(self) -> str:
        return f"{self.size:,} of {self.total} kept; stopped because {self.stop}."

    def remarks(self) -> list[str]:
        """What preparation and sampling did."""
        preparation = self.preparation
        remarks = [*filter(None, [preparation.grouping.sentence()]), *preparation.remarks()]
        if self.n_bins is not None:
            remarks.append(
                f"This method needs classes, so for scoring the target was cut into {self.n_bins} "
                "bins of about equal size."
            )
        if self.n_centres is not None:
            remarks.append(
                f"Scores are estimated from a sample of {self.n_centres:,} of the "
                f"{self.preparation.n_rows:,} rows, each compared with all rows."
            )
        return remarks

    def doubts(self) -> list[str]:
        return self.preparation.doubts(self.selected)

    def reaches(self, size: int) -> bool:
        """Whether the search went far enough for `resized(size)`."""
        return min(size, len(self.preparation.usable)) <= len(self.order)

    def resized(self, size: int) -> "Selection":
        """The result of asking for this many features, without a new search."""
        return replace(
            self, size=min(max(size, len(self.preparation.forced)), len(self.order)), tuning=None
        )
