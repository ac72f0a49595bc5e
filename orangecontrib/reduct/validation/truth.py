"""What validation knows of each row besides its features, and what is predicted for it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..core.columns import Columns
from ..core.dataset import take

SKEWED = 1.5  # the ratio of the largest class to the smallest


@dataclass(frozen=True, eq=False)
class Truth:
    labels: np.ndarray  # class codes; for a numeric target, its bins
    n_classes: int
    weights: np.ndarray
    units: np.ndarray  # a code shared by the rows of one subject, or by a row and its copies
    ranks: np.ndarray  # each row's place in an order that depends on content alone
    values: np.ndarray | None = None  # of a numeric target
    time: np.ndarray | None = None
    positive: int = 1  # of two classes, the one that sensitivity and F1 are about

    @classmethod
    def of(cls, columns: Columns) -> "Truth":
        """For columns that `as_cases` has put in order."""
        ranks, sizes = np.arange(columns.n_rows), columns.class_weights
        units = ranks if columns.groups is None else columns.groups
        return cls(
            columns.labels,
            len(sizes),
            columns.row_weights,
            units,
            ranks,
            columns.target,
            columns.time,
            positive=int(sizes.argmin()),
        )

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def is_numeric(self) -> bool:
        return self.values is not None

    @property
    def target(self) -> np.ndarray:
        return self.labels if self.values is None else self.values

    @cached_property
    def class_weights(self) -> np.ndarray:
        return np.bincount(self.labels, self.weights, self.n_classes)

    @cached_property
    def n_present(self) -> int:
        """The number of classes that have rows."""
        return int(np.count_nonzero(self.class_weights))

    @property
    def is_skewed(self) -> bool:
        sizes = self.class_weights[self.class_weights > 0]
        return not self.is_numeric and bool(sizes.max() >= SKEWED * sizes.min())

    def balanced_weights(self, balance: float = 1.0) -> np.ndarray:
        """Weights that sum to 1. At a balance of 1 every class weighs the same; 0 changes none."""
        weights = self.weights / self.class_weights[self.labels] ** balance
        return weights / weights.sum()

    def n_effective(self, balance: float) -> float:
        """How many independent rows of equal weight these rows are worth (Kish)."""
        return float(1 / np.sum(np.bincount(self.units, self.balanced_weights(balance)) ** 2))

    def take(self, rows: np.ndarray) -> "Truth":
        return replace(
            self,
            labels=self.labels[rows],
            weights=self.weights[rows],
            units=self.units[rows],
            ranks=self.ranks[rows],
            values=take(self.values, rows),
            time=take(self.time, rows),
        )


class Prediction(NamedTuple):
    values: np.ndarray  # class codes, or numbers
    probabilities: np.ndarray | None = None  # rows x classes

    def take(self, rows: np.ndarray) -> "Prediction":
        return Prediction(self.values[rows], take(self.probabilities, rows))


def joined(parts: list[Prediction] | tuple[Prediction, ...]) -> Prediction:
    values = np.concatenate([part.values for part in parts])
    probabilities = [part.probabilities for part in parts if part.probabilities is not None]
    return Prediction(
        values, np.vstack(probabilities) if len(probabilities) == len(parts) else None
    )


def guess(known: Truth, n_rows: int, balance: float = 0.0) -> Prediction:
    """The best prediction without any feature: the commonest class, or the mean."""
    if known.values is not None:
        return Prediction(np.full(n_rows, np.average(known.values, weights=known.weights)))
    shares = np.bincount(known.labels, known.balanced_weights(balance), known.n_classes).round(12)
    return Prediction(np.full(n_rows, known.class_weights.argmax()), np.tile(shares, (n_rows, 1)))
