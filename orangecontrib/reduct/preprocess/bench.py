"""Orange's tables, preprocessors and learners on the evaluation bench."""

from dataclasses import replace
from functools import partial

import numpy as np
from Orange.data import Table

from ..core.groups.grouping import GroupChoice, grouped_by
from ..evaluation.bench import Bench, Fold, Learner, Recipe, Step
from ..evaluation.study import Study, settle
from ..selectors.base import Selector
from ..validation.folds import Folds
from ..validation.metrics import suitable_metric
from ..validation.splits import make_splits
from ..validation.truth import Prediction
from . import provenance
from .preprocessor import SelectFeatures, steps_of
from .tables import check_table, class_column, keep_features, to_dataset

N_FOLDS, SEED = 10, 0


class TableBench(Bench):
    """Callers must say so if the table's features were already chosen from its rows."""

    def __init__(self, table: Table, groups: GroupChoice = None) -> None:
        check_table(table)
        super().__init__(settle(grouped_by(to_dataset(table), groups)))
        self.table = table

    def folds(self, scoring: str = "", n_folds: int = N_FOLDS) -> Folds:
        splitter, truth = partial(make_splits, n_folds=n_folds, seed=SEED), self.study.truth
        return Folds(truth, splitter, suitable_metric(scoring, truth))

    def steps(self, recipe: Recipe) -> list[Step]:
        return steps_of(recipe)

    def _source(self, fold: Fold) -> Table:
        return self.table if fold.table is None else fold.table

    def selector_in(self, step: Step, fold: Fold) -> Selector | None:
        if not isinstance(step, SelectFeatures):
            return None
        domain = self._source(fold).domain
        if fold.size == len(domain.attributes):
            return step.selector_for(domain.attributes)
        return step.selector_for([domain[name] for name in fold.selected])

    def _tables(self, fold: Fold, size: int) -> list[Table]:
        """The training and test rows, with the first features and the fold's targets."""
        source = self._source(fold)
        narrow = keep_features(source, [source.domain[name] for name in fold.features[:size]])
        tables = []
        for rows in fold.split:
            part = narrow[self.study.origins[rows] if fold.table is None else rows]
            truth = fold.truth.take(rows)
            y = truth.target if truth.is_numeric else self.study.classes[truth.labels]
            weights = None if fold.data.weights is None else truth.weights
            tables.append(
                Table.from_numpy(part.domain, part.X, y, part.metas, weights, part.attributes)
            )
            provenance.unmark(tables[-1])
        return tables

    def _transform(self, step: Step, fold: Fold, reach: int) -> Fold:
        (train, test), (train_rows, test_rows) = self._tables(fold, fold.size), fold.split
        new = step(train)
        places = np.searchsorted(train.ids, new.ids).clip(max=len(train) - 1)  # it may drop rows
        rows = np.concatenate([train_rows[places], test_rows])
        table = Table.concatenate([new, test.transform(new.domain)], ignore_domains=True)
        truth, features = fold.truth.take(rows), to_dataset(table)
        if truth.is_numeric:
            truth = replace(truth, values=class_column(table))
        else:
            by_value = np.argsort(self.study.classes)
            labels = by_value[np.searchsorted(self.study.classes[by_value], class_column(table))]
            truth = replace(truth, labels=labels)
        data = replace(
            fold.data.take_columns(np.empty(0, int)).take_rows(rows),
            X=features.X,
            y=truth.target.astype(float),
            categorical=features.categorical,
            names=features.names,
        )
        split = np.arange(len(new)), np.arange(len(new), len(table))
        return Fold(data, truth, split, table.X.shape[1], fold.n_candidates, table=table)

    def _predict(self, learner: Learner, fold: Fold, size: int) -> Prediction:
        train, test = self._tables(fold, size)
        model = learner(train)
        if fold.truth.is_numeric:
            return Prediction(model(test))
        values, probabilities = model(test, model.ValueProbs)
        return from_orange(self.study, values, probabilities)


def from_orange(study: Study, values: np.ndarray, probabilities: np.ndarray) -> Prediction:
    """A prediction in Orange's class values, as one in the study's codes."""
    classes = study.classes.astype(int)
    codes = np.zeros(probabilities.shape[1], int)
    codes[classes] = np.arange(len(classes))
    return Prediction(codes[values.astype(int)], probabilities[:, classes])


def to_orange(study: Study, prediction: Prediction, n_values: int) -> Prediction:
    """The other way round; the target has `n_values` values, some perhaps without rows."""
    if prediction.probabilities is None:
        return prediction
    probabilities = np.zeros((len(prediction.values), n_values))
    probabilities[:, study.classes.astype(int)] = prediction.probabilities
    return Prediction(study.classes[prediction.values].astype(float), probabilities)
