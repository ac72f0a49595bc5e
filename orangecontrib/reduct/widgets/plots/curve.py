"""Cross-validated accuracy against the number of features, with the cut."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import Qt, Signal

from ..tasks.selecting import Assessment
from .canvas import Canvas
from .colors import BLUE, GRAY, GREEN, VERMILION, faded


class CurvePlot(Canvas):
    cut_moved = Signal(int)

    def __init__(self) -> None:
        super().__init__(1)
        self.assessment: Assessment | None = None
        self.cut: Any = None
        self._size, self._movable, self._waiting = 0, False, ""

    def show_curve(
        self, assessment: Assessment | None, size: int = 0, movable: bool = False
    ) -> None:
        self.assessment, self._size, self._movable, self._waiting = assessment, size, movable, ""
        self.redraw()

    def show_progress(self, fraction: float) -> None:
        if (waiting := f"Cross-validating… {fraction // 0.1 * 10:.0f}%") != self._waiting:
            self.assessment, self._waiting = None, waiting
            self.redraw()

    def draw(self) -> None:
        panel, self.cut = self.panels[0], None
        if self.assessment is None or not (curve := self.assessment.curve).points:
            panel.say(self._waiting)
            return
        sizes = np.array(list(curve.points))
        means, spreads = 100 * np.transpose([(e.mean, e.spread) for e in curve.points.values()])
        lower, upper = np.maximum(0, means - spreads), np.minimum(100, means + spreads)
        optimistic = self.assessment.request.reduced_by is not None
        panel.label(
            "Optimistic: input already reduced" if optimistic else "",
            x="Features (drag the cut)" if self._movable else "Features",
            y=f"{curve.folds.metric.capitalize()} (%)",
        )
        edges = [pg.PlotCurveItem(sizes, edge) for edge in (lower, upper)]
        panel.addItem(pg.FillBetweenItem(*edges, brush=faded(BLUE, 0.22)))
        panel.line(sizes, means, BLUE)
        panel.dots(sizes, means, BLUE, size=5)
        last, levels = max(sizes[-1], self._size, 2), [100 * curve.chance]
        panel.rule(levels[0], 0, GRAY, Qt.DotLine)
        if curve.all_features is not None:
            levels.append(100 * curve.all_features.mean)
            panel.rule(levels[1], 0, GREEN)
            panel.text("all features", last, levels[1], (1, levels[1] >= levels[0]))
        panel.text("majority class", last, levels[0], (1, not 0 <= levels[-1] - levels[0] < 8))
        low, high = min(*lower, *levels), max(*upper, *levels)
        margin = 0.11 * max(high - low, 10)
        panel.setRange(xRange=(1, last), padding=0.04)
        panel.setYRange(low - margin, high + margin, padding=0)
        step = next(s for s in (1, 2, 5, 10, 20, 50, 100, 10 ** len(str(last))) if last / s <= 7)
        panel.getAxis("bottom").setTicks([[(at, str(at)) for at in range(step, last + 1, step)]])
        panel.getAxis("left").setTicks([[(at, str(at)) for at in range(0, 101, 10)]])
        self.cut = panel.rule(self._size, 90, VERMILION, Qt.SolidLine)
        if self._movable:
            self.cut.setMovable(True)
            self.cut.setBounds((1, last))
            self.cut.setHoverPen(pg.mkPen(VERMILION, width=5))
            self.cut.setCursor(Qt.SizeHorCursor)
            self.cut.addMarker("<|>", 0.97, 9)
            self.cut.sigPositionChangeFinished.connect(self._on_dropped)

    def _on_dropped(self, cut: Any) -> None:
        self.cut_moved.emit(round(cut.value()))
