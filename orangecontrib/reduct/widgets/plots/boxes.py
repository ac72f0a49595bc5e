"""A box plot of each selector's accuracy over the folds."""

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import Qt, Signal

from ...evaluation.comparison import Comparison
from .canvas import Canvas
from .colors import BLUE, GRAY, faded


class BoxPlot(Canvas):
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__(1)
        self._comparison: Comparison | None = None
        self._current: int | None = None

    def show_comparison(self, comparison: Comparison | None, current: int | None) -> None:
        self._comparison, self._current = comparison, current
        self.redraw()

    def draw(self) -> None:
        if (comparison := self._comparison) is None:
            return
        panel, metric = self.panels[0], comparison.folds.metric
        scale, unit = (100, " (%)") if metric.is_percentage else (1, "")
        chance = scale * comparison.folds.chance
        ends: list[float] = []
        for row, entry in enumerate(comparison.entries):
            if (overall := entry.overall) is None:
                continue
            low, first, median, third, high = np.percentile(
                scale * overall.folds, [0, 25, 50, 75, 100]
            )
            color = BLUE if row else GRAY
            panel.line([low, first, third, high], [row] * 4, color, connect="pairs")
            box = {"x0": [first], "x1": [third], "y": [row], "height": 0.55}
            panel.addItem(
                pg.BarGraphItem(**box, brush=faded(color, 0.35), pen=pg.mkPen(color, width=2))
            )
            panel.line([median] * 2, [row - 0.275, row + 0.275], color, 3)
            panel.dots([scale * overall.mean], [row], panel.ink, "d", 11)
            ends += [low, high]
        caption = f"{metric.title}{unit}. Box: the single folds; ◆ all folds together"
        # From further off than the boxes are wide, the line for guessing would squeeze them.
        if not ends or min(abs(end - chance) for end in ends) < np.ptp(ends):
            panel.rule(chance, 90, GRAY, Qt.DotLine)
            caption += "; dotted line: guessing"
            ends.append(chance)
        panel.label(x=caption)
        panel.rows([entry.name for entry in comparison.entries], width=240)
        panel.setXRange(min(ends) - 0.005 * scale, max(ends) + 0.005 * scale, padding=0.03)
        if self._current is not None:
            panel.mark_row(self._current)

        def pick(_x: float, y: float) -> None:
            if 0 <= round(y) < len(comparison.entries):
                self.picked.emit(round(y))

        panel.on_click = pick
