"""Running a recipe and a learner on one split, whichever library they come from."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, TypeAlias, TypeVar

import joblib
import numpy as np
from typing_extensions import Self

from ..core.dataset import Dataset, column_name
from ..core.errors import NothingToSelect
from ..core.preparation import Rules
from ..core.progress import checkpoint, parallel_map, stage, threads
from ..selectors.base import Selector
from ..validation.judges import Judge, TrainedJudge
from ..validation.splits import Split
from ..validation.truth import Prediction, Truth, guess
from .study import Study

Recipe: TypeAlias = Any  # a selector, a transformer or a chain of them; None keeps all features
Step: TypeAlias = Any  # one link of a recipe
Learner: TypeAlias = Any  # a Judge, or a learner of the bench's library
Result = TypeVar("Result")

_MOST_CELLS_SIDE_BY_SIDE = 20_000_000  # each running fold holds a copy of the table


@dataclass(frozen=True, eq=False)
class Fold:
    """One split, cut to the features that its training rows chose."""

    data: Dataset  # the features in the order picked, and possibly beyond the size
    truth: Truth  # of the same rows
    split: Split
    size: int
    n_candidates: int = 0  # the features that the first selection chose among
    is_ranked: bool = True  # whether the order of the features means anything
    rules: Rules = Rules()  # noqa: RUF009 (it is immutable)
    table: Any = None  # the library's own table of these rows, once a step has transformed it

    @property
    def features(self) -> list[str]:
        return [column_name(self.data.names, c) for c in range(self.data.X.shape[1])]

    @property
    def selected(self) -> list[str]:
        return self.features[: self.size]

    def training_data(self) -> Dataset:
        """Every row, but with the targets of the training rows alone, which spares a copy."""
        y = np.full(len(self.data.y), np.nan)
        y[self.split[0]] = self.data.y[self.split[0]]
        return replace(self.data, y=y)

    def keeping(self, columns: np.ndarray, size: int, n_candidates: int) -> "Fold":
        return replace(
            self,
            data=self.data.take_columns(columns),
            size=size,
            n_candidates=self.n_candidates or n_candidates,
            rules=self.rules._replace(always_keep=(), never_use=()),
        )

    def without(self, names: Sequence[str]) -> "Fold":
        kept = np.flatnonzero(~np.isin(self.features, names)) if names else np.arange(self.size)
        return self if len(kept) == self.size else self.keeping(kept, len(kept), 0)


class Bench(ABC):
    """A study, and how the recipes and learners of one library are run on it."""

    def __init__(self, study: Study) -> None:
        self.study = study

    def on(self, study: Study) -> Self:
        """The same for a sample of the rows, or for shuffled targets."""
        bench = copy(self)
        bench.study = study
        return bench

    @abstractmethod
    def steps(self, recipe: Recipe) -> list[Step]: ...

    @abstractmethod
    def selector_in(self, step: Step, fold: Fold) -> Selector | None:
        """The step's selector, if it is one of ours."""

    @abstractmethod
    def _transform(self, step: Step, fold: Fold, reach: int) -> Fold:
        """Fit a step of the library on the training rows, and apply it to all."""

    @abstractmethod
    def _predict(self, learner: Learner, fold: Fold, size: int) -> Prediction:
        """With a learner of the library, on the first features."""

    def _whole(self, split: Split) -> Fold:
        dataset = self.study.dataset
        return Fold(dataset, self.study.truth, split, dataset.X.shape[1])

    def fit(self, recipe: Recipe, split: Split, reach: int = 0) -> Fold:
        """Run the recipe on the training rows alone. Its last step orders `reach` features."""
        fold, steps = self._whole(split), self.steps(recipe)
        sizes = np.bincount(fold.truth.labels[split[0]])
        try:
            if np.count_nonzero(sizes) < 2 or sizes.max() < 2:
                raise NothingToSelect
            for step in steps:
                own_reach = reach if step is steps[-1] else 0
                if (selector := self.selector_in(step, fold)) is not None:
                    fold = _select(selector, fold, own_reach)
                else:
                    fold = self._transform(step, self._without_groups(fold), own_reach)
        except NothingToSelect:  # an honest outcome on noise, which must count in the mean
            return fold.keeping(np.empty(0, int), 0, fold.size)
        return fold if steps else self._without_groups(fold)

    def unselected(self, recipe: Recipe, split: Split) -> Fold:
        """All the features that the recipe may use."""
        fold, steps = self._whole(split), self.steps(recipe)
        if steps and (selector := self.selector_in(steps[0], fold)) is not None:
            fold = replace(fold, rules=selector.rules(fold.data))
        ruled_out = [column_name(fold.data.names, column) for column in fold.rules.never_use]
        for step in steps[1:]:  # only a name means the same column there
            if (selector := self.selector_in(step, fold)) and selector.never_use is not None:
                ruled_out += [name for name in selector.never_use if isinstance(name, str)]
        return self._without_groups(fold.without(ruled_out))

    def _without_groups(self, fold: Fold) -> Fold:
        return fold.without(self.study.grouping.names)

    def predict(
        self, learner: Learner, fold: Fold, sizes: Sequence[int], balance: float
    ) -> list[Prediction]:
        """Train on the first features, for each size, and predict the test rows."""
        checkpoint()
        train, test = fold.split
        sizes = [min(size, fold.data.X.shape[1]) for size in sizes]
        known, wanted = fold.truth.take(train), sorted(set(sizes) - {0})
        if known.n_present < 2 or np.bincount(known.labels).max() < 2 or not wanted:
            return [guess(known, len(test), balance)] * len(sizes)
        if isinstance(learner, Judge):
            judge = TrainedJudge(learner, fold.training_data(), fold.truth, fold.rules, balance)
            found = judge.predict_prefixes(fold.data.take_rows(test).X, wanted)
        else:
            found = list(parallel_map(lambda size: self._predict(learner, fold, size), wanted))
        by_size = dict(zip(wanted, found, strict=True))
        return [by_size[size] if size else guess(known, len(test), balance) for size in sizes]

    def run_all(
        self,
        task: Callable[..., Result],
        calls: Sequence[tuple],
        n_jobs: int | None,
        parts: Sequence[Recipe | Learner],
    ) -> list[Result]:
        """The task's result for each tuple of arguments.

        It goes through joblib if the user has asked for that. Otherwise the calls share the cores,
        if all the recipes and learners in `parts` are ours, which are safe on threads.
        """
        if n_jobs not in (None, 1) or joblib.effective_n_jobs(n_jobs) > 1:
            return joblib.Parallel(n_jobs)(joblib.delayed(task)(*call) for call in calls)
        X = self.study.dataset.X
        side_by_side = (
            n_jobs is None and X.size <= _MOST_CELLS_SIDE_BY_SIDE and all(map(self._is_ours, parts))
        )
        with threads(-1 if side_by_side else 1), stage(0, 1):
            return list(parallel_map(lambda call: task(*call), calls, np.inf))

    def _is_ours(self, part: Recipe | Learner) -> bool:
        if isinstance(part, Judge):
            return True
        selectors = [getattr(step, "selector", step) for step in self.steps(part)]
        return all(
            isinstance(s, Selector) and getattr(s, "learner", None) is None for s in selectors
        )


def _select(selector: Selector, fold: Fold, reach: int) -> Fold:
    dataset = selector.with_categories(fold.training_data())
    selection, rules = selector.select(dataset, reach), selector.rules(dataset)
    fold = replace(fold, data=replace(fold.data, categorical=dataset.categorical))
    kept = selection.order[: max(reach, selection.size)]
    fold = fold.keeping(kept, selection.size, len(selection.preparation.usable))
    forced = tuple(range(len(rules.always_keep)))  # they come first
    return replace(fold, is_ranked=True, rules=rules._replace(always_keep=forced, never_use=()))
