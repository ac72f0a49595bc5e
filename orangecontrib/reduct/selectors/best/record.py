"""The record of Best Features, and its sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...core.parameters import SIZE
from ...core.ties import TOLERANCE, descending
from ..selection import Selection, Step, contest
from .search import Round
from .size import MOST_PICKS
from .stand_ins import StandIn, percent

_NEGLIGIBLE = 0.005
_CLEAR = 0.05


@dataclass(frozen=True, eq=False, kw_only=True)
class BestSelection(Selection):
    """Scores are in % of the target: of its variance, or of the uncertainty about the class."""

    shortlist: np.ndarray  # the rounds name columns by their places in it
    rounds: Sequence[Round]  # one for each of the first picks
    strongest: np.ndarray  # the usable columns, by their evidence alone
    replacements: Sequence[Sequence[StandIn]]  # for each round; later picks are among them
    beats_chance: bool
    chose_size: bool
    n_sampled: int | None  # the rows that voted, if not all did
    refined_by: str | None  # the metric, if a learner had its say

    score_name = "Adds (%)"

    @cached_property
    def explained(self) -> np.ndarray:
        """The share of the target that the first pick explains, the first two, and so on."""
        return np.array([round_.explained for round_ in self.rounds])

    @cached_property
    def adds(self) -> np.ndarray:
        """What each of those picks adds to it."""
        return np.diff(self.explained, prepend=0)

    def stand_ins(self, column: int) -> list[StandIn]:
        """The dropped columns that would do nearly as well as this kept one, best first."""
        position = self.positions[column]
        if not self.beats_chance or not 0 <= position < len(self.rounds):
            return []
        return [other for other in self.replacements[position] if self.positions[other.column] < 0]

    @cached_property
    def stands_in_for(self) -> dict[int, tuple[int, StandIn]]:
        """For each stand-in, the earliest pick that it could replace."""
        return {
            other.column: (int(pick), other)
            for pick in self.selected[: len(self.rounds)][::-1]
            for other in self.stand_ins(pick)
        }

    def _spread(self, values: np.ndarray) -> np.ndarray:
        """Values of the short list as one for each column, with NaN for the others."""
        spread = np.full(self.preparation.n_columns, np.nan)
        spread[self.shortlist] = values
        return spread

    @cached_property
    def _alone(self) -> np.ndarray:
        return self._spread(np.maximum(self.rounds[0].gains, 0))

    @cached_property
    def _gains(self) -> np.ndarray:
        """What each pick added, and what each other column would add to them all."""
        gains = self._spread(self.rounds[min(self.size, len(self.rounds) - 1)].gains)
        measured = self.selected[: len(self.rounds)]
        gains[measured] = self.adds[: len(measured)]
        return np.maximum(gains, 0)

    @cached_property
    def scores(self) -> np.ndarray:
        return 100 * np.nan_to_num(self._gains)

    @cached_property
    def parts(self) -> dict[str, np.ndarray]:
        return {"Alone (%)": 100 * self._alone}

    def ranking(self) -> np.ndarray:
        rest = self.strongest[self.positions[self.strongest] < 0]
        set_aside = np.setdiff1d(np.arange(self.preparation.n_columns), self.strongest)
        return np.concatenate([self.selected, rest[descending(self.scores[rest])], set_aside])

    @property
    def chosen(self) -> dict[str, int]:
        return {SIZE: self.size} if self.chose_size else {}

    @property
    def stop(self) -> str:
        if not self.chose_size:
            return super().stop
        if not self.beats_chance:
            return "nothing predicts the target"
        if self.size == len(self.preparation.usable):
            return super().stop
        if self.size == len(self.preparation.forced) + MOST_PICKS:
            return "that is the most that it keeps unasked"
        if self.refined_by is not None:
            return "more features did not clearly help the learner"
        return "more features would add too little"

    def summary(self) -> str:
        if self.beats_chance:
            return super().summary()
        if not self.chose_size:
            return f"{super().summary()} Nothing predicts the target better than chance."
        if self.preparation.forced:
            return super().summary()
        return (
            f"{super().summary()} {self.preparation.name(self.order[0])} only looks the best, "
            "and does no better than chance."
        )

    def remarks(self) -> list[str]:
        remarks = super().remarks()
        if self.n_sampled is not None:
            remarks.append(
                f"Features were screened on all rows, and compared on a sample of "
                f"{self.n_sampled:,}."
            )
        if self.refined_by is not None:
            remarks.append(f"The picks were refined for the learner, by its {self.refined_by}.")
        return remarks

    def _partner(self, position: int) -> str | None:
        """The other half, if this pick is half of a pair."""
        rounds = self.rounds
        if position > 0 and rounds[position - 1].partner == rounds[position].pick:
            return self.preparation.name(self.order[position - 1])
        if (partner := rounds[position].partner) is not None:
            return self.preparation.name(self.shortlist[partner])
        return None

    def _why_kept(self, column: int, position: int) -> str:
        if position >= len(self.rounds):
            return "strongest left: the short list was used up, so it was judged on its own"
        if not self.beats_chance:
            return "no better than chance: it only looks the best, as one of many always will"
        adds, total = self.adds[position], percent(self.explained[position])
        earlier, partner = self.preparation.listed(self.order[:position]), self._partner(position)
        if self.rounds[position].partner is not None and adds < _CLEAR:
            return f"half of a pair: it tells little without {partner}, but the two work together"
        if position == 0 and adds < 0.0005 and self.size > 1:
            return "helps later picks: it explains nothing until they join it"
        if position == 0:
            return f"explains {total}: on its own it accounts for that much of the target"
        if adds < 0.0005:
            return self._why_kept_without_gain(position, earlier)
        reason = f"adds {percent(adds)}: with {earlier}, it explains {total} of the target"
        return f"{reason}; it works together with {partner}" if partner else reason

    def _why_kept_without_gain(self, position: int, earlier: str) -> str:
        if self.refined_by is not None and self.chose_size:
            return f"helps the learner: by our measure it adds nothing to {earlier}"
        if self.explained[position : self.size].max() > self.explained[position - 1]:
            return f"helps later picks: it adds nothing to {earlier} until they join"
        return f"adds nothing: it is the best left, but as much is explained by {earlier}"

    def _why_dropped(self, column: int) -> str:
        if not self.beats_chance:
            return "no better than chance: nothing shows that it is related to the target"
        if column in self.stands_in_for:
            pick, own = self.stands_in_for[column]
            return f"stand-in for {self.preparation.name(pick)}: {own.sentence()}"
        alone, gain, picks = self._alone[column], self._gains[column], self._picks_listed
        if np.isnan(alone):
            return (
                "not on the short list: others are stronger alone, and it stood out in no "
                "combination"
            )
        if gain >= _NEGLIGIBLE and self.chose_size:
            return f"no clear gain: it seems to add {percent(gain)} to {picks}, which may be luck"
        if gain >= _NEGLIGIBLE:
            return f"beyond the cut: it seems to add {percent(gain)} to {picks}"
        if alone >= _CLEAR:
            return f"redundant: alone it explains {percent(alone)}, but it adds nothing to {picks}"
        return f"not needed: it explains little alone, and adds nothing to {picks}"

    @cached_property
    def _picks_listed(self) -> str:
        return self.preparation.listed(self.selected)

    def step(self, position: int) -> Step:
        winner, name = int(self.order[position]), self.preparation.name
        if position >= len(self.rounds):
            contenders, scores = np.array([winner]), np.zeros(1)
        else:
            contenders, scores = contest(winner, 100 * self._spread(self.rounds[position].merits))
        sentence = f"Pick {position + 1} is {name(winner)} – {self.reason(winner)}."
        if len(contenders) > 1 and winner not in self.preparation.forced:
            rival = name(contenders[1])
            if scores[1] > scores[0] + TOLERANCE:
                sentence += f" {rival} scores higher here, but fits the other picks less well."
            else:
                sentence += f" Next was {rival}."
        return Step(contenders, scores, "Merit", sentence)

    def reaches(self, size: int) -> bool:
        """The round after the last pick must be there too, for what the others would add."""
        return super().reaches(size + 1)

    def resized(self, size: int) -> Selection:
        return Selection.resized(replace(self, chose_size=False), size)
