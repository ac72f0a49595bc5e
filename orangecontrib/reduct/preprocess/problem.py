"""An Orange table, preprocessors and learners, as the evaluation core takes them."""

from typing import Any, Self

import numpy as np
from Orange.data import Table

from ..core.dataset import Dataset
from ..core.target import labelled_rows
from ..evaluation.problem import Problem, Split
from ..validation.judges import Prediction
from . import provenance
from .preprocessor import SelectFeatures, apply_quietly, steps_of
from .tables import check_table, class_column, keep_features, to_dataset


class _TableSplit(Split):
    def __init__(self, train: Table, test: Table, size: int) -> None:
        names = [variable.name for variable in train.domain.attributes]
        n_classes = len(train.domain.class_var.values)
        super().__init__(class_column(train).astype(int), len(test), n_classes, names, size)
        self.train, self.test = train, test.transform(train.domain)

    def _datasets(self) -> tuple[Dataset, Dataset]:
        return to_dataset(self.train), to_dataset(self.test)

    def _predict(self, learner: Any, size: int) -> Prediction:
        features = self.train.domain.attributes
        train = self.train if size == len(features) else keep_features(self.train, features[:size])
        model = learner(train)
        classes, probabilities = model(self.test, model.ValueProbs)
        return Prediction(classes.astype(int), probabilities)


class TableProblem(Problem):
    """The table's rows that have a class. Callers must say so if it was already reduced."""

    def __init__(self, table: Table) -> None:
        check_table(table)
        self.table = table[np.sort(labelled_rows(to_dataset(table))[0])]
        provenance.unmark(self.table)
        self.labels = class_column(self.table).astype(int)
        self.n_classes = len(table.domain.class_var.values)
        self.n_features = len(table.domain.attributes)

    def take_rows(self, rows: np.ndarray) -> Self:
        return type(self)(self.table[rows])

    def with_labels(self, labels: np.ndarray) -> Self:
        table = self.table
        return type(self)(Table.from_numpy(table.domain, table.X, labels, table.metas, table.W))

    def _split(self, recipe: Any, train: np.ndarray, test: np.ndarray, reach: int) -> Split:
        steps, table = steps_of(recipe), self.table[train]
        last = steps.pop() if steps and isinstance(steps[-1], SelectFeatures) else None
        for step in steps:
            table = apply_quietly(step, table)
        size = len(table.domain.attributes)
        if last is not None:
            selection = last.select(table, reach)
            size, features = selection.size, table.domain.attributes
            table = keep_features(table, [features[c] for c in selection.order[: max(reach, size)]])
        return _TableSplit(table, self.table[test], size)
