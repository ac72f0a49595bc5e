"""The forward search that the greedy methods share, and its record."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..core.progress import stage
from ..core.ties import TOLERANCE, first_best
from ..core.wording import number
from .selection import Selection, Step, contest

MOST_MERITS = 25_000_000

# The merit of each candidate, given the picks so far.
Rate = Callable[[tuple[int, ...], np.ndarray], np.ndarray]


class Search(NamedTuple):
    order: np.ndarray
    merits: np.ndarray  # steps x columns; NaN where a column was no candidate


def count_steps(size: int, n_forced: int, n_candidates: int, n_columns: int) -> int:
    """How many picks a search for `size` features makes, if its record would fit in memory."""
    n_steps = min(max(size, n_forced), n_candidates)
    if n_steps * n_columns > MOST_MERITS:
        raise ValueError(
            f"Picking {n_steps:,} of {n_columns:,} features one by one is too much work. "
            f"Ask for at most {MOST_MERITS // n_columns:,}, or run Fisher Score first."
        )
    return n_steps


def step_stage(step: int, n_steps: int | None = None) -> AbstractContextManager[None]:
    """One step's share of the progress. If the end is unknown, a fifth of what is left."""
    if n_steps is None:
        return stage(1 - 0.8**step, 1 - 0.8 ** (step + 1))
    return stage(step / n_steps, (step + 1) / n_steps)


def search_forward(
    rate: Rate, candidates: np.ndarray, n_columns: int, size: int, forced: tuple[int, ...] = ()
) -> Search:
    """Pick the `forced` candidates, and then the best, the earlier on a tie, up to `size`."""
    n_steps = count_steps(size, len(forced), len(candidates), n_columns)
    chosen: tuple[int, ...] = ()
    merits = np.full((n_steps, n_columns), np.nan)
    for step in range(n_steps):
        with step_stage(step, n_steps):
            merits[step, candidates] = rate(chosen, candidates)
        best = candidates[first_best(merits[step, candidates])]
        chosen += (forced[step] if step < len(forced) else int(best),)
        candidates = candidates[candidates != chosen[-1]]
    return Search(np.array(chosen, int), merits)


class PickSelection(Selection):
    """The sentences of a search that picks one feature at a time, and scores it when picked."""

    def _contest(self, position: int) -> tuple[np.ndarray, np.ndarray]:
        """The winner of this round and its closest rivals, with their merits."""
        raise NotImplementedError

    def _score(self, column: int) -> str:
        return f"{self.score_name.lower()} {number(self.scores[column])}"

    def _why_kept(self, column: int, position: int) -> str:
        if position == 0:
            return f"best on its own: it tells the most about the target ({self._score(column)})"
        earlier = self.preparation.listed(self.order[:position])
        return f"best addition: it adds the most to {earlier} ({self._score(column)})"

    def _why_not_needed(self, column: int) -> str:
        kept = self.preparation.listed(self.order)
        return f"not needed: it adds nothing to {kept} ({self._score(column)})"

    def step(self, position: int) -> Step:
        winner, name = int(self.order[position]), self.preparation.name
        contenders, scores = self._contest(position)
        if position < len(self.preparation.forced):
            return Step(contenders, scores, self.score_name, f"{name(winner)} is always kept.")
        sentence = f"Pick {position + 1} is {name(winner)}, {self._why_kept(winner, position)}."
        if len(contenders) > 1:
            sentence += f" Next was {name(contenders[1])}, with {number(scores[1])}."
        return Step(contenders, scores, self.score_name, sentence)


@dataclass(frozen=True, eq=False, kw_only=True)
class ForwardSelection(PickSelection):
    """The record of a search for a given number of features."""

    merits: np.ndarray

    score_name = "Merit"

    @cached_property
    def last_round(self) -> np.ndarray:
        """The round in which each column was last a candidate; -1 if it was set aside."""
        return np.count_nonzero(~np.isnan(self.merits[: self.size]), axis=0) - 1

    @cached_property
    def scores(self) -> np.ndarray:
        return np.nan_to_num(self.merits[self.last_round, np.arange(self.merits.shape[1])])

    @property
    def rests_on_ties(self) -> bool:
        """Whether a pick beat an equal rival, other than its twin, by coming earlier."""
        return any(map(self._won_by_column_order, range(len(self.preparation.forced), self.size)))

    def _won_by_column_order(self, position: int) -> bool:
        winner, merits = self.order[position], self.merits[position]
        tied = np.flatnonzero(np.abs(merits - merits[winner]) <= TOLERANCE)
        if tied[0] != winner:  # an earlier column lost, so something else broke the tie
            return False
        if position == 0:
            return len(tied) > 1
        earlier = self.merits[:position]
        differ = np.abs(earlier[:, tied] - earlier[:, [winner]]) > TOLERANCE
        return len(tied) > 1 and bool(differ.any() or earlier[0, winner] <= TOLERANCE)

    def _merit(self, column: int, round_: int) -> str:
        return f"{self.score_name.lower()} {number(self.merits[round_, column])}"

    def _score(self, column: int) -> str:
        return self._merit(column, self.last_round[column])

    def _contest(self, position: int) -> tuple[np.ndarray, np.ndarray]:
        return contest(int(self.order[position]), self.merits[position])

    def _why_dropped(self, column: int) -> str:
        if self.size == len(self.preparation.forced):
            return "not picked: the features that are always kept leave no room for it"
        last = self.size - 1
        winner = self.order[last]
        return (
            f"adds less than the picks: {self._merit(column, last)} in the last round, which "
            f"{self.preparation.name(winner)} won with {number(self.merits[last, winner])}"
        )
