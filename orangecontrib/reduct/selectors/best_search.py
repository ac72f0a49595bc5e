"""Best Features' forward search over its short list. Columns are named by their places in it."""

from typing import NamedTuple

import numpy as np

from ..core.progress import stage
from ..core.ties import first_best
from ..measures.separation import Separation
from ..measures.voting import NOTHING, Vote
from .shortlist import Shortlist

P = dict(own=0.3, mom=0.7, sep=1.5, few=60, h=0.6, grow=0.25, adapt=0, lo=0.25, hi=4)  # noqa: C408
MOST_OWN_PICKS = 30
_PATIENCE = 4
_LEAST_GAIN = 0.004
_NEAR_COPY = 0.99  # a correlation


class Round(NamedTuple):
    """One pick. Arrays have an entry for each column, which is NaN for an earlier pick."""

    pick: int
    partner: int | None  # if it was picked for what the two explain together
    merits: np.ndarray  # what decided
    gains: np.ndarray  # the share of the target that each column would add
    explained: float  # by the picks so far, with this one
    sharpness: float


class Search:
    """Makes one pick at a time; no pick depends on how many are to follow."""

    def __init__(
        self, shortlist: Shortlist, pairs: list[tuple[int, int]], forced: tuple[int, ...]
    ) -> None:
        cases = shortlist.cases
        self.shortlist, self.vote = shortlist, Vote(shortlist.points, cases)
        self.rounds: list[Round] = []
        self.n_cases = cases.n_rows if cases.groups is None else len(np.unique(cases.groups))
        self._pairs = [shortlist.places(pair) for pair in pairs]
        self._forced = shortlist.places(forced)
        self._separation = Separation(shortlist.lines, cases)
        self._is_copy = np.zeros(len(shortlist.columns), bool)
        self._best = 1 / P["h"]

    @property
    def picks(self) -> list[int]:
        return [round_.pick for round_ in self.rounds]

    def extend(self, count: int) -> None:
        """Go on until there are this many picks, or no column is left."""
        start, count = len(self.rounds), min(count, len(self.shortlist.columns))
        for position in range(start, count):
            with stage(
                (position - start) / (count - start), (position + 1 - start) / (count - start)
            ):
                self._advance()

    def own_size(self) -> int:
        """The size at which the picks explain the most, after a charge for each."""
        charge = max(_LEAST_GAIN, 1 / (self.n_cases * self.vote.uncertainty))
        size, best = max(1, len(self._forced)), -np.inf
        for count in range(size, min(size + MOST_OWN_PICKS, len(self.shortlist.columns) + 1)):
            with stage(1 - 0.85 ** (count - 1), 1 - 0.85**count):
                self.extend(count)
            if (worth := self.rounds[count - 1].explained - charge * count) > best:
                size, best = count, worth
            elif count >= size + _PATIENCE:
                break
        return size

    def beats_chance(self, n_columns: int) -> bool:
        """Whether the picks explain far more than the luckiest of so many columns would."""
        size = self.own_size()
        evidence = self.n_cases * self.vote.uncertainty * self.rounds[size - 1].explained
        return bool(evidence > 2 * (size * np.log(n_columns) + 5))

    def _advance(self) -> None:
        picks, count = self.picks, len(self.shortlist.columns)
        sharpness = 1 / (P["h"] * (len(picks) + 1) ** P["grow"])
        sharpness = sharpness ** (1 - P["adapt"]) * self._best ** P["adapt"]
        left = np.setdiff1d(np.arange(count), picks)
        explained = self.vote.explained(picks, [NOTHING, *left], sharpness)
        gains = np.full(count, np.nan)
        gains[left] = explained[1:] - explained[0]
        merits, partners = gains.copy(), {}
        for first, second in self._pairs:
            if first not in picks and second not in picks:
                together = self.vote.explained([*picks, first], [second], sharpness)[0]
                if (half := (together - explained[0]) / 2) > max(merits[first], merits[second]):
                    first, second = sorted((first, second), key=lambda place: -gains[place])
                    merits[first], partners[first] = half, second
        merits = self._steadied(merits, gains)
        if len(picks) < len(self._forced):
            pick = self._forced[len(picks)]
        else:
            is_fresh = ~self._is_copy[left]
            choices = left[is_fresh] if is_fresh.any() else left
            pick = int(choices[first_best(merits[choices])])
        self._separation.add(pick)
        self._is_copy |= self.shortlist.resemblance(pick) >= _NEAR_COPY
        best = self._explained_at_best([*picks, pick])
        self.rounds.append(Round(pick, partners.get(pick), merits, gains, best, sharpness))

    def _steadied(self, merits: np.ndarray, gains: np.ndarray) -> np.ndarray:
        history = np.array([*(round_.gains for round_ in self.rounds), gains])
        steady = P["own"] * history[0] + P["mom"] * history.mean(axis=0)
        steady += P["sep"] * self._separation.gains() / self.vote.uncertainty
        weight = min(1, P["few"] / self.n_cases)
        return (merits + weight * steady) / (1 + weight * (P["own"] + P["mom"] + P["sep"]))

    def _explained_at_best(self, picks: list[int]) -> float:
        tried = np.clip(self._best * np.array([0.7, 1, 1 / 0.7]), P["lo"], P["hi"])
        explained = [self.vote.explained(picks, [NOTHING], sharpness)[0] for sharpness in tried]
        self._best = tried[np.argmax(explained)]
        return max(explained)
