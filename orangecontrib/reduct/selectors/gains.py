"""The search of the reducts, which goes on while a candidate gains anything, and its record."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..core.preparation import Candidates
from ..core.ties import TOLERANCE, descending, first_best
from ..measures.fisher import class_variances
from .forward import ForwardSelection, PickSelection, step_stage
from .selection import contest

STARTED, MOST_STEPS_TO_START = 0.05, 10
_N_BEST, _N_VARIED = 200, 100
_FULL_RATINGS = (0, 1, 2)  # the first picks change the others' gains the most
_STALE = 0.5
_WHOLE_ROUNDS = 32  # a search among words has hundreds; later ones keep only their best columns


class Goal(NamedTuple):
    """A measure to lower, which follows the picks."""

    start: float  # without any feature
    measure: Callable[[np.ndarray], np.ndarray]  # of the picks with each of these candidates
    choose: Callable[[int], np.ndarray | None]  # notes a pick, and may return columns to bar
    promise: np.ndarray | None = None  # picks where the search would stall before it has started
    least_gain: float = -np.inf  # after the first pick, less counts as 0
    is_slow: Callable[[], bool] = lambda: False  # for now; a full rating is then not insisted on


class Reduct(NamedTuple):
    order: np.ndarray
    n_first: int  # the picks that were forced, or made among the favourites
    n_shortlisted: int  # the picks that were made among a shortlist
    scores: np.ndarray  # per column, its gain when it was last rated
    barred_by: np.ndarray  # per column, the position of the pick that barred it, or -1
    early_rounds: np.ndarray  # rounds x columns; NaN where a column was not rated
    late_rounds: list[tuple[np.ndarray, np.ndarray]]  # the pick and its rivals, and their gains

    @property
    def gains(self) -> np.ndarray:
        return self.scores[self.order]


def _per_column(rated: np.ndarray, gains: np.ndarray, n_columns: int) -> np.ndarray:
    merits = np.full(n_columns, np.nan)
    merits[rated] = gains
    return merits


def _shortlist(table: Candidates, rated: np.ndarray, gains: np.ndarray) -> tuple[np.ndarray, float]:
    """The columns to rate from now on, and the gain that one of them must beat.

    A column that parts many rows, as a common word does, may gain only after further picks.
    """
    ranking = descending(gains)
    variances = np.add(*class_variances(table.columns))[rated]
    listed = np.append(ranking[:_N_BEST], descending(variances)[:_N_VARIED])
    shortlist = np.union1d(rated[listed], np.array(table.forced, int))
    return shortlist, TOLERANCE + _STALE * gains[ranking[_N_BEST:]].max(initial=0)


def search_gains(table: Candidates, goal: Goal, shortlists: bool = False) -> Reduct:
    """After the forced columns, pick the best candidate, the earlier on a tie, while it gains.

    With `shortlists`, most picks are made among the best of the last full rating, for as long as
    one of them gains over half of what the best of the rest did then.
    """
    n_columns, forced = table.columns.n_columns, table.forced
    after, scores, barred_by = np.zeros(n_columns), np.zeros(n_columns), np.full(n_columns, -1)
    is_free = np.bincount(table.usable, minlength=n_columns) > 0
    is_kept = np.isin(np.arange(n_columns), forced)
    order: list[int] = []
    early_rounds, late_rounds = [], []
    before, shortlist, bar, n_shortlisted = goal.start, table.usable, TOLERANCE, 0

    def rate(candidates: np.ndarray) -> np.ndarray:
        after[candidates] = goal.measure(candidates)
        gains = before - after[candidates]
        scores[candidates] = np.where(gains < goal.least_gain, 0.0, gains) if order else gains
        return scores[candidates]

    while is_free.any():
        step = len(order)
        is_forced = step < len(forced)
        with step_stage(step):
            rated = shortlist[is_free[shortlist]]
            may_skip = shortlists and len(rated) > 0
            may_skip = may_skip and (step not in _FULL_RATINGS or goal.is_slow())
            if may_skip and (rate(rated).max() > bar or is_forced):
                n_shortlisted += not is_forced
            else:
                rated = np.flatnonzero(is_free)
                gains = rate(rated)
                if shortlists:
                    shortlist, bar = _shortlist(table, rated, gains)
        gains = scores[rated]
        is_starting = goal.start - before < STARTED and step < MOST_STEPS_TO_START
        if is_forced:
            pick = forced[step]
        elif gains.max() > TOLERANCE:
            pick = int(rated[first_best(gains)])
        elif is_starting and goal.promise is not None and goal.promise[rated].max() > TOLERANCE:
            pick = int(rated[first_best(goal.promise[rated])])
        else:
            break

        if step < _WHOLE_ROUNDS:
            early_rounds.append(_per_column(rated, gains, n_columns))
        elif len(rated) > _N_BEST + _N_VARIED:
            late_rounds.append(contest(pick, _per_column(rated, gains, n_columns)))
        else:
            late_rounds.append((rated, gains))
        order.append(pick)
        before, is_free[pick] = after[pick], False
        if (barred := goal.choose(pick)) is not None:
            barred = barred[is_free[barred] & ~is_kept[barred]]
            barred_by[barred], is_free[barred] = step, False

    rounds = np.reshape(early_rounds, (-1, n_columns)), late_rounds
    return Reduct(np.array(order, int), len(forced), n_shortlisted, scores, barred_by, *rounds)


@dataclass(frozen=True, eq=False, kw_only=True)
class GainSelection(ForwardSelection):
    """The record of such a search. Its `merits` are those of the early rounds."""

    reduct: Reduct

    score_name = "Gain"

    @cached_property
    def scores(self) -> np.ndarray:
        return self.reduct.scores

    @property
    def barred_by(self) -> np.ndarray:
        return self.reduct.barred_by

    @property
    def rests_on_ties(self) -> bool:
        """Asked only of an exact search: a shortlist hides rivals, and is too slow to retry."""
        return not self.reduct.n_shortlisted and super().rests_on_ties

    @property
    def stop(self) -> str:
        if self.size == len(self.preparation.usable):
            return "no feature was left"
        return "no other feature gained anything"

    def remarks(self) -> list[str]:
        remarks = super().remarks()
        if self.reduct.n_shortlisted:
            remarks.append(
                "On so large a table, all features were scored only now and then: "
                f"{self.reduct.n_shortlisted:,} of the search's {len(self.order):,} picks were "
                "made among a shortlist of the most promising."
            )
        return remarks

    def _score(self, column: int) -> str:
        return PickSelection._score(self, column)

    def _contest(self, position: int) -> tuple[np.ndarray, np.ndarray]:
        if position < len(self.merits):
            return super()._contest(position)
        rated, gains = self.reduct.late_rounds[position - len(self.merits)]
        return contest(int(self.order[position]), _per_column(rated, gains, len(self.scores)))

    def _won_by_column_order(self, position: int) -> bool:
        if self.scores[self.order[position]] <= TOLERANCE:  # its promise decided
            return False
        if position < len(self.merits):
            return super()._won_by_column_order(position)
        _, gains = self._contest(position)
        return bool(np.any(gains[1:] >= gains[0] - TOLERANCE))

    def _why_kept(self, column: int, position: int) -> str:
        if self.scores[column] <= TOLERANCE:
            return "best of those left: nothing gains yet, so its Fisher score decided"
        return super()._why_kept(column, position)

    def _why_dropped(self, column: int) -> str:
        return self._why_not_needed(column)
