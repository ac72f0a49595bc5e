"""Best Features' first look at a table: each column, each pair and all at once against chance."""

from typing import NamedTuple

import numpy as np

from ...core.columns import Columns
from ...core.progress import stage
from ...measures.pairs import PRODUCT
from ...validation.alone import assess_alone
from ...validation.chance import adjusted
from ...validation.overall import overall_p_value
from ...validation.pairs import WORK, find_pairs

# How often noise may pass for a signal, by each test.
_ALONE_LEVEL, _PAIR_LEVEL, _OVERALL_LEVEL = 0.03, 0.005, 0.025
_FALSE_DISCOVERIES, _PROMISING_PAIR = 0.1, 0.2
_MOST_PAIRS, _MOST_PAIR_STARTS = 20, 5
_PAIR_WORK = 2e4  # for each squared row: few rows cannot single out one pair among millions


class Screening(NamedTuple):
    strongest: np.ndarray  # the usable columns, by their evidence alone
    effects: np.ndarray  # per column, from 0 to 1
    is_relevant: np.ndarray  # per column: whether it seems to matter, alone or in a pair
    paired: np.ndarray  # the members of promising pairs
    pair_starts: list[tuple[int, int]]  # pairs whose members may show nothing alone
    beats_chance: bool


def screen(cases: Columns, usable: np.ndarray) -> Screening:
    with stage(0, 0.4):
        alone = assess_alone(cases, usable)
    with stage(0.4, 0.9):
        pairs = find_pairs(cases, usable, min(WORK, _PAIR_WORK * cases.n_rows**2))
    p_values = alone.p_values[usable]
    # Rounded, so that equal columns keep their order.
    keys = np.round([-alone.effects[usable], np.log(p_values)], 6)
    members = np.sort(np.column_stack([pairs.columns, pairs.partners]), axis=1)
    is_promising = pairs.p_values < _PROMISING_PAIR
    # Each pair is listed twice, once from either half.
    products = members[is_promising & (pairs.kinds == PRODUCT)][: 2 * _MOST_PAIR_STARTS]
    is_relevant = np.zeros(cases.n_columns, bool)
    is_relevant[usable] = adjusted(p_values) < _FALSE_DISCOVERIES
    is_relevant[members[pairs.p_values < _FALSE_DISCOVERIES]] = True
    beats_chance = adjusted(p_values).min() < _ALONE_LEVEL or np.any(pairs.p_values < _PAIR_LEVEL)
    if not beats_chance and cases.time is None:  # rows in a series cannot be shuffled
        with stage(0.9, 1):
            beats_chance = overall_p_value(cases) <= _OVERALL_LEVEL
    return Screening(
        usable[np.lexsort(keys)],
        alone.effects,
        is_relevant,
        np.union1d(members[is_promising][: 2 * _MOST_PAIRS], products),
        list(dict.fromkeys(map(tuple, products.tolist()))),
        bool(beats_chance),
    )
