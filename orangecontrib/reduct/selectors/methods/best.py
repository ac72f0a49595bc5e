"""Best Features: the few columns with which similar rows have the same target."""

from dataclasses import dataclass

import numpy as np

from ...core.cases import as_cases
from ...core.parameters import AUTO, SIZE, Allowed
from ...core.preparation import Prepared
from ...core.progress import stage
from ...validation.pairs import spread_rows
from ..base import Selector
from ..best_record import BestSelection
from ..best_search import Search
from ..screening import screen
from ..shortlist import draw_pool, draw_shortlist
from ..stand_ins import find_stand_ins

MOST_ROWS = 2000  # that vote


@dataclass(repr=False, eq=False)
class BestFeatures(Selector):
    """Pick the few features that together predict the target best, and choose how many.

    `Selector` describes the parameters and attributes that all selectors share.

    Parameters
    ----------
    n_features_to_select : int or "auto", default="auto"
        The first picks are the same whatever the number.

    Attributes
    ----------
    scores_ : ndarray
        The share of the target, in %, that a pick adds to the earlier picks, or that a dropped
        column would add to them all.
    stand_ins_ : dict
        For each pick, the dropped columns that would do nearly as well, best first.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> BestFeatures(3).fit(*load_wine(return_X_y=True)).selected_
    array([ 6,  9, 12])
    """

    title = "Best Features"
    allowed = {SIZE: Allowed(1, words=(AUTO,), whole=True)}

    n_features_to_select: int | str = AUTO

    @property
    def stand_ins_(self) -> dict[int, list[int]]:
        selection = self.selection_
        assert isinstance(selection, BestSelection)
        return {
            pick: [other.column for other in selection.stand_ins(pick)]
            for pick in self.selected_.tolist()
        }

    def _select(self, table: Prepared, reach: int) -> BestSelection:
        with stage(0, 0.25):
            cases = as_cases(table.columns)
            screening = screen(cases, table.usable)
        with stage(0.25, 0.3):
            voters = cases.take_rows(spread_rows(cases, MOST_ROWS))
            named = np.union1d(screening.paired, np.array(table.forced, int))
            named = np.union1d(named, np.array(screening.pair_starts, int))
            pool = draw_pool(voters, screening.strongest, named)
            shortlist = draw_shortlist(pool, screening.strongest, named, table.forced)
        search = Search(shortlist, screening.pair_starts, table.forced)
        with stage(0.3, 0.7):
            beats_chance = screening.beats_chance or search.beats_chance(len(table.usable))
            size, why = self._size(search, beats_chance)
        size = min(max(size, len(table.forced)), len(table.usable))
        count = max(size, reach) + 1  # the last round tells what the others would add
        with stage(0.7, 0.9):
            search.extend(count)
        if not (beats_chance or table.forced):
            self._require(screening.effects)
        with stage(0.9, 1):
            replacements = find_stand_ins(pool, shortlist.columns, search.rounds)
        picks = shortlist.columns[search.picks]
        rest = screening.strongest[~np.isin(screening.strongest, picks)]
        return BestSelection(
            preparation=table.record,
            order=np.concatenate([picks, rest[: max(0, count - len(picks))]]),
            size=size,
            shortlist=shortlist.columns,
            rounds=search.rounds,
            strongest=screening.strongest,
            replacements=replacements,
            beats_chance=beats_chance,
            why_this_size=why,
            n_sampled=voters.n_rows if voters.n_rows < cases.n_rows else None,
        )

    def _size(self, search: Search, beats_chance: bool) -> tuple[int, str | None]:
        """The number to keep and, unless it was given, why."""
        if not isinstance(self.n_features_to_select, str):
            return self.n_features_to_select, None
        if not beats_chance:
            return 1, "nothing predicts the target"
        size = search.own_size()
        if size == len(search.shortlist.columns):
            return size, "no feature was left"
        return size, "more features would add too little"
