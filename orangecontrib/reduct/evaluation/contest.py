"""Running a comparison."""

import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..core.parameters import Allowed
from ..core.progress import stage
from ..validation.estimate import averaged, stability
from ..validation.folds import Folds
from ..validation.splits import Split, dealt_splits, shuffled_rows
from ..validation.truth import Prediction, joined
from .bench import Bench, Learner, Recipe
from .comparison import ALL_FEATURES, Comparison, Entry

_N_HALVINGS = 3


class _FoldResult(NamedTuple):
    features: Sequence[str] = ()
    n_candidates: int = 0
    seconds: float = 0.0
    predictions: tuple[Prediction | str, ...] = ()  # per learner; a failure is its message
    error: str | None = None


def compare(
    bench: Bench,
    folds: Folds,
    recipes: Mapping[str, Recipe],
    learners: Mapping[str, Learner],
    seed: int = 0,
    n_shuffles: int = 0,
    n_jobs: int | None = None,
) -> Comparison:
    """Run every recipe, and all features, with every learner. A failure spoils only its entry."""
    Allowed(0, whole=True).check("n_shuffles", n_shuffles)
    if ALL_FEATURES in recipes:
        raise ValueError(f"The name “{ALL_FEATURES}” is taken by the baseline. Choose another.")
    everything, share = {ALL_FEATURES: None, **recipes}, 1 / (1 + n_shuffles)
    with stage(0, 0.85 * share):
        entries = _cross_validate(bench, folds, everything, learners, n_jobs)
    shared = [name for name in learners if all(name in e.estimates for e in entries if e.estimates)]
    _average(entries, shared)
    with stage(0.85 * share, share):
        for entry, value in zip(
            entries[1:], _stabilities(bench, [*recipes.values()], seed, n_jobs), strict=True
        ):
            entry.stability = value
    random, study = np.random.default_rng(seed), bench.study
    for turn in range(1, 1 + n_shuffles):
        shuffled = study.with_targets_of(shuffled_rows(study.truth, random))
        with stage(turn * share, (turn + 1) * share):
            twins = _cross_validate(
                bench.on(shuffled), folds.redrawn(shuffled.truth), everything, learners, n_jobs
            )
        _average(twins, shared)
        for entry, twin in zip(entries, twins, strict=True):
            if twin.overall is not None:
                entry.shuffled.append(twin.overall.mean)
    return Comparison(entries, list(learners), shared, folds, study)


def _average(entries: list[Entry], learners: list[str]) -> None:
    for entry in entries:
        if learners and all(name in entry.estimates for name in learners):
            entry.overall = averaged([entry.estimates[name] for name in learners])


def _cross_validate(
    bench: Bench,
    folds: Folds,
    recipes: Mapping[str, Recipe],
    learners: Mapping[str, Learner],
    n_jobs: int | None,
) -> list[Entry]:
    judges, balance = list(learners.values()), folds.metric.balance
    calls = [(bench, r, split, judges, balance) for r in recipes.values() for split in folds.splits]
    results = iter(bench.run_all(_run_fold, calls, n_jobs, [*recipes.values(), *judges]))
    return [
        _collect(name, [next(results) for _ in folds.splits], list(learners), folds)
        for name in recipes
    ]


def _stabilities(bench: Bench, recipes: list[Recipe], seed: int, n_jobs: int | None) -> list[float]:
    """Between halves of the rows. Folds share most of theirs, and so agree even on noise."""
    truth = bench.study.truth
    halves = [half for turn in range(_N_HALVINGS) for half in dealt_splits(truth, 2, seed + turn)]
    calls: list[tuple] = [(bench, recipe, half, [], 0.0) for recipe in recipes for half in halves]
    results = bench.run_all(_run_fold, calls, n_jobs, recipes)
    values = [
        stability([first.features, second.features], max(first.n_candidates, second.n_candidates))
        for first, second in zip(results[::2], results[1::2], strict=True)
    ]
    by_recipe = np.ma.masked_invalid(np.reshape(values, (len(recipes), _N_HALVINGS)))
    return by_recipe.mean(axis=1).filled(np.nan).tolist()


def _message(error: Exception) -> str:
    return str(error) or type(error).__name__


def _run_fold(
    bench: Bench, recipe: Recipe, split: Split, learners: list[Learner], balance: float
) -> _FoldResult:
    start = time.perf_counter()
    try:
        fold = bench.fit(recipe, split)
    except Exception as error:
        return _FoldResult(error=_message(error))
    seconds = time.perf_counter() - start
    predictions: list[Prediction | str] = []
    for learner in learners:
        try:
            with stage(1, 1):
                predictions += bench.predict(learner, fold, [fold.size], balance)
        except Exception as error:
            predictions.append(_message(error))
    n_candidates = fold.n_candidates or bench.study.dataset.X.shape[1]
    return _FoldResult(fold.selected, n_candidates, seconds, tuple(predictions))


def _collect(name: str, results: list[_FoldResult], learners: list[str], folds: Folds) -> Entry:
    if errors := [result.error for result in results if result.error is not None]:
        return Entry(name, errors[:1])
    # The median, because the first fold may include compiling.
    seconds = float(np.median([result.seconds for result in results]))
    entry = Entry(name, [], [result.features for result in results], seconds)
    for index, learner in enumerate(learners):
        outcomes = [result.predictions[index] for result in results]
        predictions = [outcome for outcome in outcomes if not isinstance(outcome, str)]
        if len(predictions) < len(outcomes):
            entry.errors.append(f"{learner}: {next(o for o in outcomes if isinstance(o, str))}")
        else:
            entry.predictions[learner] = joined(predictions)
            entry.estimates[learner] = folds.score(predictions)
    return entry
