"""Best Features: the few columns with which similar rows have the same target."""

from copy import copy
from dataclasses import dataclass

import numpy as np

from ...core.cases import as_cases
from ...core.columns import Columns
from ...core.dataset import Dataset
from ...core.parameters import AUTO, SIZE, Allowed, Limits
from ...core.preparation import Prepared
from ...core.progress import stage
from ..base import Selector
from ..best.record import BestSelection
from ..best.refining import Learner, Referee, check_learner
from ..best.screening import Screening, screen
from ..best.search import Search, open_search
from ..best.shortlist import Shortlist, draw_pool, draw_shortlist, draw_voters
from ..best.size import explains_beyond_luck, own_size, refine
from ..best.stand_ins import find_stand_ins
from ..selection import Selection


@dataclass(repr=False, eq=False)
class BestFeatures(Selector):
    """Pick the few features that together predict the target best, and choose how many.

    `Selector` describes the parameters and attributes that all selectors share.

    Parameters
    ----------
    n_features_to_select : int or "auto", default="auto"
        The first picks are the same whatever the number.
    learner : scikit-learn estimator or function, default=None
        Refines the picks and their number, by cross-validation inside the rows given. A function
        takes the training rows (with `X`, `y`, `weights` and `categorical`; classes are 0, 1, ...)
        and the test rows' features, and returns predictions or the classes' probabilities.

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
    citation = "a method of Orange3-Reduct"
    bins_numbers = False
    tests_against_chance = True
    limits = Limits(skips_zeros=True)
    allowed = {SIZE: Allowed(1, words=(AUTO,), whole=True)}

    n_features_to_select: int | str = AUTO
    learner: Learner | None = None

    @property
    def stand_ins_(self) -> dict[int, list[int]]:
        selection = self.selection_
        assert isinstance(selection, BestSelection)
        return {
            pick: [other.column for other in selection.stand_ins(pick)]
            for pick in self.selected_.tolist()
        }

    def select(self, dataset: Dataset, reach: int = 0) -> Selection:
        if self.learner is None:
            return super().select(dataset, reach)
        check_learner(self.learner, dataset.numeric_target)
        run = copy(self)
        run._dataset = dataset  # the learner is tried on the values as the user has them
        return Selector.select(run, dataset, reach)

    def _select(self, table: Prepared, reach: int) -> BestSelection:
        n_usable, referee = len(table.usable), None
        with stage(0, 0.25):
            cases = as_cases(table.columns)
            screening = screen(cases, table.usable)
        with stage(0.25, 0.3):
            pool, shortlist = _narrow_down(cases, screening, table.forced)
        with stage(0.3, 0.5):
            search = open_search(shortlist, screening.pair_starts, table.forced)
        is_auto, beats_chance, size = self.n_features_to_select == AUTO, screening.beats_chance, 0
        with stage(0.5, 0.75):
            if not beats_chance or (is_auto and self.learner is None):
                size = own_size(search, screening.is_relevant, n_usable)
                beats_chance = beats_chance or explains_beyond_luck(search, size, n_usable)
            if beats_chance and self.learner is not None:
                referee = Referee(self.learner, self._dataset, table.columns, cases)
                search = Search(shortlist, screening.pair_starts, table.forced)
                size = refine(search, referee, screening.is_relevant, n_usable)
        if not beats_chance:
            size = 1
            self._require(len(table.forced) + screening.effects)
        size = size if is_auto else int(self.n_features_to_select)
        size = min(max(size, len(table.forced)), n_usable)
        count = max(size, reach) + 1  # the last round tells what the others would add
        with stage(0.75, 0.9):
            search.extend(count)
        with stage(0.9, 1):
            replacements = find_stand_ins(pool, shortlist.columns, search.rounds)
        picks = shortlist.columns[search.picks]
        rest = screening.strongest[~np.isin(screening.strongest, picks)]
        return BestSelection(
            preparation=table.record,
            order=np.concatenate([picks, rest])[: max(count, len(picks))],
            size=size,
            shortlist=shortlist.columns,
            rounds=search.rounds,
            strongest=screening.strongest,
            replacements=replacements,
            beats_chance=beats_chance,
            chose_size=is_auto,
            n_sampled=pool.cases.n_rows if pool.cases.n_rows < cases.n_rows else None,
            refined_by=None if referee is None else referee.metric.name,
        )


def _narrow_down(
    cases: Columns, screening: Screening, forced: tuple[int, ...]
) -> tuple[Shortlist, Shortlist]:
    """The columns among which stand-ins are sought, and the fewer from which picks are made."""
    strongest = screening.strongest
    if cases.time is not None and screening.is_relevant.any():
        strongest = strongest[screening.is_relevant[strongest]]  # any drift fits another in part
    named = np.union1d(screening.paired, np.array(forced, int))
    pool = draw_pool(draw_voters(cases), strongest, named)
    return pool, draw_shortlist(pool, strongest, named, forced)
