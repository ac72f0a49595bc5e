"""FRFS: fuzzy-rough QuickReduct."""

from dataclasses import dataclass

import numpy as np

from ...core.parameters import CENTRES
from ...core.preparation import Prepared
from ...measures.approximation import Approximation
from ...measures.centres import draw_centres
from ...measures.fisher import fisher_scores
from ..base import Selector
from ..forward import GainSelection, search_forward

_LEAST_GAIN = 5e-6


@dataclass(repr=False, eq=False)
class FRFS(Selector):
    """Add the feature that moves rows furthest from other classes' rows, while any does.

    As in the R package RoughSets, which credits Jensen and Shen (2009).
    It picks its own size. `n_centers` is as in RNRS.
    """

    title = "FRFS"
    allowed = {"n_centers": CENTRES}

    n_centers: int | str | None = "auto"

    def _select(self, table: Prepared, reach: int) -> GainSelection:
        columns, centres = table.columns, draw_centres(table.columns, self.n_centers)
        approximation = Approximation(columns, centres)
        reached = np.zeros(columns.n_columns)  # by the picks so far, with each candidate

        def gain(chosen: tuple[int, ...], candidates: np.ndarray) -> np.ndarray:
            before = 0.0
            if chosen:
                before = reached[chosen[-1]]
                approximation.choose(chosen[-1])
            reached[candidates] = approximation.dependency(candidates)
            gains = reached[candidates] - before
            return np.where(gains < _LEAST_GAIN, 0.0, gains) if chosen else gains

        order, merits = search_forward(
            gain, table.usable, columns.n_columns, None, fisher_scores(columns), table.forced
        )
        self._require(len(order))
        return GainSelection(
            preparation=table.record,
            order=order,
            size=len(order),
            n_centres=centres.n_sampled,
            merits=merits,
        )
