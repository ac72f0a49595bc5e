"""The curve and the comparison for scikit-learn's arrays, selectors and learners."""

import warnings
from collections.abc import Iterable, Mapping
from functools import partial
from numbers import Integral
from typing import TypeAlias

import numpy as np
from sklearn.base import is_classifier, is_regressor
from sklearn.model_selection import BaseCrossValidator, check_cv
from sklearn.pipeline import Pipeline

from ..core.dataset import Dataset
from ..core.errors import DataWarning
from ..core.reading import ArrayLike, ColumnChoice, Groups, read_arrays
from ..validation.folds import Folds
from ..validation.judges import JUDGES, Judge
from ..validation.scorers import Scoring, find_metric
from ..validation.splits import Split, make_splits
from ..validation.truth import Truth
from .bench import Learner, Recipe
from .comparison import Comparison
from .contest import compare
from .curve import Curve, trace_curve
from .estimators import EstimatorBench
from .giveaways import find_giveaway
from .study import Study, settle

CrossValidator: TypeAlias = int | BaseCrossValidator | Iterable[Split] | None


def _target_type(given: str, recipes: Iterable[Recipe], learners: Iterable[Learner]) -> str:
    """As the user says, or else as the selectors or the learners imply."""
    steps = [s for r in recipes for s in (list(r) if isinstance(r, Pipeline) else [r])]
    kinds = [given, *(getattr(step, "target_type", "auto") for step in steps)]
    for learner in learners:
        if hasattr(learner, "get_params") and (is_classifier(learner) or is_regressor(learner)):
            kinds.append("classes" if is_classifier(learner) else "numeric")
    return next((kind for kind in kinds if kind != "auto"), "auto")


def _settle(dataset: Dataset, doubts: list[str]) -> Study:
    for doubt in doubts:
        warnings.warn(doubt, DataWarning, stacklevel=3)
    return settle(dataset)


def _given_splits(cv: CrossValidator, dataset: Dataset, study: Study) -> list[Split]:
    """scikit-learn's splits of the user's rows, as splits of the study's."""
    n_rows, origins = len(dataset.y), study.origins
    labels, groups = np.zeros(n_rows, int), np.full(n_rows, -1)
    labels[origins], groups[origins] = study.truth.labels, study.truth.units
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The groups parameter is ignored")
        found = list(check_cv(cv).split(dataset.X, labels, groups))
    splits = [
        (np.flatnonzero(np.isin(origins, train)), np.flatnonzero(np.isin(origins, test)))
        for train, test in found
    ]
    splits = [(train, test) for train, test in splits if len(train) and len(test)]
    if not splits:
        raise ValueError("cv gave no split with both training and test rows. Pass another.")
    units = study.truth.units
    is_grouped = study.grouping.groups is not None or study.n_copies
    if is_grouped and any(np.isin(units[test], units[train]).any() for train, test in splits):
        warnings.warn(
            f"{study.grouping.sentence() or study.copies_sentence()} But cv splits them, so the "
            "scores may be too high. Leave cv out, or pass a splitter such as GroupKFold.",
            DataWarning,
            stacklevel=4,
        )
    return splits


def _as_given(splits: list[Split], _truth: Truth) -> list[Split]:
    return splits


def _folds(
    dataset: Dataset, study: Study, cv: CrossValidator, n_folds: int, seed: int, scoring: Scoring
) -> Folds:
    metric = find_metric(scoring, study.truth, study.classes)
    if cv is None or isinstance(cv, Integral):
        count = n_folds if cv is None else int(cv)
        return Folds(study.truth, partial(make_splits, n_folds=count, seed=seed), metric)
    return Folds(study.truth, partial(_as_given, _given_splits(cv, dataset, study)), metric)


def accuracy_curve(
    selector: Recipe,
    X: ArrayLike,
    y: ArrayLike,
    learner: Learner = None,
    *,
    max_features: int = 20,
    n_folds: int = 10,
    seed: int = 0,
    n_jobs: int | None = None,
    categorical_features: ColumnChoice = None,
    groups: Groups = None,
    cv: CrossValidator = None,
    scoring: Scoring = None,
    sample_weight: ArrayLike = None,
    target_type: str = "auto",
) -> Curve:
    """Cross-validate a learner on the selector's first 1, 2, 3, ... picks.

    Parameters
    ----------
    selector : selector or Pipeline of transformers
        All of it is redone in every fold. One that gives its picks no order has one point.
    learner : scikit-learn estimator, default=None
        None is the built-in nearest neighbors.
    groups : array, column name, False or None, default=None
        The rows that stay in one fold. None looks for them; a date column orders the folds.
    cv : int, splitter or iterable of splits, default=None
        Replaces the `n_folds` stratified folds.
    scoring : str or scorer, default=None
        "accuracy", "balanced_accuracy", "auc", "f1", "mcc", "r2", "rmse", "mae", or a scorer of
        scikit-learn. None is accuracy, balanced accuracy if the classes are uneven, or R².

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from orangecontrib.reduct import FNDFI
    >>> accuracy_curve(FNDFI(4), *load_wine(return_X_y=True), scoring="auc").beats_chance
    True
    """
    learner = Judge.KNN if learner is None else learner
    kind = _target_type(target_type, [selector], [learner])
    dataset, doubts = read_arrays(X, y, categorical_features, kind, groups, sample_weight)
    study = _settle(dataset, doubts)
    folds = _folds(dataset, study, cv, n_folds, seed, scoring)
    curve = trace_curve(EstimatorBench(study), folds, selector, learner, max_features, n_jobs)
    first = curve.fitted[0]
    if giveaway := find_giveaway(first.data.take_columns(np.arange(first.size))):
        advice = "If that is not known in time for a prediction, pass it in never_use."
        warnings.warn(f"{giveaway.sentence()} {advice}", DataWarning, stacklevel=2)
    return curve


def compare_selectors(
    selectors: Mapping[str, Recipe],
    X: ArrayLike,
    y: ArrayLike,
    learners: Mapping[str, Learner] | None = None,
    *,
    n_folds: int = 10,
    seed: int = 0,
    n_shuffles: int = 0,
    n_jobs: int | None = None,
    categorical_features: ColumnChoice = None,
    groups: Groups = None,
    cv: CrossValidator = None,
    scoring: Scoring = None,
    sample_weight: ArrayLike = None,
    target_type: str = "auto",
) -> Comparison:
    """Cross-validate named selectors, and all features, with named learners on the same folds.

    A selector is any scikit-learn transformer or Pipeline of them. The default learners are nearest
    neighbors, a tree and an SVM. `n_shuffles` repeats it all on shuffled targets. The other
    parameters are as in `accuracy_curve`.
    """
    learners = learners or JUDGES
    kind = _target_type(target_type, selectors.values(), learners.values())
    dataset, doubts = read_arrays(X, y, categorical_features, kind, groups, sample_weight)
    study = _settle(dataset, doubts)
    folds = _folds(dataset, study, cv, n_folds, seed, scoring)
    return compare(EstimatorBench(study), folds, selectors, learners, seed, n_shuffles, n_jobs)
