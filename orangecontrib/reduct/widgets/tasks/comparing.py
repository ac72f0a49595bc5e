"""Compare Selectors' work, which runs off the GUI thread, and the columns that show it."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from Orange.data import Table, Variable
from Orange.data.util import get_unique_names_duplicates
from Orange.evaluation import Results

from ...evaluation.comparison import Comparison, compare
from ...preprocess import SelectFeatures
from ...preprocess.outputs import comparison_table, evaluation_results
from ...preprocess.preprocessor import recipe_name, steps_of
from ...preprocess.problem import TableProblem
from ...preprocess.tables import source_columns, table_doubts
from ...validation.judges import STANDARD_LEARNERS
from ..views.table import Column, number_column, text_column

_PERCENT, _WHOLE, _DECIMAL = "{:.1%}".format, "{:.0f}".format, "{:.2f}".format
_DUELS = "against each other row with each learner, by a corrected t-test at 5%."
_COLUMNS = {
    "Spread": ("± Spread", "The standard deviation of the accuracy over the folds.", _PERCENT),
    "Features": ("Features", "The mean number of features kept.", "{:,.1f}".format),
    "Stability": ("Stability", "Nogueira's index: 1 if all folds agree, 0 as by chance.", _DECIMAL),
    "Seconds": ("Seconds", "The time for one selection.", "{:.3f}".format),
    "Wins": ("Wins", f"Significant wins {_DUELS}", _WHOLE),
    "Ties": ("Ties", f"Differences too small to trust {_DUELS}", _WHOLE),
    "Losses": ("Losses", f"Significant losses {_DUELS}", _WHOLE),
    "Mean reciprocal rank": (
        "MRR",
        "Mean reciprocal rank: 1 if best with every learner.",
        _DECIMAL,
    ),
    "Shuffled": ("Shuffled", "The mean accuracy with shuffled classes.", _PERCENT),
    "p": ("p", "How often shuffled classes scored as well. Small is good.", "{:.3f}".format),
}


class Study(NamedTuple):
    data: Table
    comparison: Comparison
    recipes: list[Any]  # for each entry after the first
    table: Table
    results: Results | None
    doubts: list[str]
    sources: dict[str, list[Variable]]  # the data's columns behind each feature that can be chosen


def _parameters(recipe: Any) -> set[str]:
    selectors = (step.selector for step in steps_of(recipe) if isinstance(step, SelectFeatures))
    return {
        f"{name.replace('n_features_to_select', 'k')}={value}"
        for selector in selectors
        for name, value in selector.get_params().items()
    }


def _names(recipes: list[Any]) -> list[str]:
    """Recipes of the same name are told apart by the parameters in which they differ."""
    plain, names = [recipe_name(recipe) for recipe in recipes], []
    for name, recipe in zip(plain, recipes, strict=True):
        namesakes = [_parameters(r) for n, r in zip(plain, recipes, strict=True) if n == name]
        own = ", ".join(sorted(_parameters(recipe) - set.intersection(*namesakes)))
        names.append(f"{name} ({own})" if own else name)
    return get_unique_names_duplicates(names)


def _sources(data: Table, recipes: list[Any]) -> dict[str, list[Variable]]:
    features = list(data.domain.attributes)
    for recipe in recipes:
        table = data
        for step in (step for step in steps_of(recipe) if not isinstance(step, SelectFeatures)):
            table = step(table)
            features += table.domain.attributes
    return {variable.name: source_columns(variable, data.domain) for variable in features}


def run_study(
    data: Table,
    recipes: list,
    learners: list,
    n_folds: int,
    n_shuffles: int,
    reduced_by: str | None,
) -> Study:
    problem, doubts = TableProblem(data), table_doubts(data)
    if selector := reduced_by:
        doubts.append(
            f"These accuracies are optimistic: {selector} has already chosen the features from all "
            f"rows. Connect the original data, and chain {selector}'s Preprocessor output."
        )
    learner_names = get_unique_names_duplicates([learner.name for learner in learners])
    comparison = compare(
        problem,
        dict(zip(_names(recipes), recipes, strict=True)),
        dict(zip(learner_names, learners, strict=True)) or STANDARD_LEARNERS,
        n_folds,
        n_shuffles=n_shuffles,
    )
    results = evaluation_results(comparison, problem.table)
    working = [r for r, entry in zip(recipes, comparison.entries[1:], strict=True) if entry.subsets]
    table, sources = comparison_table(comparison), _sources(problem.table, working)
    return Study(data, comparison, recipes, table, results, doubts, sources)


def result_columns(comparison: Comparison) -> list[Column]:
    frame = comparison.to_frame()
    errors, names = frame.pop("Error").tolist(), frame.index.tolist()
    columns = [text_column("Selector", names, min(30, max(map(len, names))))]
    for title in sorted(frame, key=lambda title: title.startswith("With ")):
        tooltip = f"Cross-validated {comparison.folds.metric}, selecting inside each fold."
        heading, tooltip, show = _COLUMNS.get(title, (title, tooltip, _PERCENT))
        column = number_column(heading, frame[title].to_numpy(), tooltip, show)
        columns.append(column._replace(width=3) if show is _WHOLE else column)
    return [*columns, text_column("Error", errors, 60)] if any(errors) else columns


def vote_columns(comparison: Comparison, consensus: list[str]) -> list[Column]:
    """A row for each feature that was ever chosen, the most often chosen first."""
    entries, n_folds = [e for e in comparison.entries[1:] if e.subsets], len(comparison.folds.tests)
    counts = [entry.chosen for entry in entries]
    names = [name for name, _ in sum(counts, Counter()).most_common()]
    agreed = np.arange(len(names)) < len(consensus)
    columns = [
        text_column("Feature", names, 24),
        Column(
            "Consensus", lambda row: "✓" * bool(agreed[row]), np.where(agreed, 0, np.nan), width=3
        ),
    ]
    for entry, chosen in zip(entries, counts, strict=True):
        folds = np.array([chosen[name] or np.nan for name in names])
        tooltip = f"In how many folds {entry.name} chose the feature."
        column = number_column(entry.name, folds, tooltip, lambda n: f"{n:.0f} of {n_folds}")
        columns.append(column._replace(full_bar=n_folds, width=8))
    return columns
