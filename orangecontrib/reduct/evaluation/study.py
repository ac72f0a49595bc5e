"""A dataset made ready for cross-validation: its usable rows, and which belong together."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..core.cases import Cases, find_cases
from ..core.columns import Columns
from ..core.dataset import Dataset, take
from ..core.groups.grouping import Grouping
from ..core.preparation import Rules, prepare
from ..core.target import labelled_rows
from ..core.wording import listed
from ..validation.splits import sample
from ..validation.truth import Truth

_POSITIVE = ("1", "1.0", "true", "yes", "y", "positive", "pos", "present", "case")
_NEGATIVE = ("no", "n", "negative", "absent", "control", "healthy", "well", "normal", "benign")
_POSITIVITY = dict.fromkeys(_POSITIVE, 1) | dict.fromkeys(_NEGATIVE, -1)
_LEAST_ROWS, _STRAY_SHARE = 5, 0.05  # the share is of the largest class
_COPIES_TO_MENTION = 0.1  # of any one class


@dataclass(frozen=True, eq=False)
class Study:
    """Rows that all have a target, in the order of the user's table."""

    dataset: Dataset  # its y is the truth's target, and its groups are settled
    truth: Truth
    origins: np.ndarray  # each row's place in the user's table
    classes: np.ndarray  # the user's label for each class code
    class_names: list[str]
    grouping: Grouping
    n_copies: int  # rows that copy another, if they are enough to matter
    n_rows: int  # before any sample was taken
    strays: list[str]  # classes too small to take part

    @property
    def is_sampled(self) -> bool:
        return len(self.truth) < self.n_rows

    def copies_sentence(self) -> str:
        if not self.n_copies:
            return ""
        return f"{self.n_copies:,} rows are copies, and are kept together with their originals."

    def sentences(self) -> list[str]:
        """On the rows that stay together, and those that take no part."""
        found = [self.grouping.sentence(), self.copies_sentence()]
        if self.strays:
            names = listed((f"“{name}”" for name in self.strays), len(self.strays))
            found.append(f"The score leaves out {names}, with too few rows to learn from.")
        return list(filter(None, found))

    def sampled(self, most_rows: int, seed: int) -> "Study":
        rows, truth = sample(self.truth, most_rows, seed)
        if len(rows) == len(self.truth):
            return self
        dataset = replace(self.dataset.take_rows(rows), weights=_unless_even(truth.weights))
        return replace(self, dataset=dataset, truth=truth, origins=self.origins[rows])

    def with_targets_of(self, donors: np.ndarray) -> "Study":
        truth = replace(
            self.truth, labels=self.truth.labels[donors], values=take(self.truth.values, donors)
        )
        return replace(
            self, dataset=replace(self.dataset, y=truth.target.astype(float)), truth=truth
        )


def _unless_even(weights: np.ndarray) -> np.ndarray | None:
    return None if np.all(weights == 1) else weights


def _units(columns: Columns, cases: Cases) -> np.ndarray:
    """For each case, a code shared by its group, and by any group that holds a copy of it."""
    if cases.groups is None:
        return cases.originals
    ungrouped, originals = find_cases(replace(columns, groups=None)), np.empty(columns.n_rows, int)
    originals[ungrouped.rows] = ungrouped.originals
    links = sparse.csr_array((np.ones(len(cases.rows)), (cases.groups, originals[cases.rows])))
    return connected_components(links @ links.T, directed=False)[1][cases.groups]


def _count_copies(labels: np.ndarray, originals: np.ndarray) -> int:
    is_copy = np.diff(originals, prepend=-1) == 0
    shares = np.bincount(labels, is_copy) / np.bincount(labels)
    return int(is_copy.sum()) if shares.max() >= _COPIES_TO_MENTION and is_copy.sum() >= 5 else 0


def _positive_class(names: list[str], sizes: np.ndarray) -> int:
    """By a name such as yes or healthy; else the rarer, and of two alike the later name."""
    ranks = [
        (_POSITIVITY.get(name.strip().lower(), 0), -size, name)
        for name, size in zip(names, sizes, strict=True)
    ]
    return ranks.index(max(ranks))


def _without_strays(dataset: Dataset) -> tuple[Dataset, list[str]]:
    """A third class of a few rows cannot be learnt, yet would make a third of a balanced score."""
    if dataset.numeric_target:
        return dataset, []
    rows, labels = labelled_rows(dataset)
    sizes = np.maximum(np.bincount(labels), np.bincount(labels, take(dataset.weights, rows)))
    is_stray = (sizes < _LEAST_ROWS) & (sizes < _STRAY_SHARE * sizes.max())
    if not is_stray.any() or np.count_nonzero(~is_stray) < 2:
        return dataset, []
    weights = np.ones(len(dataset.y)) if dataset.weights is None else dataset.weights.copy()
    weights[rows[is_stray[labels]]] = 0
    examples = rows[np.searchsorted(labels, np.flatnonzero(is_stray))]
    return replace(dataset, weights=weights), sorted(map(dataset.class_name, examples))


def settle(dataset: Dataset) -> Study:
    """Find the groups and copies once, on all rows, for every fold to use."""
    dataset, strays = _without_strays(dataset)
    table, prepared_rows = prepare(dataset, Rules()), labelled_rows(dataset)[0]
    columns, grouping = table.columns, table.record.grouping
    cases = find_cases(columns)
    is_first = np.diff(columns.labels[cases.rows], prepend=-1) != 0
    labels, examples = np.cumsum(is_first) - 1, prepared_rows[cases.rows[is_first]]
    names = [dataset.class_name(row) for row in examples]
    weights = np.ones(len(labels)) if cases.weights is None else cases.weights
    ranks = np.argsort(prepared_rows[cases.rows], kind="stable")
    origins = prepared_rows[cases.rows[ranks]]
    truth = Truth(
        labels[ranks],
        len(examples),
        weights[ranks],
        _units(columns, cases)[ranks],
        ranks,
        dataset.y[origins] if dataset.numeric_target else None,
        take(columns.time, cases.rows[ranks]),
        _positive_class(names, np.bincount(labels, weights)),
    )
    is_whole = np.array_equal(origins, np.arange(len(dataset.y)))
    settled = replace(
        dataset if is_whole else dataset.take_rows(origins),
        y=truth.target.astype(float),
        class_names=names,
        weights=_unless_even(truth.weights),
        groups=take(cases.groups, ranks),
        time=truth.time,
        ordered_by=grouping.ordered_by,
        group_source=grouping.source,
        metas={},
    )
    classes = np.array(dataset.y[examples].tolist())
    n_copies = _count_copies(labels, cases.originals)
    return Study(settled, truth, origins, classes, names, grouping, n_copies, len(truth), strays)
