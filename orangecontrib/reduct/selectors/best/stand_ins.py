"""The columns that could take a pick's place."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.progress import checkpoint
from ...core.ties import descending
from ...measures.voting import NOTHING, Vote
from .search import Round, sharpness_for
from .shortlist import Shortlist

LEAST_RESEMBLANCE = 0.6  # a correlation
LEAST_SHARE = 0.75  # of what the pick adds

_NEGLIGIBLE, _MOST_SHORTFALL = 0.005, 0.1  # shares of the target
_MOST_TRIED = 8


def percent(share: float) -> str:
    """'23%', or '0.4%' for a small share. A share below 0 is none."""
    share = max(0.0, share)
    return f"{share:.1%}" if 0.0005 <= share < 0.0995 else f"{share:.0%}"


class StandIn(NamedTuple):
    column: int
    shortfall: float  # how much less of the target it would explain; below 0 if more
    resemblance: float

    def sentence(self) -> str:
        loss = "as much" if self.shortfall < 0.0005 else f"{percent(self.shortfall)} less"
        return (
            f"the two are alike (correlation {self.resemblance:.2f}), and in its place it would "
            f"explain {loss}"
        )


def find_stand_ins(
    pool: Shortlist, listed: np.ndarray, rounds: Sequence[Round]
) -> list[list[StandIn]]:
    """For each pick, best first: the columns like it that add nearly as much to the earlier picks.

    The rounds name columns by their places in `listed`.
    """
    vote, places, found = Vote(pool.points, pool.cases), pool.places(listed), []
    for position, round_ in enumerate(rounds):
        checkpoint(position / len(rounds))
        others = [places[earlier.pick] for earlier in rounds[:position]]
        if round_.partner is not None:
            others.append(places[round_.partner])
        found.append(_stand_ins(pool, vote, places[round_.pick], others))
    return found


def _stand_ins(pool: Shortlist, vote: Vote, pick: int, others: list[int]) -> list[StandIn]:
    resemblance = pool.resemblance(pick)
    resemblance[[pick, *others]] = 0
    alike = np.flatnonzero(resemblance >= LEAST_RESEMBLANCE)
    if not len(alike):
        return []
    alike = alike[descending(resemblance[alike])[:_MOST_TRIED]]
    explained = vote.explained(others, [NOTHING, pick, *alike], sharpness_for(len(others)))
    gain, shortfalls = explained[1] - explained[0], explained[1] - explained[2:]
    most = np.clip((1 - LEAST_SHARE) * gain, _NEGLIGIBLE, _MOST_SHORTFALL)
    return [
        StandIn(int(pool.columns[alike[i]]), float(shortfalls[i]), float(resemblance[alike[i]]))
        for i in descending(-shortfalls)
        if shortfalls[i] <= most
    ]
