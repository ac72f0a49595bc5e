"""The columns that could take a pick's place."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.progress import checkpoint
from ..core.ties import descending
from ..measures.voting import NOTHING, Vote
from .best_search import Round
from .shortlist import Shortlist

LEAST_RESEMBLANCE = 0.6  # a correlation
LEAST_SHARE = 0.75  # of what the pick adds

_NEGLIGIBLE = 0.005
_MOST_TRIED = 8


class StandIn(NamedTuple):
    column: int
    shortfall: float  # how much less of the target it would explain; below 0 if more
    resemblance: float


def find_stand_ins(
    pool: Shortlist, listed: np.ndarray, rounds: Sequence[Round]
) -> list[list[StandIn]]:
    """For each pick, best first: the columns like it that add nearly as much to the earlier picks.

    The rounds name columns by their places in `listed`.
    """
    vote, places, found = Vote(pool.points, pool.cases), pool.places(listed), []
    for position, round_ in enumerate(rounds):
        checkpoint(position / len(rounds))
        pick, others = places[round_.pick], [places[r.pick] for r in rounds[:position]]
        if round_.partner is not None:
            others.append(places[round_.partner])
        resemblance = pool.resemblance(pick)
        resemblance[[pick, *others]] = 0
        alike = np.flatnonzero(resemblance >= LEAST_RESEMBLANCE)
        alike = alike[descending(resemblance[alike])[:_MOST_TRIED]]
        found.append([])
        if len(alike):
            without, own, *rivals = vote.explained(
                others, [NOTHING, pick, *alike], round_.sharpness
            )
            shortfalls = own - np.array(rivals)
            most = max(_NEGLIGIBLE, (1 - LEAST_SHARE) * (own - without))
            found[-1] = [
                StandIn(int(pool.columns[alike[i]]), shortfalls[i], resemblance[alike[i]])
                for i in descending(-shortfalls)
                if shortfalls[i] <= most
            ]
    return found
