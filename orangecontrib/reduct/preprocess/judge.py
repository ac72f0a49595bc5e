"""The built-in judge as an Orange learner. Saved models name this module."""

from functools import cached_property
from typing import Any

import numpy as np
from Orange.base import Learner, Model
from Orange.data import Domain, Table

from ..core.dataset import GroupSource, Matrix
from ..core.groups.grouping import GroupChoice, grouped_by
from ..core.preparation import Rules
from ..evaluation.bench import Recipe
from ..evaluation.study import Study, settle
from ..validation.judges import Judge, TrainedJudge
from ..validation.metrics import suitable_metric
from .bench import to_orange
from .preprocessor import group_choice, named_columns, steps_of
from .tables import check_table, features_by_source, to_dataset


class JudgeLearner(Learner):
    """Nearest neighbors, on columns prepared as the selectors prepare them.

    Parameters
    ----------
    scoring : str, default=""
        The metric to do well by, such as "accuracy"; "" chooses by the target.
    groups : str, False or None, default=None
        As in SelectFeatures.
    clip_outliers, codes_as_missing, always_keep
        As in the selectors; `always_keep` holds names.
    """

    name = "kNN"
    supports_weights = True

    def __init__(
        self,
        scoring: str = "",
        groups: GroupChoice = None,
        clip_outliers: bool = True,
        codes_as_missing: bool = True,
        always_keep: tuple[str, ...] = (),
    ) -> None:
        super().__init__()
        self.scoring, self.groups, self.always_keep = scoring, groups, always_keep
        self.clip_outliers, self.codes_as_missing = clip_outliers, codes_as_missing

    def incompatibility_reason(self, domain: Domain) -> str | None:
        return "kNN needs one target." if domain.class_var is None else None

    def fit_storage(self, data: Table) -> "JudgeModel":
        check_table(data)
        source = grouped_by(to_dataset(data), self.groups).group_source
        options = {
            "scoring": self.scoring,
            "groups": (source.kind, source.columns),
            "clip_outliers": self.clip_outliers,
            "codes_as_missing": self.codes_as_missing,
            "always_keep": tuple(self.always_keep),
        }
        return JudgeModel(data, options)


class JudgeModel(Model):
    """It is saved as its rows and plain options alone, which every later release can read."""

    def __init__(self, rows: Table, options: dict[str, Any]) -> None:
        super().__init__(rows.domain)
        self.rows, self.options = rows, options

    @cached_property
    def _trained(self) -> tuple[Study, TrainedJudge]:
        options, features = self.options, self.domain.attributes
        study = settle(grouped_by(to_dataset(self.rows), GroupSource(*options["groups"])))
        by_source = features_by_source(features)
        kept = {own for name in options["always_keep"] for own in by_source.get(name, [])}
        forced = tuple(place for place, feature in enumerate(features) if feature.name in kept)
        rules = Rules(options["clip_outliers"], options["codes_as_missing"], forced)
        balance = suitable_metric(options["scoring"], study.truth).balance
        return study, TrainedJudge(Judge.KNN, study.dataset, study.truth, rules, balance)

    def predict(self, X: Matrix) -> np.ndarray | tuple[np.ndarray, np.ndarray | None]:
        study, judge = self._trained
        if study.truth.is_numeric:
            return judge.predict(X).values
        values, probabilities = to_orange(
            study, judge.predict(X), len(self.domain.class_var.values)
        )
        return values, probabilities

    def __getstate__(self) -> dict[str, Any]:
        return {name: part for name, part in super().__getstate__().items() if name != "_trained"}


def judge_for(recipe: Recipe, scoring: str) -> JudgeLearner:
    """The learner that prepares its columns as the recipe's last selector does."""
    selector = steps_of(recipe)[-1].selector
    always_keep = tuple(named_columns(selector, "always_keep"))
    return JudgeLearner(
        scoring,
        group_choice(recipe),
        selector.clip_outliers,
        selector.codes_as_missing,
        always_keep,
    )
