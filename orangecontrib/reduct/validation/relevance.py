"""Which columns are related to the target, alone or as half of a pair, beyond chance."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..core.cases import as_cases
from ..core.notes import STATUS, SetAside
from ..core.preparation import Prepared
from ..core.progress import stage
from ..core.record import Preparation
from ..measures.pairs import PRODUCT
from .alone import Alone, Pattern, assess_alone
from .chance import adjusted
from .pairs import WORK, Pairs, find_pairs

DEFAULT_RATE = 0.1
ON_ITS_OWN, TOGETHER = "relevant on its own", "relevant together with"
NO_EVIDENCE, NOT_TESTED = "no evidence", "not tested"
KIND_NAMES = ("interact", "complement")  # what the halves of a PRODUCT and of a SUM do

_PAIR_SHARE = 0.2  # of each column's error rate
_PATTERNS = {
    Pattern.SHIFT: "the target changes with its value",
    Pattern.U_SHAPE: "the target differs between its middle and its extreme values",
    Pattern.WAVE: "the target goes back and forth along its values",
    Pattern.CATEGORIES: "the target differs between its categories",
    Pattern.MISSING: "the target differs where it is missing",
    Pattern.SPREAD: "the target is more scattered at some of its values than at others",
}


class Pair(NamedTuple):
    """Two columns that tell more together than apart."""

    first: int
    second: int
    kind: int  # PRODUCT or SUM
    effect: float
    p_value: float  # adjusted

    @property
    def halves(self) -> tuple[int, int]:
        return self.first, self.second


@dataclass(frozen=True, eq=False)
class Relevance:
    """Arrays have an entry for each column; one that was not tested has a p-value of 1."""

    preparation: Preparation
    rate: float  # of false discoveries
    tested: np.ndarray  # the columns
    n_cases: int  # independent rows, or groups
    alone: Alone
    candidates: Pairs

    def _adjusted(self, p_values: np.ndarray) -> np.ndarray:
        result = np.ones(len(p_values))
        result[self.tested] = adjusted(p_values[self.tested])
        return result

    @cached_property
    def _is_tested(self) -> np.ndarray:
        return np.isin(np.arange(self.preparation.n_columns), self.tested)

    @cached_property
    def _best_pairs(self) -> np.ndarray:
        """Each column's place among the candidates, or -1."""
        places = np.full(len(self.alone.p_values), -1)
        columns, firsts = np.unique(self.candidates.columns, return_index=True)
        places[columns] = firsts
        return places

    @cached_property
    def _p_alone(self) -> np.ndarray:
        return self.alone.p_values / (1 - _PAIR_SHARE if len(self.tested) > 1 else 1)

    @cached_property
    def _p_paired(self) -> np.ndarray:
        return np.append(self.candidates.column_p_values / _PAIR_SHARE, 1)[self._best_pairs]

    @cached_property
    def raw_p_values(self) -> np.ndarray:
        """Corrected for each column's own tests, but not for the number of columns."""
        return np.minimum(np.minimum(self._p_alone, self._p_paired), 1)

    @cached_property
    def p_values(self) -> np.ndarray:
        """The lowest false discovery rate at which each column is relevant."""
        return self._adjusted(self.raw_p_values)

    @cached_property
    def relevant(self) -> np.ndarray:
        return self.p_values <= self.rate

    @cached_property
    def threshold(self) -> float:
        """The raw p-value that a column must reach."""
        return self.rate * max(1, int(self.relevant.sum())) / len(self.tested)

    @cached_property
    def partners(self) -> np.ndarray:
        """For a column that is relevant only in a pair, the other half; otherwise -1."""
        needs_one = self.relevant & (self._p_alone > np.maximum(self.threshold, self._p_paired))
        return np.where(needs_one, np.append(self.candidates.partners, -1)[self._best_pairs], -1)

    @cached_property
    def effects(self) -> np.ndarray:
        """From 0 to 1: the correlation of the target with the pattern behind the verdict."""
        paired = np.append(self.candidates.effects, 0)[self._best_pairs]
        return np.where(self.partners >= 0, paired, self.alone.effects)

    @cached_property
    def pairs(self) -> list[Pair]:
        """The pairs that beat chance, strongest first: at most two for each relevant column."""
        found, raw = self.candidates, self.candidates.column_p_values / _PAIR_SHARE
        # Any two useful columns add up, so a sum counts only if it doubles the evidence.
        adds = (found.kinds == PRODUCT) | (raw < np.minimum(self._p_alone[found.columns], 1) ** 2)
        pairs: dict[tuple[int, int], Pair] = {}
        for place in np.flatnonzero(adds & (raw <= self.threshold)):
            first, second = sorted((int(found.columns[place]), int(found.partners[place])))
            p_value = raw[place] * self.rate / self.threshold
            pair = Pair(first, second, int(found.kinds[place]), found.effects[place], p_value)
            pairs.setdefault((first, second), pair)
        return list(pairs.values())

    def verdict(self, column: int) -> str:
        """A few words."""
        if not self.relevant[column]:
            return NO_EVIDENCE if self._is_tested[column] else NOT_TESTED
        if (partner := self.partners[column]) >= 0:
            return f"{TOGETHER} {self.preparation.name(partner)}"
        return ON_ITS_OWN

    def explanation(self, column: int) -> str:
        """The sentence behind the verdict."""
        p_value = f"adjusted p {p_text(self.p_values[column])}"
        if not self.relevant[column]:
            return f"it could be chance ({p_value}), which does not prove that it is useless"
        figures = f"effect {self.effects[column]:.2f}, {p_value}"
        place = self._best_pairs[column]
        name = "" if place < 0 else self.preparation.name(self.candidates.partners[place])
        if self.partners[column] < 0:
            sentence = f"{_PATTERNS[Pattern(self.alone.patterns[column])]} ({figures})"
            if self._p_paired[column] < self._p_alone[column] ** 2:
                sentence += f", and it is clearer still together with {name}"
            return sentence
        if self.candidates.kinds[place] == PRODUCT:
            return f"its effect on the target depends on {name} ({figures})"
        return f"it shows an effect on the target once {name} is held fixed ({figures})"


def p_text(p_value: float) -> str:
    """'= 0.03' or '< 0.0001'."""
    return "< 0.0001" if p_value < 1e-4 else f"= {p_value:.2g}"


def assess_relevance(table: Prepared, rate: float = DEFAULT_RATE, work: float = WORK) -> Relevance:
    """Test every usable column. `work` bounds the search for pairs."""
    status = table.record.notes[:, STATUS]
    # Recoding by the target would look like evidence. And a column that preparation found to be
    # noise still counts as a test made.
    plain = {column: codes for column, codes in table.plain_codes.items() if not status[column]}
    tested = np.union1d(table.usable, np.flatnonzero(status == SetAside.MANY_CATEGORIES))
    with stage(0, 0.1):
        cases = as_cases(replace(table, plain_codes=plain).unguided)
    with stage(0.1, 0.4):
        alone = assess_alone(cases, table.usable)
    with stage(0.4, 1):
        pairs = find_pairs(cases, table.usable, work)
    n_cases = cases.n_rows if cases.groups is None else len(np.unique(cases.groups))
    return Relevance(table.record, rate, tested, n_cases, alone, pairs)
