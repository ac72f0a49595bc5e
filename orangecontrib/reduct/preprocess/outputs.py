"""Records as Orange tables."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from Orange.data.util import get_unique_names
from Orange.evaluation import Results
from scipy import sparse

from ..evaluation.comparison import Comparison
from ..evaluation.study import Study
from ..validation.folds import Folds
from ..validation.splits import make_splits
from ..validation.truth import Prediction
from .bench import N_FOLDS, SEED, to_orange
from .listing import Listing
from .tables import class_column, keep_features

FOLD, BEATS_CHANCE = "Fold", "Beats chance"


def named_table(
    name: str,
    numbers: dict[str, np.ndarray],
    texts: dict[str, list[str]],
    flags: tuple[str, ...] = (),
) -> Table:
    attributes = [
        DiscreteVariable(title, ("No", "Yes")) if title in flags else ContinuousVariable(title)
        for title in numbers
    ]
    metas = np.array(list(texts.values()), object).T
    X = np.array(list(numbers.values()), float).reshape(len(numbers), len(metas)).T
    table = Table.from_numpy(Domain(attributes, None, map(StringVariable, texts)), X, None, metas)
    table.name = name
    return table


def scores_table(listing: Listing, extra: Mapping[str, np.ndarray]) -> Table:
    """A row for each feature, in the order of the input."""
    numbers = {
        "Selected": listing.kept,
        "Rank": listing.ranks,
        "Score": listing.scores,
        **listing.parts,
        **extra,
    }
    texts = {"Feature": listing.names, "Reason": listing.reasons}
    table = named_table("Feature Scores", numbers, texts, flags=("Selected", BEATS_CHANCE))
    return table if np.all(np.diff(listing.as_input) > 0) else table[listing.as_input]


def comparison_table(comparison: Comparison) -> Table:
    frame = comparison.to_frame()
    texts = {"Selector": frame.index.tolist(), "Error": frame.pop("Error").tolist()}
    return named_table("Comparison", {title: frame[title].to_numpy() for title in frame}, texts)


def evaluation_results(
    table: Table, study: Study, folds: Folds, predictions: Mapping[str, Prediction]
) -> Results | None:
    """Named out-of-fold predictions, for Confusion Matrix and ROC Analysis."""
    if not predictions:
        return None
    n_values = len(getattr(table.domain.class_var, "values", ()))
    found = [to_orange(study, prediction, n_values) for prediction in predictions.values()]
    rows = study.origins[folds.rows]
    edges = np.searchsorted(folds.numbers, np.arange(len(folds) + 1)).tolist()
    results = Results(
        table,
        row_indices=rows,
        folds=[slice(*pair) for pair in pairwise(edges)],
        score_by_folds=False,
        actual=class_column(table)[rows],
        predicted=np.array([each.values for each in found], float),
        probabilities=np.array([each.probabilities for each in found]) if n_values else None,
    )
    results.learner_names = list(predictions)
    return results


def with_folds(table: Table, study: Study, n_folds: int = N_FOLDS) -> Table:
    """The table with each row's fold as its first meta, for "Cross validation by feature".

    Folds ordered by date are no partition, so each test block stands for itself, and the earliest
    rows form one more. A feature that groups the rows becomes a meta, so that no learner uses it.
    """
    truth = study.truth
    numbers = np.full(len(table), np.nan)
    splits = make_splits(truth, n_folds, SEED)
    numbers[study.origins] = len(splits)
    for number, (_, test) in enumerate(splits):
        numbers[study.origins[test]] = number
    values = [str(number + 1) for number in range(int(np.nanmax(numbers)) + 1)]
    fold = DiscreteVariable(get_unique_names(table.domain, FOLD), values)
    features, grouping = table.domain.attributes, study.grouping.columns
    if grouping:
        kept = [variable for column, variable in enumerate(features) if column not in grouping]
        table = keep_features(table, kept, [features[column] for column in grouping])
    domain = Domain(table.domain.attributes, table.domain.class_vars, [fold, *table.domain.metas])
    metas = table.metas.toarray() if sparse.issparse(table.metas) else table.metas
    metas = np.column_stack([numbers.astype(object), metas])
    result = Table.from_numpy(
        domain, table.X, table.Y, metas, table.W, dict(table.attributes), table.ids
    )
    result.name = table.name
    return result
