"""Best Features' forward search over its short list. Columns are named by their places in it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...core.columns import Columns
from ...core.progress import checkpoint, stage
from ...core.ties import descending, first_best
from ...measures.linear import linear_rule
from ...measures.voting import NOTHING, Vote
from .shortlist import Shortlist

FEW_CASES = 60  # the steadying terms fade beyond this many
_FIRST_ROUND, _ALL_ROUNDS, _LINEAR = 0.3, 0.7, 1.0  # their weights
_FIRST_SHARPNESS, _BLUNTING = 1 / 0.6, 0.25  # neighborhoods widen as picks are added
_SHARPNESSES = 2.0 ** np.arange(-3, 2.5, 0.5)  # of which the best measures a set of picks
_N_RESCORED = 6  # front runners, which also get the sharpness that suits the earlier picks
_N_OPENING = 10  # the picks that may be reordered
_SURPRISE, _CLEAR_LEAD = 0.03, 0.005  # shares of the target
_NEAR_COPY = 0.99  # a correlation


class Round(NamedTuple):
    """One pick. Arrays have an entry for each column, which is NaN for an earlier pick."""

    pick: int
    partner: int | None  # if it was picked for what the two explain together
    merits: np.ndarray  # what decided
    gains: np.ndarray  # the share of the target that each column would add
    explained: float  # by the picks so far, with this one
    is_copy: bool  # nearly, of an earlier pick; such columns come last


class Offer(NamedTuple):
    """A round before its pick is made."""

    merits: np.ndarray
    gains: np.ndarray
    linear_gains: np.ndarray
    partners: dict[int, int]
    choices: np.ndarray  # the columns that may be picked

    @property
    def best(self) -> int:
        return int(self.choices[first_best(self.merits[self.choices])])

    def front_runners(self, count: int) -> list[int]:
        """The best by merit, and after them half as many by the linear rule."""
        by_merit = self.choices[descending(self.merits[self.choices])[:count]]
        by_rule = self.choices[descending(self.linear_gains[self.choices])[: count // 2]]
        return list(dict.fromkeys([self.best, *by_merit.tolist(), *by_rule.tolist()]))


def sharpness_for(n_picks: int) -> float:
    """At which the candidates to join so many picks are compared."""
    return _FIRST_SHARPNESS / (n_picks + 1) ** _BLUNTING


def count_cases(cases: Columns) -> float:
    """How many independent rows of equal weight these are worth.

    A group is one case if its rows share their target, and more as the target varies inside it.
    """
    shares = cases.row_weights / cases.row_weights.sum()
    n_rows = 1 / (shares @ shares)
    if cases.groups is None:
        return n_rows
    cells = sparse.csr_array((shares, (cases.groups, cases.labels)))  # groups x classes
    by_group, by_class = cells.sum(axis=1), cells.sum(axis=0)
    purity = cells.power(2).sum(axis=1) @ (1 / np.where(by_group > 0, by_group, 1))
    between = (purity - by_class @ by_class) / (1 - by_class @ by_class)
    return min(n_rows, 1 / (by_group @ by_group) / max(between, 1e-9))


class Search:
    """Makes one pick at a time; no pick depends on how many are to follow."""

    def __init__(
        self, shortlist: Shortlist, pairs: Sequence[tuple[int, int]], forced: tuple[int, ...]
    ) -> None:
        cases = shortlist.cases
        self.shortlist, self.forced = shortlist, shortlist.places(forced)
        self.rounds: list[Round] = []
        self.plan = self.forced  # the first picks, where they are already decided
        self.n_cases = count_cases(cases)
        self._vote, self._rule = Vote(shortlist.points, cases), linear_rule(shortlist.lines, cases)
        self._pairs = [shortlist.places(pair) for pair in pairs]
        self._is_copy = np.zeros(len(shortlist.columns), bool)
        self._by_vote = self._by_rule = 0.0  # what each explains with the picks so far
        self._best_sharpness = int(np.searchsorted(_SHARPNESSES, _FIRST_SHARPNESS))
        self._measured: dict[tuple[int, int], float] = {}  # this round, by column and sharpness
        self._doubt = min(1, FEW_CASES / self.n_cases)
        self._vote_gains: list[np.ndarray] = []

    @property
    def picks(self) -> list[int]:
        return [round_.pick for round_ in self.rounds]

    def extend(self, count: int) -> None:
        """Go on until there are this many picks, or no column is left."""
        n_steps = min(count, len(self.shortlist.columns)) - len(self.rounds)
        for step in range(n_steps):
            with stage(step / n_steps, (step + 1) / n_steps):
                offer, position = self.offer(), len(self.rounds)
                self.take(self.plan[position] if position < len(self.plan) else offer.best, offer)

    def reconsidered(self) -> list[int]:
        """The picks, reordered from the last one back: an early pick may have become needless."""
        left = [round_.pick for round_ in self.rounds if not round_.is_copy]
        dropped, n_forced = self.picks[len(left) :][::-1], len(self.forced)
        while len(left) > n_forced + 1:
            checkpoint(len(dropped) / len(self.rounds))
            sharpness, free = sharpness_for(len(left) - 2), left[n_forced:]
            without = np.array(
                [
                    self._vote.explained([p for p in left if p != pick], [NOTHING], sharpness)[0]
                    for pick in free
                ]
            )
            without -= self._doubt * _ALL_ROUNDS * self._vote_gains[0][free]
            without[-1] += _CLEAR_LEAD
            dropped.append(left.pop(n_forced + first_best(without)))
        return left + dropped[::-1]

    def evidence(self, before: float, after: float) -> float:
        """The log of the likelihood ratio, for a rise in the share of the target explained."""
        if self.shortlist.cases.target is None:
            return self.n_cases * self._vote.uncertainty * (after - before)
        return self.n_cases / 2 * np.log(max(1 - before, 1e-3) / max(1 - after, 1e-3))

    def offer(self) -> Offer:
        """Score the columns left. `take` must follow."""
        picks, count = self.picks, len(self.shortlist.columns)
        left, sharpness = np.delete(np.arange(count), picks), sharpness_for(len(picks))
        explained = self._vote.explained(picks, [NOTHING, *left], sharpness)
        gains, linear_gains = np.full(count, np.nan), self._rule.gains()
        gains[left] = explained[1:] - explained[0]
        self._vote_gains.append(gains.copy())
        if self._by_rule > max(0.0, self._by_vote):  # the target seems to follow trends
            gains = (gains + linear_gains) / 2
        merits, partners = gains.copy(), {}
        for pair in self._pairs:
            first, second = sorted(pair, key=lambda place: -gains[place])
            if first not in picks and second not in picks:
                together = self._vote.explained([*picks, first], [second], sharpness)[0]
                if (half := (together - explained[0]) / 2) > merits[first]:
                    merits[first], partners[first] = half, second
        copies = left[self._is_copy[left]]
        choices = left[~self._is_copy[left]] if len(copies) < len(left) else left
        steady = self._steadying(linear_gains)
        leaders = choices[descending((merits + steady)[choices])[:_N_RESCORED]]
        at_best = self._rescored(picks, leaders)
        merits[leaders] += np.maximum(at_best - explained[0] - self._vote_gains[-1][leaders], 0)
        merits = (merits + steady) / (1 + self._doubt * (_FIRST_ROUND + _ALL_ROUNDS + _LINEAR))
        merits[copies] = gains[copies] = 0  # a copy only gives its original more weight
        return Offer(merits, gains, linear_gains, partners, choices)

    def _rescored(self, picks: list[int], leaders: np.ndarray) -> np.ndarray:
        """What the picks explain with each leader, at the best of the nearest sharpnesses."""
        nearest = range(max(0, self._best_sharpness - 1), self._best_sharpness + 2)
        self._measured, best = {}, np.full(len(leaders), -np.inf)
        for index in nearest[: len(_SHARPNESSES) - nearest.start]:
            explained = self._vote.explained(picks, leaders, _SHARPNESSES[index])
            self._measured |= {(c, index): e for c, e in zip(leaders, explained, strict=True)}
            best = np.maximum(best, explained)
        return best

    def _steadying(self, linear_gains: np.ndarray) -> np.ndarray:
        """With few cases one round's winner is largely luck, so other evidence joins in."""
        return self._doubt * (
            _FIRST_ROUND * self._vote_gains[0]
            + _ALL_ROUNDS * np.mean(self._vote_gains, axis=0)
            + _LINEAR * linear_gains
        )

    def take(self, pick: int, offer: Offer) -> None:
        is_copy = bool(self._is_copy[pick]) and pick not in self.forced
        self._rule.add(pick)
        self._is_copy |= self.shortlist.resemblance(pick) >= _NEAR_COPY
        # The rule is scored on the rows that it was fitted to, so it pays for each estimate.
        optimism = self._rule.n_estimates / (self.n_cases * self._vote.uncertainty)
        self._by_rule += offer.linear_gains[pick] - optimism
        self._by_vote = self._vote_at_best([*self.picks, pick])
        explained = self.rounds[-1].explained if is_copy else max(self._by_vote, self._by_rule, 0.0)
        self.rounds.append(
            Round(pick, offer.partners.get(pick), offer.merits, offer.gains, explained, is_copy)
        )

    def _vote_at_best(self, picks: list[int]) -> float:
        """At the best sharpness, or merely narrowing the neighborhoods would count as a gain."""

        def explained(index: int) -> float:
            if not 0 <= index < len(_SHARPNESSES):
                return -np.inf
            if (picks[-1], index) in self._measured:
                return self._measured[picks[-1], index]
            return self._vote.explained(picks, [NOTHING], _SHARPNESSES[index])[0]

        start = self._best_sharpness
        best = explained(start)
        for direction in (-1, 1):
            while (tried := explained(self._best_sharpness + direction)) > best:
                best, self._best_sharpness = tried, self._best_sharpness + direction
            if self._best_sharpness != start:
                break
        return best


def open_search(
    shortlist: Shortlist, pairs: Sequence[tuple[int, int]], forced: tuple[int, ...]
) -> Search:
    """A search that has made its first picks.

    If one adds clearly more than an earlier one did, they work together, and are put in order anew.
    """
    search = Search(shortlist, pairs, forced)
    with stage(0, 0.7):
        search.extend(len(forced) + _N_OPENING)
    adds = np.diff([0, *(round_.explained for round_ in search.rounds)])[len(forced) :]
    if not np.any(adds - np.minimum.accumulate(adds) > _SURPRISE):
        return search
    with stage(0.7, 1):
        plan = search.reconsidered()
    if plan != search.picks:
        search = Search(shortlist, pairs, forced)
        search.plan = plan
    return search
