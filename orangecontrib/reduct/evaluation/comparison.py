"""Several selectors and learners on the same folds."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..core.parameters import Allowed
from ..core.progress import stage
from ..core.ties import TOLERANCE
from ..validation.estimate import LEVEL, Estimate, stability
from ..validation.judges import Prediction
from .problem import Folds, Problem, run_all

ALL_FEATURES = "All features"


class _FoldResult(NamedTuple):
    features: Sequence[str] = ()
    seconds: float = 0.0
    predictions: tuple[Prediction | str, ...] = ()  # per learner; a failure is its message
    error: str | None = None


@dataclass(eq=False)
class Entry:
    """One selector's results. The dictionaries go by learner, and lack those that failed."""

    name: str
    errors: list[str] = field(default_factory=list)
    subsets: list[Sequence[str]] = field(default_factory=list)  # per fold
    seconds: float = np.nan  # for one selection
    predictions: dict[str, list[Prediction]] = field(default_factory=dict)
    estimates: dict[str, Estimate] = field(default_factory=dict)
    shuffled: list[float] = field(default_factory=list)  # the overall score on shuffled classes

    @property
    def overall(self) -> Estimate | None:
        """The mean over the learners."""
        if not (estimates := list(self.estimates.values())):
            return None
        return Estimate(np.mean([e.folds for e in estimates], axis=0), estimates[0].shares)

    @property
    def chosen(self) -> Counter[str]:
        """In how many folds each feature was selected."""
        return Counter(name for subset in self.subsets for name in subset)

    @property
    def p_value(self) -> float:
        """How often shuffled classes score as well as the real ones."""
        if self.overall is None or not self.shuffled:
            return np.nan
        as_good = sum(score >= self.overall.mean - TOLERANCE for score in self.shuffled)
        return (1 + as_good) / (1 + len(self.shuffled))


@dataclass(frozen=True, eq=False)
class Comparison:
    entries: list[Entry]  # all features first
    learners: list[str]
    folds: Folds
    n_features: int

    def _rivals(self, entry: Entry, learner: str) -> list[Estimate]:
        others = (other for other in self.entries if other is not entry)
        return [other.estimates[learner] for other in others if learner in other.estimates]

    def record(self, entry: Entry) -> tuple[int, int, int]:
        """Wins, ties and losses against every other entry, with every learner."""
        duels = [
            (own.exceeds(rival.folds, LEVEL / 2), rival.exceeds(own.folds, LEVEL / 2))
            for learner, own in entry.estimates.items()
            for rival in self._rivals(entry, learner)
        ]
        wins, losses = sum(won for won, _ in duels), sum(lost for _, lost in duels)
        return wins, len(duels) - wins - losses, losses

    def reciprocal_rank(self, entry: Entry) -> float:
        """The mean over the learners of 1 / rank; entries that tie share the better rank."""
        ranks = [
            1 + sum(rival.mean > own.mean + TOLERANCE for rival in self._rivals(entry, learner))
            for learner, own in entry.estimates.items()
        ]
        return float(np.mean(1 / np.array(ranks)))

    def _row(self, entry: Entry) -> dict[str, float]:
        if (overall := entry.overall) is None:
            return {}
        metric = self.folds.metric.capitalize()
        row = {
            metric: overall.mean,
            "Spread": overall.spread,
            "Features": float(np.mean([len(subset) for subset in entry.subsets])),
            "Stability": stability(entry.subsets, self.n_features),
            "Seconds": entry.seconds,
            **dict(zip(("Wins", "Ties", "Losses"), self.record(entry), strict=True)),
            "Mean reciprocal rank": self.reciprocal_rank(entry),
            **{f"With {name}": estimate.mean for name, estimate in entry.estimates.items()},
        }
        if entry.shuffled:
            row |= {"Shuffled": float(np.mean(entry.shuffled)), "p": entry.p_value}
        return row

    def to_frame(self) -> pd.DataFrame:
        """A row for each entry; a failed one holds only its error."""
        names = pd.Index([entry.name for entry in self.entries], name="Selector")
        frame = pd.DataFrame([self._row(entry) for entry in self.entries], names, dtype=float)
        return frame.assign(Error=[" ".join(entry.errors) for entry in self.entries])

    def consensus(self, share: float = 0.5) -> list[str]:
        """The features kept in at least this share of all selections, most often kept first."""
        subsets = [subset for entry in self.entries[1:] for subset in entry.subsets]
        votes = Counter(name for subset in subsets for name in subset)
        return [name for name, n in votes.most_common() if n >= share * len(subsets) - TOLERANCE]


def compare(
    problem: Problem,
    recipes: Mapping[str, Any],
    learners: Mapping[str, Any],
    n_folds: int = 10,
    seed: int = 0,
    n_shuffles: int = 0,
    n_jobs: int | None = None,
) -> Comparison:
    """Run every recipe, and all features, with every learner. A failure spoils only its entry."""
    Allowed(0, whole=True).check("n_shuffles", n_shuffles)
    if ALL_FEATURES in recipes:
        raise ValueError(f"The name “{ALL_FEATURES}” is taken by the baseline. Choose another.")
    recipes = {ALL_FEATURES: None, **recipes}

    def run(problem: Problem, turn: int) -> Comparison:
        folds = Folds(problem.labels, n_folds, seed)
        calls = [
            (problem, recipe, test, list(learners.values()))
            for recipe in recipes.values()
            for test in folds.tests
        ]
        with stage(turn / (1 + n_shuffles), (turn + 1) / (1 + n_shuffles)):
            results = iter(run_all(_run_fold, calls, n_jobs))
        entries = [
            _collect(name, [next(results) for _ in folds.tests], list(learners), folds)
            for name in recipes
        ]
        return Comparison(entries, list(learners), folds, problem.n_features)

    comparison, random = run(problem, 0), np.random.default_rng(seed)
    for turn in range(n_shuffles):
        shuffled = run(problem.with_labels(random.permutation(problem.labels)), turn + 1)
        for entry, twin in zip(comparison.entries, shuffled.entries, strict=True):
            if twin.overall is not None:
                entry.shuffled.append(twin.overall.mean)
    return comparison


def _message(error: Exception) -> str:
    return str(error) or type(error).__name__


def _run_fold(problem: Problem, recipe: Any, is_test: np.ndarray, learners: list) -> _FoldResult:
    start = time.perf_counter()
    try:
        split = problem.split(recipe, is_test)
    except Exception as error:
        return _FoldResult(error=_message(error))
    seconds = time.perf_counter() - start
    predictions: list[Prediction | str] = []
    for learner in learners:
        try:
            with stage(1, 1):
                predictions.append(split.predict(learner, split.size))
        except Exception as error:
            predictions.append(_message(error))
    return _FoldResult(split.features[: split.size], seconds, tuple(predictions))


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
            entry.predictions[learner] = predictions
            entry.estimates[learner] = folds.score([p.classes for p in predictions])
    return entry
