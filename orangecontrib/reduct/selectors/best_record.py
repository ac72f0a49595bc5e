"""The record of Best Features, and its sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.parameters import SIZE
from ..core.ties import descending
from .best_search import Round
from .selection import Selection, Step, contest
from .stand_ins import StandIn

_NEGLIGIBLE = 0.005
_CLEAR = 0.05


def percent(share: float) -> str:
    """'23%', or '0.4%' for a small share. A share below 0 is none."""
    share = max(0.0, share)
    return f"{share:.1%}" if 0.0005 <= share < 0.0995 else f"{share:.0%}"


@dataclass(frozen=True, eq=False, kw_only=True)
class BestSelection(Selection):
    """Scores are in % of the target: of its variance, or of the uncertainty about the class."""

    shortlist: np.ndarray  # the rounds name columns by their places in it
    rounds: Sequence[Round]  # one for each of the first picks
    strongest: np.ndarray  # the usable columns, by their evidence alone
    replacements: Sequence[Sequence[StandIn]]  # for each round; later picks are among them
    beats_chance: bool
    why_this_size: str | None  # if the size was not given
    n_sampled: int | None  # the rows that voted, if not all did

    score_name = "Adds (%)"

    @cached_property
    def explained(self) -> np.ndarray:
        """The share of the target that the first pick explains, the first two, and so on."""
        return np.maximum([round_.explained for round_ in self.rounds], 0)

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
    def _stands_in_for(self) -> dict[int, tuple[int, StandIn]]:
        """For each stand-in, the earliest pick that it could replace."""
        return {
            other.column: (pick, other)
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
        return {} if self.why_this_size is None else {SIZE: self.size}

    @property
    def stop(self) -> str:
        return self.why_this_size or super().stop

    def summary(self) -> str:
        if self.beats_chance:
            return super().summary()
        if self.why_this_size is None:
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
        verdict = f"pick {position + 1}"
        if position >= len(self.rounds):
            return f"{verdict}: the short list was used up, and alone it is the strongest left"
        if not self.beats_chance:
            return f"{verdict}: it looks the best left, but does no better than chance"
        adds, total = self.adds[position], percent(self.explained[position])
        earlier, partner = self.preparation.listed(self.order[:position]), self._partner(position)
        if partner and self.rounds[position].partner is not None:
            return f"{verdict}: it tells little without {partner}, but the two work together"
        if position == 0:
            return f"{verdict}: on its own it explains {total} of the target"
        if adds < 0.0005:
            return f"{verdict}: it is the best left, but adds nothing measurable to {earlier}"
        reason = f"{verdict}: it explains {percent(adds)} more than {earlier}, making {total}"
        return f"{reason}; it works together with {partner}" if partner else reason

    def _why_dropped(self, column: int) -> str:
        if not self.beats_chance:
            return "no better than chance: nothing shows that it is related to the target"
        if column in self._stands_in_for:
            pick, own = self._stands_in_for[column]
            loss = f"{percent(own.shortfall)} less" if own.shortfall >= 0.0005 else "as much"
            return (
                f"stand-in for {self.preparation.name(pick)}: the two are alike (correlation "
                f"{own.resemblance:.2f}), and in its place it would explain {loss}"
            )
        alone, gain, picks = self._alone[column], self._gains[column], self._picks_listed
        if np.isnan(alone):
            return (
                "not on the short list: others are stronger alone, and it stood out in no "
                "combination"
            )
        if gain >= _NEGLIGIBLE:
            return f"adds too little: it would explain {percent(gain)} more than {picks}"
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
        sentence = f"{name(winner)} is {self.reason(winner)}."
        if len(contenders) > 1 and winner not in self.preparation.forced:
            sentence += f" Next was {name(contenders[1])}."
        return Step(contenders, scores, "Merit", sentence)

    def reaches(self, size: int) -> bool:
        """The round after the last pick must be there too, for what the others would add."""
        return super().reaches(size + 1)

    def resized(self, size: int) -> Selection:
        return Selection.resized(replace(self, why_this_size=None), size)
