"""FCBF: the fast correlation-based filter."""

from dataclasses import dataclass

import numpy as np

from ...core.parameters import Limits
from ...core.preparation import Prepared
from ...core.progress import stage
from ...core.ties import TOLERANCE, descending
from ...measures.information import Information
from ..base import Selector
from ..forward import PickSelection, step_stage
from ..selection import contest


@dataclass(frozen=True, eq=False, kw_only=True)
class FCBFSelection(PickSelection):
    relevance: np.ndarray  # SU(x, D)
    last_round: np.ndarray  # in which each column was picked or barred; -1 if it was never in one

    score_name = "Relevance"

    @property
    def scores(self) -> np.ndarray:
        return self.relevance

    @property
    def stop(self) -> str:
        if self.size == len(self.preparation.usable):
            return super().stop
        return "every other feature is irrelevant or redundant"

    def _contest(self, position: int) -> tuple[np.ndarray, np.ndarray]:
        merits = np.where(self.last_round >= position, self.relevance, np.nan)
        return contest(int(self.order[position]), merits)

    def _why_kept(self, column: int, position: int) -> str:
        return f"best of those left: no earlier pick covers it ({self._score(column)})"

    def _why_dropped(self, column: int) -> str:
        if self.last_round[column] < 0:
            return "irrelevant: on its own it tells nothing about the target"
        pick = self.preparation.name(self.order[self.last_round[column]])
        return f"redundant: it has as much in common with {pick} as with the target, or more"


class FCBF(Selector):
    """Take the most relevant feature, drop those closer to it than to the target, and repeat.

    As in scikit-feature, which credits Yu and Liu (2003). It picks its own size.

    Parameters
    ----------
    **shared
        Only those that all selectors share, which `Selector` describes.

    Attributes
    ----------
    scores_ : ndarray
        Each column's symmetric uncertainty with the target.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> FCBF().fit(*load_wine(return_X_y=True)).selected_[:3]
    array([ 6,  9, 12])
    """

    title = "FCBF"
    full_name = "the fast correlation-based filter"
    citation = "Yu and Liu, 2003"
    limits = Limits(features=200_000, skips_zeros=True)

    def _select(self, table: Prepared, reach: int) -> FCBFSelection:
        with stage(0, 0.5):
            info = Information(table.columns)
            if not table.forced:
                self._require(info.class_uncertainty)
        with stage(0.5, 1):
            return _search(info, table)


def _search(info: Information, table: Prepared) -> FCBFSelection:
    relevance, forced = info.class_uncertainty, np.array(table.forced, int)
    relevant = np.setdiff1d(table.usable[relevance[table.usable] > TOLERANCE], forced)
    waiting = np.append(forced, relevant[descending(relevance[relevant])])
    order: list[int] = []
    last_round = np.full(info.n_columns, -1)
    while len(waiting):
        last_round[waiting] = len(order)
        pick, waiting = waiting[0], waiting[1:]
        with step_stage(len(order)):
            overlap = info.uncertainty(pick)[waiting]
        order.append(pick)
        # A pick that is always kept may be weak, and then bars nothing stronger than itself.
        barred = np.minimum(overlap, relevance[pick]) >= relevance[waiting] - TOLERANCE
        barred[: max(0, len(forced) - len(order))] = False
        waiting = waiting[~barred]
    return FCBFSelection(
        preparation=table.record,
        order=np.array(order),
        size=len(order),
        relevance=relevance,
        last_round=last_round,
    )
