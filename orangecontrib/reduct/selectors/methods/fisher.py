"""Fisher Score: rank each feature on its own."""

from dataclasses import dataclass

import numpy as np

from ...core.parameters import SIZE, Limits, sizes_up_to
from ...core.preparation import Candidates, Prepared
from ...core.ties import descending
from ...core.wording import number
from ...measures.fisher import PERFECT_SCORE, class_variances, fisher_scores, variance_ratios
from ...validation.tuning import Grid, Subsets
from ..base import Selector
from ..selection import N_CONTENDERS, Selection, Step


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
    def _classes(self) -> str:
        return "target ranges" if self.preparation.numeric_target else "classes"

    @property
    def parts(self) -> dict[str, np.ndarray]:
        return {f"Between {self._classes}": self.between, f"Within {self._classes}": self.within}

    def _why_kept(self, column: int, position: int) -> str:
        score, verdict = self.ratios[column], "among the best alone"
        if score == PERFECT_SCORE:
            return f"{verdict}: it separates the {self._classes} perfectly"
        return (
            f"{verdict}: its spread between {self._classes} is {number(score)} × that within them"
        )

    def _why_dropped(self, column: int) -> str:
        last, score = self.selected[-1], number(self.ratios[column])
        if last in self.preparation.forced:
            return f"below the cut: the features always kept fill every place; it scores {score}"
        return (
            f"below the cut: it scores {score}, and the last feature kept, "
            f"{self.preparation.name(last)}, scores {number(self.ratios[last])}"
        )

    def step(self, position: int) -> Step:
        contenders = self.order[position : position + N_CONTENDERS]
        winner = int(contenders[0])
        if position < len(self.preparation.forced):
            contenders = contenders[:1]
            sentence = f"{self.preparation.name(winner)} is {self.reason(winner)}."
        else:
            sentence = f"{self.preparation.name(winner)} is {self._why_kept(winner, position)}."
        return Step(contenders, self.ratios[contenders], self.score_name, sentence)


@dataclass(repr=False, eq=False)
class FisherScore(Selector):
    """Keep the features whose class means lie far apart, compared with the spread in a class.

    It is quick and sees neither redundancy nor interaction, which suits a pre-filter.
    `Selector` describes the parameters and attributes that all selectors share.

    Parameters
    ----------
    n_features_to_select : int or "auto", default=100
        "auto" chooses it by cross-validation.

    Attributes
    ----------
    scores_ : ndarray
        Each column's variance between the classes, divided by that within them.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> FisherScore(3).fit(*load_wine(return_X_y=True)).selected_
    array([ 6, 12, 11])
    """

    title = "Fisher Score"
    citation = "as in Xu et al., 2025"
    limits = Limits(cells=500_000_000, skips_zeros=True, to_narrow="split the features into groups")
    allowed = {SIZE: sizes_up_to(200)}

    n_features_to_select: int | str = 100

    def _select(self, table: Prepared, reach: int) -> FisherSelection:
        between, within = class_variances(table.columns)
        ratios = variance_ratios(between, within)
        if not table.forced:
            self._require(ratios)
        order = _ranked(table, ratios)
        return FisherSelection(
            preparation=table.record,
            order=order,
            size=min(max(int(self.n_features_to_select), len(table.forced)), len(order)),
            between=between,
            within=within,
            ratios=ratios,
        )

    def _search_grid(self, table: Candidates, grid: Grid) -> Subsets:
        yield _ranked(table, fisher_scores(table.columns)), grid[SIZE]


def _ranked(table: Candidates, ratios: np.ndarray) -> np.ndarray:
    order = table.usable[descending(ratios[table.usable])]
    if not table.forced:
        return order
    return np.append(table.forced, order[~np.isin(order, table.forced)])
