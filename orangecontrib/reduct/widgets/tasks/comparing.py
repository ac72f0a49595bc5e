"""Compare Selectors' work, which runs off the GUI thread."""

from typing import NamedTuple

from Orange.base import Learner
from Orange.data import Table, Variable
from Orange.data.util import get_unique_names_duplicates
from Orange.evaluation import Results
from Orange.preprocess.preprocess import PreprocessorList

from ...core.groups.grouping import GroupChoice
from ...evaluation.bench import Recipe
from ...evaluation.comparison import Comparison
from ...evaluation.contest import compare
from ...evaluation.giveaways import Giveaway
from ...evaluation.study import Study
from ...preprocess import SelectFeatures
from ...preprocess.bench import SEED, TableBench
from ...preprocess.outputs import comparison_table, evaluation_results
from ...preprocess.preprocessor import group_choice, recipe_name, steps_of
from ...preprocess.tables import keep_features, source_columns, table_doubts
from ...selectors.methods.best import BestFeatures
from ...validation.judges import JUDGES
from .selecting import giveaway_in

_MOST_ROWS = 10_000  # with the built-in learners


class ContestSettings(NamedTuple):
    n_folds: int
    n_shuffles: int
    groups: GroupChoice
    scoring: str


class Contest(NamedTuple):
    data: Table
    study: Study  # of all rows; the comparison's may be a sample
    comparison: Comparison
    recipes: list[Recipe]  # for each entry after the first
    table: Table
    results: Results | None
    doubts: list[str]
    sources: dict[str, list[Variable]]  # the data's columns behind each feature that can be chosen
    giveaway: Giveaway | None  # among the features that most selections kept
    reduced_by: str | None


def _parameters(recipe: Recipe) -> set[str]:
    selectors = (step.selector for step in steps_of(recipe) if isinstance(step, SelectFeatures))
    return {
        f"{name.replace('n_features_to_select', 'k')}={value}"
        for selector in selectors
        for name, value in selector.get_params(deep=False).items()
    }


def _names(recipes: list[Recipe]) -> list[str]:
    """Recipes of the same name are told apart by the parameters in which they differ."""
    plain, names = [recipe_name(recipe) for recipe in recipes], []
    for name, recipe in zip(plain, recipes, strict=True):
        namesakes = [_parameters(r) for n, r in zip(plain, recipes, strict=True) if n == name]
        own = ", ".join(sorted(_parameters(recipe) - set.intersection(*namesakes)))
        names.append(f"{name} ({own})" if own else name)
    return get_unique_names_duplicates(names)


def _sources(data: Table, recipes: list[Recipe]) -> dict[str, list[Variable]]:
    features = list(data.domain.attributes)
    for recipe in recipes:
        table = data
        for step in (step for step in steps_of(recipe) if not isinstance(step, SelectFeatures)):
            table = step(table)
            features += table.domain.attributes
    return {variable.name: source_columns(variable, data.domain) for variable in features}


def run_contest(
    data: Table,
    recipes: list[Recipe],
    learners: list[Learner],
    settings: ContestSettings,
    reduced_by: str | None,
) -> Contest:
    recipes = recipes or [SelectFeatures(BestFeatures())]
    groups = settings.groups
    bench = TableBench(data, group_choice(PreprocessorList(recipes)) if groups is None else groups)
    whole = bench.study
    if not learners:
        bench = bench.on(whole.sampled(_MOST_ROWS, SEED))
    learner_names = get_unique_names_duplicates([learner.name for learner in learners])
    comparison = compare(
        bench,
        bench.folds(settings.scoring, settings.n_folds),
        dict(zip(_names(recipes), recipes, strict=True)),
        dict(zip(learner_names, learners, strict=True)) or JUDGES,
        SEED,
        settings.n_shuffles,
    )
    predictions = {
        f"{entry.name} + {learner}": prediction
        for entry in comparison.entries
        for learner, prediction in entry.predictions.items()
    }
    working = [r for r, entry in zip(recipes, comparison.entries[1:], strict=True) if entry.subsets]
    sources = _sources(data, working)
    agreed = dict.fromkeys(v for name in comparison.consensus() for v in sources.get(name, []))
    return Contest(
        data,
        whole,
        comparison,
        recipes,
        comparison_table(comparison),
        evaluation_results(data, bench.study, comparison.folds, predictions),
        table_doubts(data),
        sources,
        giveaway_in(keep_features(data, list(agreed))),
        reduced_by,
    )
