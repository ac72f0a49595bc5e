"""How many picks Best Features keeps, by itself or with a learner's say."""

import numpy as np
from scipy.special import chdtri

from ...core.progress import stage
from .refining import Referee, Trial
from .search import Search

MOST_PICKS = 30  # besides the forced ones
PATIENCE = 4  # picks that do not help, before the search gives up
LEAST_GAIN = 0.007  # of all that is explained

_LEVEL = 0.05
_MARGIN = 1.5  # the evidence is overstated, as each pair of neighbors is counted from both sides
_N_TRIED = 4  # front runners, by a learner in each round


def _sizes(search: Search) -> range:
    least = max(1, len(search.forced))
    most = min(len(search.forced) + MOST_PICKS, len(search.shortlist.columns))
    return range(least, most + 1)


def _progress(size: int) -> tuple[float, float]:
    """The end is unknown, so each pick takes a share of what is left."""
    return 1 - 0.88 ** (size - 1), 1 - 0.88**size


def _luck(n_columns: int) -> float:
    """The evidence that the luckiest of so many columns of noise seldom reaches."""
    return chdtri(1, _LEVEL / n_columns) / 2


def own_size(search: Search, is_relevant: np.ndarray, n_columns: int) -> int:
    """Keep the picks up to the last that brings enough, together with those just before it.

    Each must add a little. One that is not known to be relevant must also add more than luck would.
    """
    best = 0
    for size in _sizes(search):
        with stage(*_progress(size)):
            search.extend(size)
        if not best or _is_worthwhile(search, best, size, is_relevant, n_columns):
            best = size
        elif size >= best + PATIENCE:
            break
    return best


def _is_worthwhile(
    search: Search, kept: int, size: int, is_relevant: np.ndarray, n_columns: int
) -> bool:
    before, after = search.rounds[kept - 1].explained, search.rounds[size - 1].explained
    n_doubtful = np.count_nonzero(~is_relevant[search.shortlist.columns[search.picks[kept:size]]])
    is_enough = after - before > LEAST_GAIN * after * (size - kept)
    return bool(is_enough and search.evidence(before, after) > n_doubtful * _luck(n_columns))


def explains_beyond_luck(search: Search, size: int, n_columns: int) -> bool:
    """For a signal that shows neither in single columns nor in pairs."""
    if search.shortlist.cases.time is not None:  # any two series that drift explain each other
        return False
    evidence = search.evidence(0, search.rounds[size - 1].explained)
    return bool(evidence > _MARGIN * (size + 1) * _luck(n_columns))


def refine(search: Search, referee: Referee, is_relevant: np.ndarray, n_columns: int) -> int:
    """Let the learner overrule the search where it clearly does better, until picks stop helping.

    Returns the size that it chose.
    """
    columns, kept = search.shortlist.columns, 0
    trials: list[Trial] = []

    def is_ahead(trial: Trial, other: Trial, new: list[int], n_errors: float) -> bool:
        # The short list was drawn on all rows, so its noise looks good in the folds too.
        n_doubtful = np.count_nonzero(~is_relevant[columns[new]])
        return trial.beats(other, max(n_errors, np.sqrt(n_doubtful * _luck(n_columns) / 2)))

    for size in range(1, _sizes(search).stop):
        with stage(*_progress(size)):
            offer, is_forced = search.offer(), size <= len(search.forced)
            places = [search.forced[size - 1]] if is_forced else offer.front_runners(_N_TRIED)
            tried = {place: referee.trial(columns[[*search.picks, place]]) for place in places}
            better = [p for p in places if is_ahead(tried[p], tried[places[0]], [p], n_errors=1)]
            pick = max(better, key=lambda place: tried[place].score, default=places[0])
            search.take(pick, offer)
        trials.append(tried[pick])
        new = search.picks[kept:]
        if is_forced or not kept or is_ahead(trials[-1], trials[kept - 1], new, n_errors=0):
            kept = size
        elif size >= kept + PATIENCE:
            break
    return kept
