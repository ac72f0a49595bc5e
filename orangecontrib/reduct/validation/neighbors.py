"""The built-in judge: nearest neighbors on standardized features, trained for its metric."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..core.columns import Columns
from ..core.distances import Distances, gap_scales
from ..core.progress import checkpoint, spans
from ..measures.nearest import Voters, vote, vote_on_prefixes
from .truth import Prediction, Truth, joined

LEAST_NEIGHBORS = 5
_PAIRS_AT_ONCE, _PRODUCTS_AT_ONCE = 2e6, 1e10  # so that Cancel is prompt


def count_neighbors(truth: Truth, balance: float) -> int:
    """Five, and more as a rare class or uneven weights make a row worth less."""
    n_rows, weights = len(truth), truth.balanced_weights(balance)
    dilution = max(0.0, n_rows * (weights @ weights) - 1)
    if truth.is_numeric:  # a mean of five is a fifth as noisy as the target itself
        extra = np.sqrt(n_rows * (0.25 + dilution))
    else:
        extra = 2 * np.sqrt(n_rows * dilution) / max(1, truth.n_present - 1)
    return min(n_rows, max(LEAST_NEIGHBORS, min(round(LEAST_NEIGHBORS + extra), n_rows // 3)))


class Neighbors:
    """`truth` describes the rows of `train`, and `balance` is the metric's."""

    def __init__(self, train: Columns, truth: Truth, balance: float) -> None:
        self.train, self.truth = train, truth
        self.count = count_neighbors(truth, balance)
        weights = truth.balanced_weights(balance)
        # Among five, nearness only breaks a tied vote.
        taper = max(0.01, 1 - LEAST_NEIGHBORS / self.count)
        if truth.values is None:
            self._voters = Voters(truth.labels.astype(np.int64), weights, weights, taper)
        else:
            self._voters = Voters(
                np.zeros(len(truth), np.int64), weights * truth.values, weights, taper
            )
        self._n_slots = 1 if truth.is_numeric else truth.n_classes

    def _prediction(self, votes: np.ndarray) -> Prediction:
        if self.truth.is_numeric:
            return Prediction(votes[:, 0])
        return Prediction(votes.round(12).argmax(axis=1), votes)

    @cached_property
    def _distances(self) -> Distances:
        return Distances(self.train)

    def predict(self, test: Columns) -> Prediction:
        """On all columns."""
        votes = np.zeros((test.n_rows, self._n_slots))
        longest = min(
            _PAIRS_AT_ONCE / self.train.n_rows, _PRODUCTS_AT_ONCE / self.train.matrix.size
        )
        for span in spans(test.n_rows, longest):
            checkpoint()
            squares = self._distances.of(test.take_rows(np.arange(span.start, span.stop)))
            vote(np.ascontiguousarray(squares), self._voters, np.empty(self.count), votes[span])
        return self._prediction(votes)

    @cached_property
    def _dense(self) -> tuple[np.ndarray, np.ndarray]:
        return self.train.block(slice(None)), gap_scales(self.train)

    def predict_prefixes(
        self, test: np.ndarray, order: np.ndarray, sizes: Sequence[int]
    ) -> list[Prediction]:
        """On the first columns of `order`, for each of the ascending sizes. `test` is dense."""
        (train, scales), n_test = self._dense, test.shape[1]
        wanted, parts = np.array(sizes, np.int64), []
        for span in spans(
            n_test, 20 * _PAIRS_AT_ONCE / len(self.truth) / (sizes[-1] + 5 * len(sizes))
        ):
            checkpoint()
            votes = np.zeros((len(sizes), span.stop - span.start, self._n_slots))
            vote_on_prefixes(
                train,
                np.ascontiguousarray(test[:, span]),
                scales,
                np.ascontiguousarray(order, np.int64),
                wanted,
                self._voters,
                np.empty(self.count),
                np.empty(len(self.truth)),
                votes,
            )
            parts.append([self._prediction(each) for each in votes])
        return [joined(pieces) for pieces in zip(*parts, strict=True)]
