"""RNRS's picture."""

import numpy as np

from ...core.wording import counted
from ...selectors.methods.rnrs import RNRSSelection
from ..tasks.selecting import Outcome
from .canvas import Panel
from .colors import DROPPED, KEPT
from .distribution import draw_distribution
from .picture import Picture


class RNRSPicture(Picture):
    """The entropy falling pick by pick, and the features that each pick barred, if any."""

    widths = (6, 5)

    def draw_outcome(self, outcome: Outcome, selection: RNRSSelection) -> None:
        barred_at = selection.barred_by[self.column]
        focus = self.column if barred_at < 0 else selection.order[barred_at]
        span, note = self.window_on(selection.order, focus, spare=1)
        positions = np.arange(span.start, span.stop)
        self._draw_entropies(self.panels[0], selection, positions, note)
        if np.any(selection.barred_by >= 0):
            self._draw_barred(self.panels[1], selection, positions)
        else:
            draw_distribution(self.panels[1], outcome.table, self.column, self.rows_that_fit())

    def _draw_entropies(
        self, panel: Panel, selection: RNRSSelection, positions: np.ndarray, note: str
    ) -> None:
        labels, colors = ["no features"], [DROPPED]
        for position in positions:
            label = f"+ {selection.preparation.name(selection.order[position])}"
            labels.append(label if position < selection.size else f"({label})")
            colors.append(KEPT if position < selection.size else DROPPED)
        entropies = selection.entropies[np.append(0, positions + 1)]
        mixed = "target ranges" if selection.preparation.numeric_target else "classes"
        panel.label(f"How mixed the {mixed} stay{note}", x="Mix among neighbors (bits)")
        panel.rows(labels)
        panel.bars(entropies, colors)
        panel.write_beside(entropies, [f"{entropy:.2f}" for entropy in entropies])
        self.link_rows(panel, [-1, *selection.order[positions]])

    def _draw_barred(self, panel: Panel, selection: RNRSSelection, positions: np.ndarray) -> None:
        barred = [np.flatnonzero(selection.barred_by == position) for position in positions]
        labels = [counted(len(group), "feature") if len(group) else "none" for group in barred]
        strengths = np.abs(selection.correlations)
        panel.label("Left out as too like that pick", x="Correlation with the pick")
        panel.rows(["", *labels])
        leaders = np.append(-1, selection.order[positions])
        self.draw_followers(panel, selection, leaders, [np.empty(0, int), *barred], strengths)
        panel.setXRange(np.fmin.reduce(strengths, initial=0.9), 1, padding=0.08)
