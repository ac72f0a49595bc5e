"""Finding a column that says which subject each row comes from.

Two signs give it away: the target agrees within its groups, and a row's nearest neighbor is in
its own group. A column that could as well be a measurement must show them more clearly than one
that is named like an id, or is no feature at all.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from .columns import Columns
from .dataset import Dataset, GroupSource, column_name
from .distances import Distances
from .identifiers import is_id_name
from .keys import content_keys

_SUBJECT_NAME = re.compile(
    "(subject|subj|patient|pat|pt|person|participant|individual|customer|client|user|speaker|donor"
    r"|animal|mouse|student|respondent|household|family|specimen)"
    r"[\W_]*(no|nr|num|number|code|name)?\W?",
    re.IGNORECASE,
)
_ID_ENDINGS = {"id", "no", "nr", "er", "nt", "ct", "on"}  # to skip most names quickly
_TOKEN = re.compile(r"[^\W\d_]+|\d+")
_LONGEST_NAME = 80  # longer text is prose
_MOST_TOKENS = 8
_LEAST_GROUPS, _LEAST_GROUPS_IF_NAMED = 10, 5
_GROUPS_PER_CLASS = 1.5  # fewer could be the classes under other names
_SOME_AGREEMENT, _FULL_AGREEMENT = 0.1, 0.9
_MOST_PLAIN_FEATURES = 40
_N_PROBES = 200
_LIKELY, _CLEAR = 2.5, 4.0  # standard errors


class _Candidate(NamedTuple):
    source: GroupSource
    codes: np.ndarray  # per row; a numeric feature's are in the order of its values
    is_declared: bool  # by its name, or by being no feature
    feature: int | None = None


class _Signs(NamedTuple):
    candidate: _Candidate
    agreement: float  # of the target within groups: 0 as by chance, 1 always
    closeness: float  # how often the nearest neighbor is in the same group, beyond chance


def _names_subjects(name: str) -> bool:
    return bool(_SUBJECT_NAME.fullmatch(name)) or is_id_name(name)


def _codes(values: np.ndarray) -> np.ndarray:
    """Numbers get their codes in order, and each unknown value gets one of its own."""
    codes, distinct = pd.factorize(values)
    is_unknown = codes < 0
    if values.dtype.kind == "f" and len(distinct):  # pandas takes far longer to sort them
        codes = distinct.argsort().argsort()[codes]
    codes[is_unknown] = len(distinct) + np.flatnonzero(is_unknown)
    return codes


def _stems(names: np.ndarray) -> Iterator[np.ndarray]:
    """For names such as rec_S07_3: each beginning, and each part on its own."""
    tokens = [_TOKEN.findall(name)[:_MOST_TOKENS] for name in map(str, names)]
    beginning = np.zeros(len(names), int)
    for place in range(max(map(len, tokens))):
        part = _codes(np.array([t[place] if place < len(t) else "" for t in tokens], object))
        if not part.any():
            continue
        if beginning.any():
            yield part
        beginning = _codes(beginning * (part.max() + 1) + part)
        yield beginning


def _from_metas(dataset: Dataset, rows: np.ndarray) -> Iterator[_Candidate]:
    for name, values in dataset.metas.items():
        if name in dataset.dates:
            continue
        values, is_text = values[rows], values.dtype.kind in "OU"
        if is_text and np.mean([len(str(text)) for text in values[:200]]) > _LONGEST_NAME:
            continue
        codes = _codes(np.where(values == "", np.nan, values.astype(object)) if is_text else values)
        is_feature = dataset.names is not None and name in dataset.names
        if not is_feature:
            yield _Candidate(GroupSource("column", (name,), True), codes, True)
        if is_text and np.count_nonzero(np.bincount(codes)) > len(codes) / 4:
            for stem in _stems(values):
                yield _Candidate(GroupSource("stem", (name,), True), stem, True)


def _whole_numbers(
    X: np.ndarray, rows: np.ndarray, columns: Columns, usable: np.ndarray
) -> np.ndarray:
    """The features that could number or name enough subjects."""
    first_rows = X[rows[:4]]
    with np.errstate(invalid="ignore"):
        is_whole = ~np.any(np.abs(first_rows - np.rint(first_rows)) > 0, axis=0)
    n_classes = 1 if columns.target is not None else len(columns.class_weights)
    least = max(_LEAST_GROUPS_IF_NAMED, _GROUPS_PER_CLASS * n_classes)
    return usable[(is_whole & ((columns.n_levels == 0) | (columns.n_levels >= least)))[usable]]


def _likeliest(features: np.ndarray, dataset: Dataset, columns: Columns) -> np.ndarray:
    """Among many counts or pixels, an id is at an end, categorical, or named like one."""
    n_levels = columns.n_levels[features]
    categorical = (
        features[np.argsort(-n_levels, kind="stable")[:4]] if n_levels.any() else features[:0]
    )
    names = dataset.names or []
    named = [c for c, name in enumerate(names) if name[-2:].lower() in _ID_ENDINGS]
    named = [c for c in named if _names_subjects(names[c]) and c in features]
    return np.unique([*features[:2], *features[-2:], *categorical, *named])


def _from_features(
    dataset: Dataset, rows: np.ndarray, columns: Columns, usable: np.ndarray
) -> Iterator[_Candidate]:
    X = dataset.X
    if not isinstance(X, np.ndarray) or not len(
        features := _whole_numbers(X, rows, columns, usable)
    ):
        return
    if len(features) > _MOST_PLAIN_FEATURES:
        features = _likeliest(features, dataset, columns)
    # Sorting them all at once shows which recur as a subject's number does: often, and evenly.
    ordered = np.sort(X[:, features].T)
    n_distinct = 1 + np.count_nonzero(ordered[:, 1:] != ordered[:, :-1], axis=1)
    quarter = len(X) // 4 + 1
    has_large_group = np.any(ordered[:, quarter:] == ordered[:, :-quarter], axis=1)
    for c, count in zip(
        features[~has_large_group].tolist(), n_distinct[~has_large_group], strict=True
    ):
        name = column_name(dataset.names, c)
        is_named = _names_subjects(name)
        if name not in dataset.dates and count < len(X) * (1 if is_named else 0.6):
            source = GroupSource("column", (name,), True)
            yield _Candidate(source, _codes(X[rows, c].astype(float)), is_named, c)


def _is_worth_a_look(candidate: _Candidate, columns: Columns) -> bool:
    """A quick test, which spares most tables the search for neighbors."""
    if candidate.is_declared:
        return True
    if (agreement := _agreement(candidate.codes, columns)) < _SOME_AGREEMENT:
        return False
    if agreement >= _FULL_AGREEMENT or columns.n_levels[candidate.feature]:
        return True
    # Along a measurement the target changes slowly, so merging near values loses little.
    return _agreement(candidate.codes // 4, columns) < 0.6 * agreement


def _could_be_subjects(candidate: _Candidate, n_classes: int) -> bool:
    sizes, n_rows = np.bincount(candidate.codes), len(candidate.codes)
    is_named = _names_subjects(candidate.source.columns[0]) or candidate.source.kind == "stem"
    least = _LEAST_GROUPS_IF_NAMED if is_named else _LEAST_GROUPS
    n_groups = n_rows**2 / int(sizes @ sizes)  # a few large ones are few
    has_repeats = n_rows - int(np.count_nonzero(sizes)) >= max(5, n_rows / 50)
    return has_repeats and n_groups >= max(least - 0.5, _GROUPS_PER_CLASS * n_classes)


def _agreement(codes: np.ndarray, columns: Columns) -> float:
    """How much more often than by chance two rows of a group share a class; 0 if that is luck."""
    sizes, shares = np.bincount(codes), np.diff(columns.class_starts) / columns.n_rows
    if not (n_paired := len(codes) - np.count_nonzero(sizes == 1)):
        return 0.0
    # Each run of equal cells is one class within one group.
    cells = np.sort(codes * len(shares) + columns.labels)
    bounds = np.flatnonzero(np.concatenate([[True], cells[1:] != cells[:-1], [True]]))
    counts, (groups, labels) = bounds[1:] - bounds[:-1], np.divmod(cells[bounds[:-1]], len(shares))
    per_mate = (sizes > 1) / np.maximum(sizes - 1, 1)
    alike = (counts * (counts - 1)) @ per_mate[groups] / n_paired
    # Centred on the class shares, so that a group of the common class is little evidence.
    expected = (counts * (sizes[groups] > 1)) @ shares[labels] / n_paired
    chance = shares @ shares
    agreement = (alike - 2 * expected + chance) / (1 - chance)
    spread = np.sqrt(chance + chance**2 - 2 * (shares @ shares**2)) / (1 - chance)
    error = spread * np.sqrt(2 * (sizes @ per_mate)) / n_paired
    return float(agreement) if agreement > _LIKELY * error else 0.0


class _Neighbors:
    """The distances from a sample of the rows to all rows."""

    def __init__(self, columns: Columns, keys: np.ndarray) -> None:
        self.columns, distances = columns, Distances(columns)
        n_probes = int(np.clip(2e7 / columns.n_rows, 20, _N_PROBES))
        self.probes = np.sort(np.argsort(keys)[:n_probes])
        self.scales, self.squares = distances.scales, distances.of(columns.take_rows(self.probes))
        self.squares[np.arange(len(self.probes)), self.probes] = np.inf
        self.squares += 1e-7 * (keys / 2.0**64)  # so that row order breaks no tie

    def closeness(self, candidate: _Candidate, codes: np.ndarray) -> float:
        squares, labels, own = self.squares, self.columns.labels, codes[self.probes]
        if (feature := candidate.feature) is not None:
            values = self.columns.block(np.array([feature]))[0]
            gaps = np.minimum((values[self.probes, None] - values) ** 2, 1)
            squares = squares - self.scales[feature] * gaps
        nearest, sizes = squares.argmin(axis=1), np.bincount(codes)[own]
        counted = sizes > 1
        if isinstance(matrix := self.columns.matrix, np.ndarray):  # a copy shares every value
            counted &= np.sum(matrix[:, self.probes] != matrix[:, nearest], axis=0) > 1
        if np.count_nonzero(counted) < 5:
            return 0.0
        steps = np.abs(codes[nearest] - own)[counted]
        chance = np.mean(
            np.minimum(1, (sizes - 1) / np.bincount(labels)[labels[self.probes]])[counted]
        )
        if feature is not None and not self.columns.n_levels[feature]:
            chance = max(chance, np.mean(steps == 1))  # in a measurement, near values are alike too
        excess = np.mean(steps == 0) - chance
        is_clear = excess > max(chance, _CLEAR * np.sqrt(chance / len(steps)))
        return float(excess / (1 - chance)) if is_clear else 0.0


def _marks_subjects(signs: _Signs) -> bool:
    candidate, agreement, closeness = signs
    if not candidate.is_declared:
        return (
            closeness >= (0.1 if agreement >= _FULL_AGREEMENT else 0.85)
            and agreement >= _SOME_AGREEMENT
        )
    return agreement >= 0.5 or closeness >= 0.5 or min(agreement, closeness) >= 0.1


def _preference(signs: _Signs) -> tuple[float, ...]:
    candidate = signs.candidate
    is_named = _names_subjects(candidate.source.columns[0])
    return (
        candidate.is_declared,
        round(signs.agreement + signs.closeness, 1),
        is_named,
        candidate.source.kind == "column",
        len(np.unique(candidate.codes)),
    )


def _holds(outer: np.ndarray, inner: np.ndarray) -> bool:
    """Whether each inner group lies within one outer group."""
    of_inner = np.zeros(inner.max() + 1, int)
    of_inner[inner] = outer
    return np.array_equal(of_inner[inner], outer)


def _choose(found: list[_Signs]) -> tuple[GroupSource, np.ndarray]:
    found = sorted(found, key=_preference, reverse=True)
    chosen = found[0].candidate
    for signs in found[1:]:  # visits within a patient: the patient is the subject
        other = signs.candidate
        is_wider = _holds(other.codes, chosen.codes) and not _holds(chosen.codes, other.codes)
        if other.is_declared and signs.agreement >= 0.3 and is_wider:
            chosen = other
    ids = [s.candidate.source.columns[0] for s in found if s.candidate.is_declared]
    names = tuple(dict.fromkeys([*chosen.source.columns, *ids]))
    return chosen.source._replace(columns=names), pd.factorize(chosen.codes)[0]


def find_subjects(
    dataset: Dataset, rows: np.ndarray, columns: Columns, usable: np.ndarray
) -> tuple[GroupSource, np.ndarray | None]:
    """The column that groups the rows, if any does, and each prepared row's group."""
    nothing = GroupSource("none", was_found=True), None
    n_classes = 1 if dataset.numeric_target else len(columns.class_weights)
    candidates = [
        candidate
        for candidate in [
            *_from_metas(dataset, rows),
            *_from_features(dataset, rows, columns, usable),
        ]
        if _could_be_subjects(candidate, n_classes) and _is_worth_a_look(candidate, columns)
    ]
    if not candidates or not len(usable):
        return nothing
    # Copies would make any column look like a subject's, so each row counts once.
    keys, identities = content_keys(columns)
    distinct = np.unique(identities + columns.labels.astype(np.uint64), return_index=True)[1]
    if len(distinct) < columns.n_rows:
        distinct.sort()
        columns, keys = columns.take_rows(distinct), keys[distinct]
    else:
        distinct = np.arange(columns.n_rows)
    neighbors, found = _Neighbors(columns, keys), []
    for candidate in candidates:
        codes = candidate.codes[distinct]
        signs = _Signs(candidate, _agreement(codes, columns), neighbors.closeness(candidate, codes))
        if _marks_subjects(signs):
            found.append(signs)
    return _choose(found) if found else nothing
