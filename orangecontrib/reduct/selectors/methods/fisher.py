"""Fisher Score: rank each feature on its own."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.columns import Columns
from ...core.parameters import AUTO, SIZE, Limits
from ...core.preparation import Prepared
from ...core.ties import descending
from ...core.wording import number
from ...measures.fisher import PERFECT_SCORE, class_variances, fisher_scores, variance_ratios
from ...validation.tuning import Subsets, size_grid, tune
from ..base import Selector
from ..selection import N_CONTENDERS, Selection, Step

_LARGEST_TUNED_SIZE = 200


@dataclass(frozen=True, eq=False, kw_only=True)
class FisherSelection(Selection):
    between: np.ndarray
    within: np.ndarray
    ratios: np.ndarray

    score_name = "Fisher score"

    @property
    def scores(self) -> np.ndarray:
        return self.ratios

    @property
    def parts(self) -> dict[str, np.ndarray]:
        return {"Between classes": self.between, "Within classes": self.within}

    def _why_kept(self, column: int, position: int) -> str:
        score = self.ratios[column]
        if score == PERFECT_SCORE:
            return f"rank {position + 1}: it separates the classes perfectly"
        return (
            f"rank {position + 1}: its spread between classes is {number(score)} × that within them"
        )

    def _why_dropped(self, column: int) -> str:
        last = self.selected[-1]
        return (
            f"below the cut: it scores {number(self.ratios[column])}, and the last feature kept, "
            f"{self.preparation.name(last)}, scores {number(self.ratios[last])}"
        )

    def step(self, position: int) -> Step:
        contenders = self.order[position : position + N_CONTENDERS]
        winner = int(contenders[0])
        sentence = f"{self.preparation.name(winner)} has {self._why_kept(winner, position)}."
        return Step(contenders, self.ratios[contenders], self.score_name, sentence)


class FisherScore(Selector):
    """Keep the features whose class means lie far apart, compared with the spread in a class.

    It is quick and sees neither redundancy nor interaction, which suits a pre-filter.
    `Selector` describes the parameters and attributes that all selectors share.

    Parameters
    ----------
    n_features_to_select : int or "auto", default=100

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> FisherScore(3).fit(*load_wine(return_X_y=True)).selected_
    array([ 6, 12, 11])
    """

    title = "Fisher Score"
    limits = Limits(cells=500_000_000, skips_zeros=True)
    _allowed = {"n_features_to_select": SIZE}

    def __init__(
        self,
        n_features_to_select: Any = 100,
        *,
        categorical_features: Any = None,
        clip_outliers: bool = True,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.categorical_features = categorical_features
        self.clip_outliers = clip_outliers
        self.n_jobs = n_jobs

    def _select(self, table: Prepared, reach: int) -> FisherSelection:
        between, within = class_variances(table.columns)
        ratios = variance_ratios(between, within)
        self._require(ratios)
        order = table.usable[descending(ratios[table.usable])]
        size, tuning = self.n_features_to_select, None
        if size == AUTO:
            sizes = size_grid(len(order), _LARGEST_TUNED_SIZE)

            def search(columns: Columns) -> Subsets:
                yield descending(fisher_scores(columns)), sizes

            tuning = tune(table, {"n_features_to_select": sizes}, search)
            size = tuning.chosen["n_features_to_select"]
        return FisherSelection(
            preparation=table.record, order=order, size=min(size, len(order)), tuning=tuning,
            between=between, within=within, ratios=ratios,
        )  # fmt: skip
