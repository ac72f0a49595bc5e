"""The cross-validated score against the number of features, with the cut."""

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import Qt, Signal
from matplotlib.ticker import MaxNLocator

from ..tasks.assessing import Assessment
from .canvas import Canvas
from .colors import BLUE, GRAY, GREEN, VERMILION, faded


class CurvePlot(Canvas):
    cut_moved = Signal(int)

    def __init__(self) -> None:
        super().__init__(1)
        self.assessment: Assessment | None = None
        self.cut: pg.InfiniteLine | None = None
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
        metric, sizes = curve.folds.metric, np.array(list(curve.points))
        scale = 100 if metric.is_percentage else 1
        points = [(estimate.mean, *estimate.interval) for estimate in curve.points.values()]
        means, lower, upper = scale * np.transpose(points)
        optimistic = self.assessment.request.reduced_by is not None
        panel.label(
            "Optimistic: input already reduced" if optimistic else "",
            x="Features kept",
            y=f"{metric.title} (%)" if metric.is_percentage else metric.title,
        )
        edges = [pg.PlotCurveItem(sizes, edge) for edge in (lower, upper)]
        panel.addItem(pg.FillBetweenItem(*edges, brush=faded(BLUE, 0.22)))
        panel.line(sizes, means, BLUE)
        panel.dots(sizes, means, BLUE, size=5)
        last, levels = max(sizes[-1], self._size, 2), {"guessing": scale * curve.chance}
        panel.rule(levels["guessing"], 0, GRAY, Qt.DotLine)
        if curve.all_features is not None:
            levels["all features"] = scale * curve.all_features.mean
            panel.rule(levels["all features"], 0, GREEN)
        for place, name in enumerate(sorted(levels, key=levels.__getitem__)):
            panel.text(name, last, levels[name], (1, place))  # the lower one under its line
        low, high = min(*lower, *levels.values()), max(*upper, *levels.values())
        # A wide enough span, or the wobbles of noise would look like peaks.
        least = 0.3 * (scale if metric.sign > 0 else high)
        margin = 0.13 * (high - low) + max(0, least - (high - low)) / 2
        low, high = low - margin, high + margin
        panel.setRange(xRange=(1, last), padding=0.04)
        panel.setYRange(low, high, padding=0)
        for side, ticks in (
            ("bottom", MaxNLocator(6, steps=[1, 2, 5, 10], integer=True).tick_values(1, last)),
            ("left", MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(low, high)),
        ):
            most = scale if side == "left" and metric.sign > 0 else np.inf
            panel.getAxis(side).setTicks(
                [[(at, f"{at:,.10g}") for at in np.round(ticks, 12) if at <= most]]
            )
        self.cut = panel.rule(self._size, 90, VERMILION, Qt.SolidLine)
        if self._movable:
            self.cut.setMovable(True)
            self.cut.setBounds((1, last))
            self.cut.setHoverPen(pg.mkPen(VERMILION, width=5))
            self.cut.setCursor(Qt.SizeHorCursor)
            self.cut.addMarker("<|>", 0.97, 9)
            self.cut.sigPositionChangeFinished.connect(self._on_dropped)

    def _on_dropped(self, cut: pg.InfiniteLine) -> None:
        self.cut_moved.emit(round(cut.value()))
