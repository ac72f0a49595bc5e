"""The cross-validated score against the number of features, with the cut."""

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QSize, Qt, Signal
from matplotlib.ticker import MaxNLocator

from ...evaluation.curve import Curve
from ...validation.metrics import Metric
from ..tasks.assessing import Assessment
from .canvas import Canvas, Panel
from .colors import BLUE, GRAY, GREEN, VERMILION, faded


def _set_axes(panel: Panel, metric: Metric, last: int, values: np.ndarray) -> None:
    low, high = values.min(), values.max()
    is_error = metric.sign < 0
    perfect = 100 if metric.is_percentage else 1
    # A wide enough span, or the wobbles of noise would look like peaks.
    least = 0.3 * (high if is_error else perfect)
    margin = 0.16 * (high - low) + max(0, least - (high - low)) / 2
    low, high = low - margin, high + margin
    panel.setXRange(1, last, padding=0.04)
    panel.setYRange(low, high, padding=0)
    sizes = MaxNLocator(6, steps=[1, 2, 5, 10], integer=True).tick_values(1, last)
    scores = np.round(MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(low, high), 12)
    possible = scores >= 0 if is_error else scores <= perfect
    for side, ticks in (("bottom", sizes), ("left", scores[possible])):
        panel.getAxis(side).setTicks([[(at, f"{at + 0.0:,.10g}") for at in ticks]])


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

    def sizeHint(self) -> QSize:
        return QSize(300, 180)  # it takes the spare room, and leaves enough for Advanced

    def draw(self) -> None:
        panel, self.cut = self.panels[0], None
        if self.assessment is None or not (curve := self.assessment.curve).points:
            panel.say(self._waiting if self.assessment is None else "No features to test")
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
        last, stated = max(sizes[-1], self._size, 2), scale * curve.selection.mean
        levels = self._draw_levels(panel, curve, scale, last)
        _set_axes(panel, metric, last, np.array([*lower, *upper, *levels, stated]))
        self._draw_cut(panel, last)
        if self._size:  # off the line, if each fold chose a size of its own
            panel.dots([self._size], [stated], VERMILION, size=9)

    def _draw_levels(self, panel: Panel, curve: Curve, scale: int, last: int) -> list[float]:
        """The lines to compare with, named on the side away from the cut."""
        levels = {"guessing": scale * curve.chance}
        panel.rule(levels["guessing"], 0, GRAY, Qt.DotLine)
        if curve.all_features is not None:
            levels["all features"] = scale * curve.all_features.mean
            panel.rule(levels["all features"], 0, GREEN)
        x, anchor = (1, 0) if self._size > (1 + last) / 2 else (last, 1)
        for place, name in enumerate(sorted(levels, key=levels.__getitem__)):
            panel.text(name, x, levels[name], (anchor, place))  # the lower one under its line
        return list(levels.values())

    def _draw_cut(self, panel: Panel, last: int) -> None:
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
