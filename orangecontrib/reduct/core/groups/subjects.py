"""Deciding which suspect, if any, says which subject each row comes from.

A column that could as well be a real predictor must show the signs more clearly than one that is
named like an id, or is no feature at all.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..columns import Columns
from ..dataset import GroupSource
from .signs import DistinctRows, agreement_within
from .suspects import Suspect, names_an_id, names_subjects

_SOME, _HALF, _FULL = 0.1, 0.5, 0.9
_VERY_CLOSE = 0.85
FEW_ROWS = 12  # in a group, on average


class _Signs(NamedTuple):
    suspect: Suspect
    agreement: float  # of the target within groups: 0 as by chance, 1 always
    closeness: float  # how often the nearest neighbor is in the same group, beyond chance


def _is_number(suspect: Suspect, columns: Columns) -> bool:
    is_feature = suspect.feature is not None and suspect.source.kind == "column"
    return is_feature and not columns.n_levels[suspect.feature]


def _is_arbitrary(suspect: Suspect, agreement: float, columns: Columns) -> bool:
    """Along a measurement the target changes slowly, so merging near values loses little."""
    if suspect.feature is not None and columns.n_levels[suspect.feature]:
        return True
    return agreement_within(suspect.codes // 4, columns) < 0.6 * agreement


def _is_worth_a_look(suspect: Suspect, columns: Columns) -> bool:
    """A quick test, which spares most tables the search for neighbors."""
    if suspect.is_declared:
        return True
    agreement = agreement_within(suspect.codes, columns)
    return agreement >= _FULL or (agreement >= _SOME and _is_arbitrary(suspect, agreement, columns))


def _marks_subjects(signs: _Signs, columns: Columns) -> bool:
    suspect, agreement, closeness = signs
    # Large groups that agree could be those of a real predictor, such as a product's code.
    are_small = len(suspect.codes) <= FEW_ROWS * len(np.unique(suspect.codes))
    if not suspect.is_declared:
        if agreement >= _FULL:
            return closeness >= _SOME or (are_small and _is_arbitrary(suspect, agreement, columns))
        return agreement >= _SOME and closeness >= _VERY_CLOSE
    if closeness >= _HALF or min(agreement, closeness) >= _SOME:
        return True
    if are_small or names_subjects(suspect.name):
        return agreement >= _HALF
    return agreement >= _FULL and suspect.feature is None


def _preference(signs: _Signs) -> tuple[float, ...]:
    suspect = signs.suspect
    is_named = names_an_id(suspect.name)
    return (
        suspect.is_declared,
        round(signs.agreement + signs.closeness, 1),
        is_named,
        suspect.source.kind == "column",
        len(np.unique(suspect.codes)),
    )


def _holds(outer: np.ndarray, inner: np.ndarray) -> bool:
    """Whether each inner group lies within one outer group."""
    of_inner = np.zeros(inner.max() + 1, int)
    of_inner[inner] = outer
    return np.array_equal(of_inner[inner], outer)


def _choose(found: list[_Signs]) -> tuple[GroupSource, np.ndarray]:
    found = sorted(found, key=_preference, reverse=True)
    chosen = found[0].suspect
    for signs in found[1:]:  # visits within a patient: the patient is the subject
        other = signs.suspect
        is_wider = _holds(other.codes, chosen.codes) and not _holds(chosen.codes, other.codes)
        if other.is_declared and signs.agreement >= 0.3 and is_wider:
            chosen = other
    ids = [s.suspect.name for s in found if s.suspect.is_declared]
    names = tuple(dict.fromkeys([*chosen.source.columns, *ids]))
    return chosen.source._replace(columns=names), pd.factorize(chosen.codes)[0]


def find_subjects(
    suspects: list[Suspect], distinct: DistinctRows
) -> tuple[GroupSource, np.ndarray] | None:
    """The column that groups the rows, and each prepared row's group."""
    found, columns = [], distinct.whole
    for suspect in suspects:
        if not _is_worth_a_look(suspect, columns):
            continue
        codes = suspect.codes[distinct.rows]
        closeness = distinct.nearness.closeness(
            codes, suspect.feature, _is_number(suspect, columns)
        )
        signs = _Signs(suspect, agreement_within(codes, distinct.columns), closeness)
        if _marks_subjects(signs, columns):
            found.append(signs)
    return _choose(found) if found else None
