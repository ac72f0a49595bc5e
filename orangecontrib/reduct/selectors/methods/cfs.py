"""CFS: correlation-based feature selection."""

import numpy as np

from ...core.parameters import Limits
from ...core.preparation import Prepared
from ...core.progress import stage
from ...measures.information import Information
from ..base import Selector
from ..forward import GainSelection, search_forward


class CFS(Selector):
    """Add the feature that most raises Σ SU(x,D) / sqrt(Σ Σ SU(a,b)), while any does.

    The merit is as in scikit-feature. It picks its own size.
    """

    title = "CFS"
    limits = Limits(features=200_000)

    def _select(self, table: Prepared, reach: int) -> GainSelection:
        with stage(0, 0.5):
            info = Information(table.columns)
            self._require(relevance := info.class_uncertainty)
        overlap_with_picks = np.zeros(info.n_columns)

        def gain(chosen: tuple[int, ...], candidates: np.ndarray) -> np.ndarray:
            if not chosen:
                return relevance[candidates]
            overlap_with_picks[:] += info.uncertainty(chosen[-1])
            total, overlap = relevance[list(chosen)].sum(), overlap_with_picks[list(chosen)].sum()
            merits = (total + relevance) / np.sqrt(overlap + 2 * overlap_with_picks + 1)
            return merits[candidates] - total / np.sqrt(overlap)

        with stage(0.5, 1):
            order, merits = search_forward(gain, table.usable, info.n_columns, size=None)
        return GainSelection(preparation=table.record, order=order, size=len(order), merits=merits)
