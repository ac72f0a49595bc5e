"""The preparation that every selector shares. It affects scoring only."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .categories import Categories, clean_categories, join
from .cleaning import clean_numbers
from .columns import Columns
from .copying import fill_copy, start_copy
from .crowded import Crowded, settle_crowded
from .dataset import Dataset, column_name, take
from .errors import NothingToSelect
from .groups.grouping import Grouping, find_grouping
from .identifiers import named_identifiers, rising_columns, row_counters, with_postcodes
from .notes import FILL, FILLED, HIGH, LOW, N_NOTES, STATUS, USABLE, SetAside
from .progress import parallel_map, short_calls
from .recoding import Recoding
from .record import Preparation, row_remarks
from .target import labelled_rows
from .unknowns import Codes

_CELL_WORK = 3


@dataclass(frozen=True, eq=False)
class Candidates:
    """What a search chooses from."""

    columns: Columns
    usable: np.ndarray  # the columns not set aside, ascending
    forced: tuple[int, ...]  # the usable columns that must come first, in this order


@dataclass(frozen=True, eq=False)
class Prepared(Candidates):
    record: Preparation
    plain_codes: dict[int, np.ndarray]  # the stored cells of each column that the target changed

    @cached_property
    def unguided(self) -> Columns:
        """The table with plain codes wherever the target recoded or set aside a column."""
        if not self.plain_codes:
            return self.columns
        columns = self.columns.take_columns(np.arange(self.columns.n_columns))
        values, starts, _ = columns.stored
        for column, codes in self.plain_codes.items():
            values[starts[column] : starts[column + 1]] = codes
            columns.background[column], columns.n_levels[column] = 0, codes.max() + 1
        return columns


class Rules(NamedTuple):
    """What the user asks of preparation. Columns are given by index."""

    clip_outliers: bool = True
    codes_as_missing: bool = True
    always_keep: tuple[int, ...] = ()
    never_use: tuple[int, ...] = ()
    counts_cases: bool = True  # whether rows will be split or tested, and not just scored


def prepare(dataset: Dataset, rules: Rules) -> Prepared:
    """Leave out rows without a class; then fill, clip and scale each column, or set it aside."""
    n_columns = dataset.X.shape[1]
    if not n_columns:
        raise ValueError("The data has no features. Give it at least one besides the target.")
    dataset = with_postcodes(dataset)
    rows, labels = labelled_rows(dataset)
    columns = Columns(
        start_copy(dataset.X, rows),
        np.zeros(n_columns),
        np.zeros(n_columns, int),
        labels,
        take(dataset.weights, rows),
        take(dataset.groups, rows),
        dataset.y[rows] if dataset.numeric_target else None,
    )
    notes = np.zeros((n_columns, N_NOTES))
    categories, codes, missing = _clean(dataset, rows, columns, rules, notes)
    columns = replace(columns, missing=missing)
    grouping = find_grouping(
        dataset, rows, columns, np.flatnonzero(notes[:, STATUS] == USABLE), rules.counts_cases
    )
    columns = replace(columns, groups=grouping.groups, time=grouping.time)

    crowded = _set_aside(dataset, rows, columns, rules, grouping, notes)
    for column, recoded in crowded.recoded.items():
        categories.prepared[categories.columns == column] = recoded.of_categories
        notes[column, FILL] = recoded.of_unknown

    has_codes = np.zeros(n_columns, bool)
    has_codes[[column for column, found in codes.items() if not found.tell_target]] = True
    record = Preparation(
        names=dataset.names,
        recoding=Recoding(
            notes, dataset.categorical, categories, has_codes, columns.n_levels, columns.is_sparse
        ),
        grouping=grouping,
        forced=rules.always_keep,
        n_rows=len(rows),
        numeric_target=dataset.numeric_target,
        row_remarks=row_remarks(dataset, rows, columns),
        codes=codes,
        recoded=tuple(crowded.recoded),
        rising=rising_columns(dataset.X),
    )
    if not len(record.usable):
        nothing_varies = np.isin(notes[:, STATUS], [SetAside.EMPTY, SetAside.CONSTANT]).all()
        cure = "a feature whose values vary" if nothing_varies else "another, or always keep one"
        raise NothingToSelect(f"No feature can be scored: {record.set_aside()}. Add {cure}.")
    return Prepared(columns, record.usable, rules.always_keep, record, crowded.plain)


def _masses(columns: Columns) -> np.ndarray:
    """How many rows each row stands for. Fractional weights have no unit, so they average 1."""
    weights = columns.weights
    if weights is None:
        return np.ones(columns.n_rows)
    return weights / weights.mean() if np.any(weights % 1) else weights.astype(float)


def _clean(
    dataset: Dataset, rows: np.ndarray, columns: Columns, rules: Rules, notes: np.ndarray
) -> tuple[Categories, dict[int, Codes], sparse.csr_array | None]:
    """Clean each column on its own, in place; return the categories, codes and missing cells."""
    masses, gaps = _masses(columns), np.zeros(len(columns.stored[0]), bool)
    clip, find_codes = bool(rules.clip_outliers), bool(rules.codes_as_missing)

    def clean(span: slice) -> tuple[list[Categories], dict[int, Codes]]:
        if not columns.is_sparse:
            fill_copy(dataset.X, rows, span, columns.matrix)
        indices, categorical = np.arange(span.start, span.stop), dataset.categorical[span]
        categories, codes = [], {}
        if categorical.any():
            categories = clean_categories(columns, indices[categorical], masses, gaps, notes)
        if not categorical.all():
            numeric = indices[~categorical]
            codes = clean_numbers(columns, numeric, masses, clip, find_codes, gaps, notes)
        return categories, codes

    work = _CELL_WORK * len(gaps)
    categories, codes = [], {}
    for part in parallel_map(clean, short_calls(columns.n_columns, work), work):
        categories += part[0]
        codes.update(part[1])
    return join(categories), codes, _missing(columns, gaps) if notes[:, FILLED].any() else None


def _missing(columns: Columns, gaps: np.ndarray) -> sparse.csr_array:
    _, starts, stored_rows = columns.stored
    cells = np.flatnonzero(gaps)
    rows = stored_rows[cells] if columns.is_sparse else cells % columns.n_rows
    contents = np.ones(len(cells), bool), rows, np.searchsorted(cells, starts)
    return sparse.csr_array(contents, shape=columns.matrix.shape)


def _set_aside(
    dataset: Dataset,
    rows: np.ndarray,
    columns: Columns,
    rules: Rules,
    grouping: Grouping,
    notes: np.ndarray,
) -> Crowded:
    """Note and blank the columns that are no candidates. A later reason replaces an earlier one."""

    def set_aside(indices: Sequence[int], reason: SetAside) -> None:
        if unused := [column for column in indices if column not in rules.always_keep]:
            notes[unused, STATUS] = reason
            _blank(columns, unused)

    with np.errstate(over="ignore"):
        ranges = np.where(dataset.categorical, 0, notes[:, HIGH] - notes[:, LOW])
    set_aside(row_counters(dataset, rows, ranges), SetAside.COUNTER)
    set_aside(named_identifiers(dataset, rows, columns, ranges), SetAside.IDENTIFIER)
    for column in grouping.columns:
        is_time = column_name(dataset.names, column) == grouping.ordered_by
        set_aside([column], SetAside.TIME if is_time else SetAside.GROUPS)
    set_aside(rules.never_use, SetAside.RULED_OUT)
    crowded = settle_crowded(columns, rules.always_keep)
    set_aside(crowded.identifiers, SetAside.IDENTIFIER)
    set_aside(crowded.noise, SetAside.MANY_CATEGORIES)
    notes[list(rules.always_keep), STATUS] = USABLE
    return crowded


def _blank(columns: Columns, unused: list[int]) -> None:
    """Make these columns constant, so that they score nothing in any measure."""
    columns.background[unused] = columns.n_levels[unused] = 0
    values, starts, _ = columns.stored
    for column in unused:
        values[starts[column] : starts[column + 1]] = 0
    if (missing := columns.missing) is not None:
        for column in unused:
            missing.data[missing.indptr[column] : missing.indptr[column + 1]] = False
        missing.eliminate_zeros()
