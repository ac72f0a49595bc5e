"""Whether two tables hold the same rows: by Orange's row ids, or else by content."""

from enum import Enum

import numpy as np
from Orange.data import Table
from scipy import sparse
from scipy.special import bdtrc

from .fingerprints import column_places, fingerprints, labelled

# These bound the time, whatever the size of the tables.
_MOST_ROWS, _MOST_CELLS, _MOST_COLUMNS = 20_000, 300_000, 200
_FALSE_ALARM_RATE = 1e-3


class Overlap(Enum):
    NONE, SOME, SAME = range(3)


def overlap(
    seen: Table, tested: Table, seen_source: Table | None = None, tested_source: Table | None = None
) -> Overlap:
    """How the rows that have a target overlap.

    A source is the table as it was first read. It still has the values of the file, which
    imputing or normalizing has changed in the table itself.
    """
    seen_rows, tested_rows = labelled(seen), labelled(tested)
    if not len(seen_rows) or not len(tested_rows):
        return Overlap.NONE
    by_id = _by_id(seen, seen_rows, tested, tested_rows)
    if by_id is not Overlap.NONE:
        return by_id
    first = _as_read(seen, seen_rows, seen_source)
    second = _as_read(tested, tested_rows, tested_source)
    return _by_content(*first, *second)


def _by_id(seen: Table, seen_rows: np.ndarray, tested: Table, tested_rows: np.ndarray) -> Overlap:
    seen_ids, tested_ids = seen.ids[seen_rows], tested.ids[tested_rows]
    common, in_seen, in_tested = np.intersect1d(seen_ids, tested_ids, return_indices=True)
    if not len(common):
        return Overlap.NONE
    # Pickled tables keep their ids, which other rows may have been given since.
    if seen.domain.class_vars == tested.domain.class_vars:
        ours = fingerprints(seen, [seen.X.shape[1]], seen_rows[in_seen[:_MOST_ROWS]])
        theirs = fingerprints(tested, [tested.X.shape[1]], tested_rows[in_tested[:_MOST_ROWS]])
        if np.mean(ours == theirs) < 0.9:
            return Overlap.NONE
    is_same = np.isin(seen_ids, common).all() and np.isin(tested_ids, common).all()
    return Overlap.SAME if is_same else Overlap.SOME


def _as_read(table: Table, rows: np.ndarray, source: Table | None) -> tuple[Table, np.ndarray]:
    ids = table.ids[rows]
    if source is None or source is table or not np.isin(ids, source.ids).all():
        return table, rows
    return source, np.flatnonzero(np.isin(source.ids, ids))


def _some(rows: np.ndarray) -> np.ndarray:
    if len(rows) <= _MOST_ROWS:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, _MOST_ROWS, replace=False))


def _telling_columns(table: Table, places: dict[str, int], names: list[str], n: int) -> list[str]:
    """Columns from all over the table, or its fullest if it is sparse."""
    if len(names) <= n:
        return names
    if not sparse.issparse(table.X):
        return [names[place] for place in np.linspace(0, len(names) - 1, n).astype(int)]
    stored = table.X.tocsr().indices[:_MOST_CELLS]
    counts = np.bincount(stored, minlength=len(places))[[places[name] for name in names]]
    return [names[place] for place in np.argsort(-counts, kind="stable")[:n]]


def _by_content(
    seen: Table, seen_rows: np.ndarray, tested: Table, tested_rows: np.ndarray
) -> Overlap:
    seen_places, tested_places = column_places(seen), column_places(tested)
    names = [name for name in seen_places if name in tested_places]
    if len(names) < 2:
        return Overlap.NONE
    is_as_long = len(seen_rows) == len(tested_rows)
    seen_rows, tested_rows = _some(seen_rows), _some(tested_rows)
    n_columns = min(_MOST_COLUMNS, _MOST_CELLS // max(len(seen_rows), len(tested_rows)))
    names = _telling_columns(seen, seen_places, names, n_columns)
    ours = fingerprints(seen, [seen_places[name] for name in names], seen_rows)
    theirs = fingerprints(tested, [tested_places[name] for name in names], tested_rows)
    if is_as_long and np.array_equal(np.sort(ours), np.sort(theirs)):
        return Overlap.SAME
    return Overlap.SOME if _match_beyond_chance(ours, theirs) else Overlap.NONE


def _match_beyond_chance(seen: np.ndarray, tested: np.ndarray) -> bool:
    """A new row equals one of those seen about as often as they equal one another."""
    counts = np.unique(seen, return_counts=True)[1]
    n_twins = counts[counts > 1].sum()
    # Twins come in pairs, hence the 2 in their standard deviation.
    chance = min(1.0, (n_twins + 3 * np.sqrt(2 * n_twins) + 2) / len(seen))
    n_matches = np.count_nonzero(np.isin(tested, seen))
    return bool(n_matches and bdtrc(n_matches - 1, len(tested), chance) < _FALSE_ALARM_RATE)
