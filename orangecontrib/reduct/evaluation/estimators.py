"""scikit-learn's transformers and learners on the bench."""

from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from ..core.dataset import Dataset, Matrix
from ..core.reading import read_arrays
from ..selectors.base import Selector
from ..validation.judges import class_prediction
from ..validation.truth import Prediction
from .bench import Bench, Fold, Learner, Recipe, Step


def _values(dataset: Dataset, size: int | None = None) -> Matrix | pd.DataFrame:
    """The first columns, under their names if they have any."""
    X = dataset.X[:, :size]
    if dataset.names is None or not isinstance(X, np.ndarray):
        return X
    return pd.DataFrame(X, columns=dataset.names[:size])


def _importances(model: BaseEstimator | None) -> np.ndarray | None:
    if model is not None and hasattr(model, "coef_"):
        return np.abs(np.atleast_2d(model.coef_)).sum(axis=0)
    return getattr(model, "feature_importances_", None)


def _ranking(selector: BaseEstimator) -> np.ndarray | None:
    """A fitted selector's columns from the best, those kept first; None if it has no such order."""
    is_kept = selector.get_support()
    scores = getattr(selector, "scores_", None)
    if scores is None:
        scores = _importances(getattr(selector, "estimator_", None))
    if scores is None:
        return None
    if hasattr(selector, "ranking_"):  # an elimination, whose model saw only the kept columns
        weights, scores = scores, -selector.ranking_.astype(float)
        scores[is_kept] = weights
    return np.lexsort((-np.nan_to_num(scores, nan=-np.inf), ~is_kept))


class EstimatorBench(Bench):
    def steps(self, recipe: Recipe) -> list[Step]:
        if isinstance(recipe, Pipeline):
            return [step for _, part in recipe.steps for step in self.steps(part)]
        return [] if recipe in (None, "passthrough") else [recipe]

    def selector_in(self, step: Step, fold: Fold) -> Selector | None:
        return step if isinstance(step, Selector) else None

    def _fitted(self, estimator: BaseEstimator, fold: Fold, size: int) -> BaseEstimator:
        train, truth = fold.data.take_rows(fold.split[0]), fold.truth.take(fold.split[0])
        y = truth.target if truth.is_numeric else self.study.classes[truth.labels]
        is_weighted = train.weights is not None and has_fit_parameter(estimator, "sample_weight")
        options = {"sample_weight": train.weights} if is_weighted else {}
        estimator = clone(estimator)
        estimator.fit(_values(train, size), y, **options)
        return estimator

    def _transform(self, step: Step, fold: Fold, reach: int) -> Fold:
        fitted = self._fitted(step, fold, fold.size)
        if hasattr(fitted, "get_support"):
            kept, ranking = fitted.get_support(indices=True), _ranking(fitted)
            order = kept if ranking is None else ranking[: max(reach, len(kept))]
            return replace(fold.keeping(order, len(kept), fold.size), is_ranked=ranking is not None)
        names = None
        if hasattr(fitted, "get_feature_names_out"):
            names = list(fitted.get_feature_names_out(fold.features))
        new = read_arrays(fitted.transform(_values(fold.data)), fold.truth.labels)[0]
        data = replace(fold.data, X=new.X, categorical=new.categorical, names=names)
        return Fold(data, fold.truth, fold.split, new.X.shape[1], fold.n_candidates, fold.is_ranked)

    def _predict(self, learner: Learner, fold: Fold, size: int) -> Prediction:
        model = self._fitted(learner, fold, size)
        test = _values(fold.data.take_rows(fold.split[1]), size)
        if fold.truth.is_numeric:
            return Prediction(np.ravel(model.predict(test)))
        codes = pd.Index(self.study.classes).get_indexer(model.classes_)
        return class_prediction(model, test, codes, fold.truth.n_classes)
