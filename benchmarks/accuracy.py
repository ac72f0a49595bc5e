"""Plain cross-validated accuracy, with the selection before the folds or inside them."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import clone
from sklearn.model_selection import StratifiedKFold

from orangecontrib.reduct.core.dataset import Dataset
from orangecontrib.reduct.selectors.base import Selector

from .tables import categorical_mask, load

Columns = tuple[int, ...]
Record = dict[str, Any]
ALL_FEATURES = "All features"


def picks(dataset: Dataset, *selectors: Selector) -> Columns:
    """The columns that a chain of selectors keeps, in order."""
    columns = np.arange(dataset.X.shape[1])
    for selector in selectors:
        kept = clone(selector).set_params(n_jobs=1).select(dataset).selected
        columns, dataset = columns[kept], dataset.take_columns(kept)
    return tuple(columns.tolist())


class Trial:
    """One data set, its folds, and the learners that judge subsets of its columns."""

    def __init__(
        self, folder: Path, name: str, learners: Mapping[str, Any], n_folds: int, seed: int = 0
    ) -> None:
        table = load(folder, name)
        self.name, self.learners, self.seed = name, learners, seed
        self.dataset = Dataset(table.X, table.Y, categorical_mask(table))
        # Only wpbc has gaps: four cells.
        self._filled = np.where(np.isnan(table.X), np.nanmedian(table.X, axis=0), table.X)
        self.folds = list(
            StratifiedKFold(n_folds, shuffle=True, random_state=seed).split(table.X, table.Y)
        )
        self._score = cache(self._score_fold)

    def _score_fold(self, learner: str, columns: frozenset[int], fold: int) -> float:
        (train, test), X, y = self.folds[fold], self._filled[:, sorted(columns)], self.dataset.y
        return clone(self.learners[learner]).fit(X[train], y[train]).score(X[test], y[test])

    def _record(
        self, method: str, protocol: str, learner: str, subsets: Sequence[Columns]
    ) -> Record:
        scores = [
            self._score(learner, frozenset(subset), fold) for fold, subset in enumerate(subsets)
        ]
        return {
            "set": self.name,
            "seed": self.seed,
            "method": method,
            "protocol": protocol,
            "learner": learner,
            "accuracy": 100 * np.mean(scores),
            "size": np.mean([len(subset) for subset in subsets]),
        }

    def before_folds(self, method: str, candidates: Sequence[Columns]) -> list[Record]:
        """The papers' way: for each learner the best of these subsets, chosen from all rows."""
        return [
            max(
                (
                    self._record(method, "before", learner, [c] * len(self.folds))
                    for c in candidates
                ),
                key=lambda record: (round(record["accuracy"], 9), -record["size"]),
            )
            for learner in self.learners
        ]

    def inside_folds(self, choose: Callable[[Dataset], Mapping[str, Columns]]) -> list[Record]:
        """`choose` sees one fold's training rows, and gives each method's subset."""
        chosen = [choose(self.dataset.take_rows(train)) for train, _ in self.folds]
        return [
            self._record(method, "inside", learner, [subsets[method] for subsets in chosen])
            for method in chosen[0]
            for learner in self.learners
        ]


def _quietly(study: Callable[..., list[Record]], *arguments: Any) -> list[Record]:
    with warnings.catch_warnings(action="ignore"):  # such as a class with fewer rows than folds
        return study(*arguments)


def run_each(study: Callable[..., list[Record]], calls: Iterable[tuple]) -> pd.DataFrame:
    results = Parallel(n_jobs=-1, verbose=10)(delayed(_quietly)(study, *call) for call in calls)
    return pd.DataFrame([record for records in results for record in records])
