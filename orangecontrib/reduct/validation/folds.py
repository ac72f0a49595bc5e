"""Scoring the predictions made on a set of splits, and testing them against chance."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum
from functools import cached_property

import numpy as np

from .estimate import LEVEL, Estimate, averaged
from .metrics import AUC, RANK_CORRELATION, Metric, default_metric
from .splits import Split
from .truth import Prediction, Truth, joined

_FEW_CASES = 10
_PROMISING = {AUC: 0.7, RANK_CORRELATION: 0.3}


class Verdict(Enum):
    BEATS_CHANCE = "better than chance"
    RANKS_WELL = "better than chance by its ranking of the rows alone"
    TOO_FEW = "too few cases to tell"
    CHANCE = "no better than chance"


class Folds:
    """Splits, and the metric that scores what is predicted for their test rows."""

    def __init__(
        self, truth: Truth, splitter: Callable[[Truth], list[Split]], metric: Metric
    ) -> None:
        self.truth, self.splitter, self.metric = truth, splitter, metric
        self.splits = splits = splitter(truth)
        self.rows = np.concatenate([test for _, test in splits])  # in the order predicted
        self.tested = truth.take(self.rows)
        self.numbers = np.repeat(np.arange(len(splits)), [len(test) for _, test in splits])

    def redrawn(self, truth: Truth) -> "Folds":
        """The same kind of folds, for shuffled targets."""
        return Folds(truth, self.splitter, self.metric)

    def __len__(self) -> int:
        return len(self.splits)

    @cached_property
    def chance(self) -> float:
        return self.metric.chance(self.tested)

    @cached_property
    def _views(self) -> list[tuple[np.ndarray, Truth]]:
        """Each fold's rows. One that lacks a class borrows it from all folds, at a fold's share."""
        views = []
        for number in range(len(self)):
            is_own = self.numbers == number
            lacking = np.bincount(self.tested.labels[is_own], minlength=self.truth.n_classes) == 0
            rows = np.flatnonzero(is_own | lacking[self.tested.labels])
            view = self.tested.take(rows)
            weights = np.where(is_own[rows], view.weights, view.weights / len(self))
            views.append((rows, replace(view, weights=weights)))
        return views

    def measure(self, prediction: Prediction, metric: Metric) -> Estimate:
        """From the joined predictions, without each fold's score."""
        mean, influence = metric.measure(self.tested, prediction)
        balance = float(metric.balance > 0)
        by_row = np.bincount(self.rows, self.tested.balanced_weights(balance))
        units, n_units = self.tested.units, self.tested.n_effective(balance)
        if self.truth.time is not None:  # rows that are near in time err alike
            units, n_units = self.numbers, min(n_units, len(self))
        return Estimate(
            metric,
            min(mean, 1.0) if metric.is_share else mean,  # rounding must not exceed 100%
            folds=np.empty(0),
            influence=np.bincount(units, influence),
            n_units=n_units,
            n_rows=float(1 / (by_row @ by_row)),
        )

    def score(self, predictions: Sequence[Prediction]) -> Estimate:
        """From each fold's predictions."""
        prediction = joined(list(predictions))
        folds = [self.metric.measure(view, prediction.take(rows))[0] for rows, view in self._views]
        return replace(self.measure(prediction, self.metric), folds=np.array(folds))

    @property
    def n_cases(self) -> int:
        """The independent units outside the largest class, which bound what can be shown."""
        truth = self.tested
        if truth.is_numeric:
            return len(np.unique(truth.units)) // 2
        counts = [
            len(np.unique(truth.units[truth.labels != c]))
            for c in np.argsort(truth.class_weights)[-2:]
        ]
        return min(counts)

    def verdict(self, predictions: Sequence[Prediction], n_tried: int = 1) -> Verdict:
        """On one or more learners' joined predictions, the best of `n_tried` such.

        A classifier can rank the rows well and still put its threshold badly, so either the
        usual score or the ranking may beat chance.
        """
        ranking = RANK_CORRELATION if self.truth.is_numeric else AUC
        # The second chance has the stricter level, so that noise seldom passes either.
        for metric, level in ((default_metric(self.truth), LEVEL), (ranking, LEVEL / 10)):
            estimate = averaged([self.measure(each, metric) for each in predictions])
            if estimate.bounds(level / n_tried)[0] > metric.chance(self.tested):
                return Verdict.RANKS_WELL if metric is ranking else Verdict.BEATS_CHANCE
        if self.n_cases < _FEW_CASES or estimate.mean >= _PROMISING[ranking]:
            return Verdict.TOO_FEW
        return Verdict.CHANCE
