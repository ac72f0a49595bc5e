from dataclasses import dataclass

import numpy as np
import pytest

from orangecontrib.reduct.selectors.forward import ForwardSelection, search_forward


@dataclass
class Forced:
    """All of the preparation that ties depend on."""

    forced: tuple[int, ...] = ()


def search(rounds, size, forced=()):
    def rate(chosen, candidates):
        return np.array(rounds[min(len(chosen), len(rounds) - 1)], float)[candidates]

    return search_forward(rate, np.arange(len(rounds[0])), len(rounds[0]), size, forced=forced)


@pytest.mark.parametrize(("size", "order"), [(4, [3, 1, 2, 0]), (1, [3, 1]), (3, [3, 1, 2])])
def test_forced_picks_come_first_whatever_their_merit(size, order):
    assert search([[1, -1, 3, 0, 0]], size, forced=(3, 1)).order.tolist() == order


@pytest.mark.parametrize(
    ("rounds", "forced", "rests_on_ties"),
    [
        ([[3, 2, 1]], (), False),
        ([[3, 3, 1]], (), True),
        ([[3, 3, 1]], (0,), False),
        ([[3, 2, 1], [0, 1, 1]], (), True),
        ([[3, 2, 2], [0, 1, 1]], (), False),  # twins
    ],
)
def test_when_a_selection_rests_on_ties(rounds, forced, rests_on_ties):
    order, merits = search(rounds, 2, forced)
    selection = ForwardSelection(preparation=Forced(forced), order=order, size=2, merits=merits)
    assert selection.rests_on_ties is rests_on_ties
