"""What the rough-set methods do when one class holds nearly all rows.

Their measures then turn on where a few rare rows happen to lie, and noise often wins a pick. So the
method first searches only the columns that beat chance on their own, and goes on from those picks.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..core.cases import as_cases
from ..core.preparation import Candidates
from ..core.ties import TOLERANCE
from ..validation.alone import assess_alone
from ..validation.chance import adjusted
from .forward import ForwardSelection
from .gains import GainSelection

LOPSIDED = 0.85  # the share of the commonest class
_FALSE_DISCOVERY_RATES = (0.001, 0.1)  # the clear columns go before the likely ones


class Favourites:
    """The columns that go first. There are none unless the classes are lopsided."""

    def __init__(self, table: Candidates) -> None:
        self._table = table
        self._rounds: list[np.ndarray] = []
        weights = table.columns.class_weights
        if weights.max() / weights.sum() >= LOPSIDED - TOLERANCE:
            p_values = assess_alone(as_cases(table.columns), table.usable).p_values
            rates = adjusted(p_values[table.usable])
            self._rounds = [table.usable[rates <= rate] for rate in _FALSE_DISCOVERY_RATES]

    def first(self, search: Callable[[Candidates], np.ndarray]) -> Candidates:
        """The table, with the picks that `search` makes among the favourites forced."""
        table, n_searched = self._table, 0
        for favourites in self._rounds:
            if n_searched < len(favourites) < len(table.usable):
                usable = np.union1d(favourites, np.array(table.forced, int))
                picks = search(replace(table, usable=usable))
                table, n_searched = replace(table, forced=tuple(picks.tolist())), len(favourites)
        return table


@dataclass(frozen=True, eq=False, kw_only=True)
class FavouringSelection(ForwardSelection):
    n_first: int  # the picks that were forced, or made among the favourites

    def _why_kept(self, column: int, position: int) -> str:
        if position >= self.n_first:
            return super()._why_kept(column, position)
        return (
            "beats chance alone: the target is nearly always the same, so the features that most "
            "clearly beat chance on their own go first, and it is the best of those left "
            f"({self._score(column)})"
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class ReductSelection(FavouringSelection, GainSelection):
    """The record of a rough-set search that goes on while a candidate gains anything."""
