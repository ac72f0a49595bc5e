"""The columns, and parts of names, that might say which subject a row comes from."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..columns import Columns
from ..dataset import Dataset, GroupSource, column_name
from ..identifiers import is_id_name

_SUBJECT_NAME = re.compile(
    "(subject|subj|patient|pat|pt|person|participant|proband|individual|customer|client|user"
    "|speaker|donor|animal|mouse|student|respondent|household|family|specimen|sample)"
    r"[\W_]*(id|no|nr|num|number|code|name)?\W?",
    re.IGNORECASE,
)
_ID_ENDINGS = {"id", "no", "nr", "er", "nt", "ct", "on", "le"}  # to skip most names quickly
_TOKEN = re.compile(r"[^\W\d_]+|\d+")
_LONGEST_NAME = 80  # longer text is prose
_MOST_TOKENS = 8
_MOST_PLAIN_FEATURES = 40
_MOST_VISITS = 30
_LEAST_GROUPS_A_SIDE = 3
LEAST_GROUPS, LEAST_GROUPS_IF_NAMED = 10, 5
GROUPS_PER_CLASS = 1.5  # fewer could be the classes under other names


class Suspect(NamedTuple):
    source: GroupSource
    codes: np.ndarray  # per row; a numeric feature's are in the order of its values
    is_declared: bool  # by its name, or by being no feature
    feature: int | None = None

    @property
    def name(self) -> str:
        return self.source.columns[0]


def names_subjects(name: str) -> bool:
    return bool(_SUBJECT_NAME.fullmatch(name))


def names_an_id(name: str) -> bool:
    return names_subjects(name) or is_id_name(name)


def row_codes(values: np.ndarray) -> np.ndarray:
    """Numbers get their codes in order. Each unknown or empty value gets one of its own."""
    codes, distinct = pd.factorize(values)
    is_unknown = codes < 0
    if values.dtype.kind == "f" and len(distinct):  # pandas takes far longer to sort them
        codes = distinct.argsort().argsort()[codes]
    elif values.dtype.kind in "OU":
        is_unknown |= np.isin(codes, np.flatnonzero(distinct == ""))
    codes[is_unknown] = len(distinct) + np.flatnonzero(is_unknown)
    return codes


def _stems(names: np.ndarray) -> Iterator[np.ndarray]:
    """For names such as rec_S07_3: each beginning, and each part on its own."""
    tokens = [_TOKEN.findall(name)[:_MOST_TOKENS] for name in map(str, names)]
    beginning = np.zeros(len(names), int)
    for place in range(max(map(len, tokens))):
        part = row_codes(np.array([t[place] if place < len(t) else "" for t in tokens], object))
        if not part.any():
            continue
        if beginning.any():
            yield part
        beginning = row_codes(beginning * (part.max() + 1) + part)
        yield beginning


def _number_stems(numbers: np.ndarray) -> Iterator[np.ndarray]:
    """For ids such as 101.2 or 10102, whose last digits count the visits."""
    for unit in (1, 10, 100, 1000):
        stems, visits = np.divmod(numbers, unit)
        visits = np.unique(visits[np.isfinite(visits)].round(6))
        # Plain row numbers would use every last digit, and every stem would follow the last.
        has_room = unit == 1 or len(visits) < unit
        if 2 <= len(visits) <= _MOST_VISITS and has_room:
            yield row_codes(stems)


def _filled_down(values: np.ndarray) -> np.ndarray | None:
    """Codes for a column that names each subject in its first row only, as merged cells do."""
    is_filled = ~pd.isna(pd.Series(values).replace("", None)).to_numpy()
    is_once_each = is_filled[0] and len(pd.unique(values[is_filled])) == is_filled.sum()
    return np.cumsum(is_filled) if is_once_each and is_filled.mean() <= 0.6 else None


def _in_column(
    name: str, values: np.ndarray, rows: np.ndarray, feature: int | None
) -> Iterator[Suspect]:
    """Of a meta, or of a feature that is named like an id."""
    codes = row_codes(values[rows])
    yield Suspect(GroupSource("column", (name,), True), codes, True, feature)
    if np.count_nonzero(np.bincount(codes)) <= len(codes) / 4:
        return
    if names_subjects(name) and (filled := _filled_down(values)) is not None:
        yield Suspect(GroupSource("column", (name,), True), filled[rows], True)
    if values.dtype.kind in "OU":
        stems = _stems(values[rows])
    else:
        stems = _number_stems(values[rows].astype(float)) if names_an_id(name) else iter(())
    for stem in stems:
        yield Suspect(GroupSource("stem", (name,), True), stem, True, feature)


def _from_metas(dataset: Dataset, rows: np.ndarray) -> Iterator[Suspect]:
    for name, values in dataset.metas.items():
        is_text = values.dtype.kind in "OU"
        if is_text and np.mean([len(str(text)) for text in values[:200]]) > _LONGEST_NAME:
            continue
        if name in dataset.dates:
            yield Suspect(GroupSource("column", (name,), True), row_codes(values[rows]), False)
            continue
        is_feature = dataset.names is not None and name in dataset.names
        for suspect in _in_column(name, values, rows, None):
            if not is_feature or suspect.source.kind == "stem":
                yield suspect


def _whole_numbers(
    X: np.ndarray, rows: np.ndarray, columns: Columns, usable: np.ndarray
) -> np.ndarray:
    """The features that could number or name enough subjects."""
    first_rows = X[rows[:4]]
    with np.errstate(invalid="ignore"):
        is_whole = ~np.any(np.abs(first_rows - np.rint(first_rows)) > 0, axis=0)
    n_classes = 1 if columns.target is not None else len(columns.class_weights)
    least = max(LEAST_GROUPS_IF_NAMED, GROUPS_PER_CLASS * n_classes)
    return usable[(is_whole & ((columns.n_levels == 0) | (columns.n_levels >= least)))[usable]]


def _named(dataset: Dataset, usable: np.ndarray) -> list[int]:
    names = dataset.names or []
    likely = [c for c, name in enumerate(names) if name[-2:].lower() in _ID_ENDINGS]
    if len(names) <= _MOST_PLAIN_FEATURES:
        likely = list(range(len(names)))
    return [c for c in likely if names_an_id(names[c]) and c in usable]


def _likeliest(features: np.ndarray, columns: Columns) -> np.ndarray:
    """Among many counts or pixels, an id without a telling name is at an end, or categorical."""
    categorical = features[columns.n_levels[features] > 0]
    largest = categorical[np.argsort(-columns.n_levels[categorical], kind="stable")[:4]]
    return np.unique([*features[:2], *features[-2:], *largest])


def _from_features(
    dataset: Dataset, rows: np.ndarray, columns: Columns, usable: np.ndarray
) -> Iterator[Suspect]:
    X = dataset.X
    if not isinstance(X, np.ndarray):
        return
    named = _named(dataset, usable)
    for c in named:
        suspects = _in_column(column_name(dataset.names, c), X[:, c].astype(float), rows, c)
        # The codes of categories have no digits to read.
        yield from (s for s in suspects if s.source.kind == "column" or not dataset.categorical[c])
    features = _whole_numbers(X, rows, columns, usable)
    if len(features) > _MOST_PLAIN_FEATURES:
        features = _likeliest(features, columns)
    if not len(features):
        return
    # Sorting them all at once shows which recur as a subject's number does: often, and evenly.
    ordered, quarter = np.sort(X[:, features].T), len(X) // 4 + 1
    n_distinct = 1 + np.count_nonzero(ordered[:, 1:] != ordered[:, :-1], axis=1)
    has_large_group = np.any(ordered[:, quarter:] == ordered[:, :-quarter], axis=1)
    for c in features[~has_large_group & (n_distinct < 0.6 * len(X))].tolist():
        if c not in named:
            source = GroupSource("column", (column_name(dataset.names, c),), True)
            yield Suspect(source, row_codes(X[rows, c].astype(float)), False, c)


def _has_enough_groups(suspect: Suspect, columns: Columns) -> bool:
    sizes, n_rows = np.bincount(suspect.codes), len(suspect.codes)
    n_classes = 1 if columns.target is not None else len(columns.class_weights)
    is_named = suspect.source.kind == "stem" or names_an_id(suspect.name)
    least = LEAST_GROUPS_IF_NAMED if is_named else LEAST_GROUPS
    n_groups = n_rows**2 / int(sizes @ sizes)  # a few large ones are few
    if n_groups < max(least - 0.5, GROUPS_PER_CLASS * n_classes):
        return False
    if n_rows - np.count_nonzero(sizes) < max(5, n_rows / 50):
        return False
    if suspect.is_declared:
        return True
    # A value that marks a rare class, or a date of cancelling, repeats too: but in one class alone.
    is_paired = sizes[suspect.codes] > 1
    in_largest = columns.labels == columns.class_weights.argmax()
    counts = [len(np.unique(suspect.codes[is_paired & side])) for side in (in_largest, ~in_largest)]
    return min(counts) >= _LEAST_GROUPS_A_SIDE


def find_suspects(
    dataset: Dataset, rows: np.ndarray, columns: Columns, usable: np.ndarray
) -> list[Suspect]:
    """`rows` are the dataset's rows behind `columns`."""
    suspects = [*_from_metas(dataset, rows), *_from_features(dataset, rows, columns, usable)]
    return [s for s in suspects if s.name != dataset.ordered_by and _has_enough_groups(s, columns)]
