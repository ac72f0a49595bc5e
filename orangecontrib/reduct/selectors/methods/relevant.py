"""Relevant Features: keep whatever beats chance."""

from dataclasses import dataclass

import numpy as np

from ...core.parameters import Allowed, Limits
from ...core.preparation import Prepared
from ...core.wording import counted
from ...validation.pairs import WORK
from ...validation.relevance import DEFAULT_RATE, Relevance, assess_relevance
from ..base import Selector
from ..selection import N_CONTENDERS, Selection, Step

_PAIR_WORK = 4 * WORK
_FEW_CASES = 30
_SAFE_CHANCE = 0.01


def _evidence(relevance: Relevance) -> np.ndarray:
    return np.log10(1 / relevance.raw_p_values)


@dataclass(frozen=True, eq=False, kw_only=True)
class RelevantSelection(Selection):
    relevance: Relevance

    score_name = "Evidence"

    @property
    def scores(self) -> np.ndarray:
        return _evidence(self.relevance)

    @property
    def parts(self) -> dict[str, np.ndarray]:
        return {"Effect": self.relevance.effects, "Adjusted p": self.relevance.p_values}

    @property
    def stop(self) -> str:
        return "no other feature beats chance"

    def _why_kept(self, column: int, position: int) -> str:
        return self._why_dropped(column)

    def _why_dropped(self, column: int) -> str:
        return f"{self.relevance.verdict(column)}: {self.relevance.explanation(column)}"

    def reason(self, column: int) -> str:
        if column in self.preparation.forced:
            return f"always kept, {self._why_dropped(column)}"
        return super().reason(column)

    def step(self, position: int) -> Step:
        contenders = self.order[position : position + N_CONTENDERS]
        winner = int(contenders[0])
        sentence = f"{self.preparation.name(winner)}: {self.reason(winner)}."
        return Step(contenders, self.scores[contenders], self.score_name, sentence)

    def summary(self) -> str:
        total = self.total
        n_relevant = int(self.relevance.relevant.sum())
        rate = f"a false discovery rate of {100 * self.relevance.rate:.3g}%"
        if n_relevant and self.n_offered:  # an earlier step chose by the target, so no rate holds
            text = f"{n_relevant:,} of {total} kept"
        elif n_relevant:
            verb = "is" if n_relevant == 1 else "are"
            text = f"{n_relevant:,} of {total} {verb} relevant; at {rate}, "
            text += _may_be_false(self.relevance)
        else:
            text = f"0 of {total} relevant: none beats chance at {rate}"
            if self.relevance.n_cases < _FEW_CASES:
                cases = counted(self.relevance.n_cases, "independent case")
                text += f". With only {cases}, even a strong one may not"
        if n_forced := self.size - n_relevant:
            text += f". {counted(n_forced, 'other is', 'others are')} kept because you asked"
        return f"{text}."

    def remarks(self) -> list[str]:
        remarks = super().remarks()
        if self.relevance.n_cases < self.preparation.n_rows:
            cases = counted(self.relevance.n_cases, "independent case")
            remarks.append(f"The evidence is that of {cases}.")
        return [*remarks, self.relevance.candidates.searched.sentence()]


def relevance_of(selection: Selection) -> Relevance:
    assert isinstance(selection, RelevantSelection)
    return selection.relevance


def _may_be_false(relevance: Relevance) -> str:
    kept = relevance.p_values[relevance.relevant]
    if kept.max() * len(kept) < _SAFE_CHANCE:  # Bonferroni's bound on even one being false
        return "none is likely to be false"
    if (expected := relevance.rate * len(kept)) < 1:
        return "fewer than 1 is expected to be false"
    return f"up to about {expected:,.0f} may be false"


@dataclass(repr=False, eq=False)
class RelevantFeatures(Selector):
    """Keep every feature that is related to the target, alone or as half of a pair.

    Redundant features are kept too. If nothing beats chance, the selection is empty.
    `Selector` describes the parameters and attributes that all selectors share.

    Parameters
    ----------
    false_discovery_rate : float, default=0.1
        The share of the kept features that may, on average, be there by chance.

    Attributes
    ----------
    p_values_ : ndarray
        One per column, adjusted: the lowest false discovery rate at which it would be kept.
    pairs_ : ndarray of shape (n_pairs, 2)
        Columns that tell more together than apart, the strongest pair first.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).normal(size=(300, 50))
    >>> selector = RelevantFeatures().fit(X, X[:, 3] * X[:, 7] > 0)
    >>> selector.pairs_
    array([[3, 7]])
    """

    title = "Relevant Features"
    citation = "a method of Orange3-Reduct"
    bins_numbers = False
    tests_against_chance = True
    limits = Limits(skips_zeros=True)
    allowed = {"false_discovery_rate": Allowed(0.0001, 0.5)}

    false_discovery_rate: float = DEFAULT_RATE

    def _select(self, table: Prepared, reach: int) -> RelevantSelection:
        relevance = assess_relevance(table, self.false_discovery_rate, _PAIR_WORK)
        # Rounded, so that the halves of a pair tie. Evidence has a ceiling, where effects decide.
        keys = np.round([relevance.effects, _evidence(relevance)], 6)
        ranking = np.lexsort(-keys)
        found = ranking[relevance.relevant[ranking] & ~np.isin(ranking, table.forced)]
        order = np.concatenate([np.array(table.forced, int), found])
        return RelevantSelection(
            preparation=table.record, order=order, size=len(order), relevance=relevance
        )

    @property
    def p_values_(self) -> np.ndarray:
        return relevance_of(self.selection_).p_values

    @property
    def pairs_(self) -> np.ndarray:
        return np.array([pair.halves for pair in relevance_of(self.selection_).pairs], int).reshape(
            -1, 2
        )
