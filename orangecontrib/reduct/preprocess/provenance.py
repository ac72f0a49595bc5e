"""The mark on a reduced table, which Orange copies through transforms and into folds."""

import json
from collections import Counter
from typing import NamedTuple

import numpy as np
from Orange.data import Table
from scipy import sparse

from .fingerprints import column_places, fingerprints, labelled

# Plain strings of one line, so that they also survive Save Data.
_BY, _ROWS = "Features selected by", "Rows used to select features"
_WITNESSES = "Fingerprints of some of those rows"

_N_WITNESSES, _N_COLUMNS = 32, 8
_WITNESSES_TO_RECOGNIZE = 3


class _Witnesses(NamedTuple):
    """A few of the rows that informed a choice. They have no gaps, so cleaning removes none."""

    columns: list[str]
    counts: dict[str, int]  # by fingerprint, as rows may repeat
    n_rows: int  # from which they were drawn

    def found_in(self, table: Table) -> Counter[str]:
        places = column_places(table)
        if not self.counts or not all(name in places for name in self.columns):
            return Counter()
        keys = _short_keys(table, [places[name] for name in self.columns], labelled(table))
        wanted = np.array([int(key, 16) for key in self.counts], np.uint64)
        return Counter(f"{key:x}" for key in keys[np.isin(keys, wanted)].tolist())


def _short_keys(table: Table, places: list[int], rows: np.ndarray) -> np.ndarray:
    return fingerprints(table, places, rows) >> np.uint64(24)


def _complete_rows(table: Table) -> np.ndarray:
    """The rows with a target and no gaps, unless all have gaps."""
    if sparse.issparse(table.X):
        has_gap = np.isnan(np.ravel(table.X.sum(axis=1)))
    else:
        has_gap = np.isnan(table.X).any(axis=1)
    rows = labelled(table)
    return rows if has_gap[rows].all() else rows[~has_gap[rows]]


def _choose_witnesses(table: Table) -> _Witnesses:
    n_features, rows = table.X.shape[1], _complete_rows(table)
    places = [*range(min(n_features, _N_COLUMNS)), n_features]
    keys, counts = np.unique(_short_keys(table, places, rows), return_counts=True)
    lowest = zip(keys[:_N_WITNESSES].tolist(), counts[:_N_WITNESSES].tolist(), strict=True)
    names = [table.domain.variables[place].name for place in places]
    return _Witnesses(names, {f"{key:x}": count for key, count in lowest}, len(rows))


def _n_used(table: Table) -> int:
    text = str(table.attributes.get(_ROWS, ""))
    return int(text) if text.isdecimal() else 0


def _witnesses(table: Table) -> _Witnesses:
    try:
        return _Witnesses(**json.loads(table.attributes[_WITNESSES]))
    except (KeyError, TypeError, ValueError):  # a mark of release 0.1 has none
        return _Witnesses([], {}, _n_used(table))


def reduced_by(table: Table) -> str | None:
    """The selectors, in order, that chose this table's features by looking at its target."""
    return table.attributes.get(_BY)


def mark(table: Table, selector: str) -> None:
    """Mark a table that has just been made, crediting the selector after any earlier ones."""
    earlier = reduced_by(table)
    table.attributes = {
        **table.attributes,
        _BY: f"{earlier} → {selector}" if earlier else selector,
        _ROWS: str(max(_n_used(table), len(labelled(table)))),
        _WITNESSES: json.dumps(_choose_witnesses(table)._asdict()),
    }


def unmark(table: Table) -> None:
    ours = (_BY, _ROWS, _WITNESSES)
    table.attributes = {key: value for key, value in table.attributes.items() if key not in ours}


def informed(marked: Table, other: Table) -> bool:
    """Whether rows of the other table helped to choose the features of the marked one."""
    if not reduced_by(marked):
        return False
    if all(marked.attributes.get(key) == other.attributes.get(key) for key in (_BY, _WITNESSES)):
        return True
    witnesses = _witnesses(marked)
    if any(count > 1 for count in witnesses.counts.values()):
        return False  # new rows might equal them as well
    return len(witnesses.found_in(other)) >= _WITNESSES_TO_RECOGNIZE


def _lacks_informing_rows(table: Table) -> bool:
    witnesses = _witnesses(table)
    if found := witnesses.found_in(table):
        return any(found[key] < count for key, count in witnesses.counts.items())
    return len(labelled(table)) < witnesses.n_rows  # the values were transformed beyond knowing


def leak_doubts(table: Table) -> list[str]:
    """A doubt if rows that chose the features have been held out since.

    It is no error, because a table cannot tell a training fold from an honest sample.
    """
    selector = reduced_by(table)
    if not selector or not _lacks_informing_rows(table):
        return []
    return [
        f"{selector} has already chosen these features from {_n_used(table):,} rows, of which "
        "these are only a part. A score measured on the others, as in cross-validation, will be "
        "too high. To measure one, start from the original data, and chain the selectors in a "
        "PreprocessorList."
    ]
