"""CFS: correlation-based feature selection."""

from dataclasses import dataclass

import numpy as np

from ...core.parameters import Limits
from ...core.preparation import Prepared
from ...core.progress import stage
from ...core.ties import TOLERANCE, first_best
from ...measures.information import Information
from ..base import Selector
from ..forward import PickSelection, step_stage
from ..selection import contest


@dataclass(frozen=True, eq=False, kw_only=True)
class CFSSelection(PickSelection):
    """On sparse text there are thousands of rounds, so only each one's contenders are kept."""

    gains: np.ndarray  # per column, when it was last a candidate
    contests: list[tuple[np.ndarray, np.ndarray]]

    score_name = "Gain"

    @property
    def scores(self) -> np.ndarray:
        return self.gains

    @property
    def stop(self) -> str:
        if self.size == len(self.preparation.usable):
            return super().stop
        return "no other feature gained anything"

    def _contest(self, position: int) -> tuple[np.ndarray, np.ndarray]:
        return self.contests[position]

    def _why_dropped(self, column: int) -> str:
        return self._why_not_needed(column)


class CFS(Selector):
    """Add the feature that most raises Σ SU(x,D) / sqrt(Σ Σ SU(a,b)), while any does.

    SU is symmetric uncertainty and D the target. The merit is as in scikit-feature.
    It picks its own size.

    Parameters
    ----------
    **shared
        Only those that all selectors share, which `Selector` describes.

    Attributes
    ----------
    scores_ : ndarray
        What each pick added to the merit, and what each other column would have added at the end.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> CFS().fit(*load_wine(return_X_y=True)).selected_[:3]
    array([ 6,  9, 12])
    """

    title = "CFS"
    full_name = "correlation-based feature selection"
    citation = "as in scikit-feature"
    limits = Limits(features=200_000, skips_zeros=True)

    def _select(self, table: Prepared, reach: int) -> CFSSelection:
        with stage(0, 0.5):
            info = Information(table.columns)
            if not table.forced:
                self._require(info.class_uncertainty)
        with stage(0.5, 1):
            return _search(info, table)


def _search(info: Information, table: Prepared) -> CFSSelection:
    relevance, overlap_with_picks = info.class_uncertainty, np.zeros(info.n_columns)
    is_left, scores = np.zeros(info.n_columns, bool), np.zeros(info.n_columns)
    is_left[table.usable] = True
    order, contests = [], []
    total_relevance = total_overlap = merit = 0.0
    for step in range(len(table.usable)):
        overlaps = total_overlap + 2 * overlap_with_picks + 1
        gains = np.where(is_left, (total_relevance + relevance) / np.sqrt(overlaps) - merit, np.nan)
        np.copyto(scores, gains, where=is_left)
        is_forced = step < len(table.forced)
        pick = table.forced[step] if is_forced else first_best(gains)
        if not is_forced and gains[pick] <= TOLERANCE:
            break
        order.append(pick)
        contests.append(contest(pick, gains))
        is_left[pick] = False
        total_relevance, total_overlap = total_relevance + relevance[pick], overlaps[pick]
        merit = total_relevance / np.sqrt(total_overlap)
        with step_stage(step):
            overlap_with_picks += info.uncertainty(pick)
    return CFSSelection(
        preparation=table.record,
        order=np.array(order),
        size=len(order),
        gains=scores,
        contests=contests,
    )
