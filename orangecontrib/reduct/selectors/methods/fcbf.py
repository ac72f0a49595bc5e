"""FCBF: the fast correlation-based filter."""

import numpy as np

from ...core.parameters import Limits
from ...core.preparation import Prepared
from ...core.progress import stage
from ...core.ties import TOLERANCE
from ...measures.information import Information
from ..base import Selector
from ..forward import GainSelection, search_forward


class FCBFSelection(GainSelection):
    score_name = "Relevance"

    @property
    def stop(self) -> str:
        if self.size == len(self.preparation.usable):
            return super().stop
        return "every other feature is irrelevant or redundant"

    def _why_kept(self, column: int, position: int) -> str:
        return (
            f"pick {position + 1}: the most relevant feature left ({self._merit(column, position)})"
        )

    def _why_dropped(self, column: int) -> str:
        if self.scores[column] <= TOLERANCE:
            return "irrelevant: on its own it tells nothing about the class"
        pick = self.preparation.name(self.order[self.barred_by[column]])
        return f"redundant: it has as much in common with {pick} as with the class, or more"


class FCBF(Selector):
    """Take the most relevant feature, drop those closer to it than to the class, and repeat.

    As in scikit-feature, which credits Yu and Liu (2003). It picks its own size.
    """

    title = "FCBF"
    limits = Limits(features=200_000)

    def _select(self, table: Prepared, reach: int) -> FCBFSelection:
        with stage(0, 0.5):
            info = Information(table.columns)
            self._require(relevance := info.class_uncertainty)

        def merit(chosen: tuple[int, ...], candidates: np.ndarray) -> np.ndarray:
            if not chosen:
                return relevance[candidates]
            redundant = info.uncertainty(chosen[-1]) >= relevance - TOLERANCE
            return np.where(redundant, np.nan, relevance)[candidates]

        with stage(0.5, 1):
            order, merits = search_forward(merit, table.usable, info.n_columns, size=None)
        return FCBFSelection(preparation=table.record, order=order, size=len(order), merits=merits)
