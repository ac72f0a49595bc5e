"""A scatter plot of the positive region and the boundary, with a neighborhood under the pointer."""

from collections.abc import Sequence
from html import escape

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QPointF, Signal
from matplotlib.ticker import MaxNLocator
from Orange.data import Variable

from ...core.wording import number
from ...selectors.plane import Plane, Regions
from .axes import date_label
from .canvas import Canvas, elided
from .colors import class_style, faded

_MOST_DOTS = 10_000
_MOST_MARKS = 1000
_MOST_CLASSES_IN_KEY = 7
_HOVER_PIXELS = 15
_GLYPHS = {"o": "●", "t1": "▲", "s": "■", "d": "◆", "p": "⬟", "t": "▼", "h": "⬢"}


def _ticks(variable: Variable, low: float, high: float) -> list[tuple[float, str]]:
    """Round values of a feature, at their places on its scale from 0 to 1."""
    if not high > low:
        return []
    ticks = []
    for value in MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high):
        label = date_label(variable, value, high - low) if variable.is_time else f"{value:.10g}"
        ticks.append(((value - low) / (high - low), label))
    return ticks


def _class_names(plane: Plane, target: Variable) -> dict[int, str]:
    """By their codes. The classes of a numeric target are ranges of its values."""
    codes, numbers = np.unique(plane.classes), plane.columns.target
    if numbers is None:
        return {code: target.values[code] for code in codes}
    names = {}
    for code in codes:
        own = numbers[plane.classes == code]
        low, high = number(own.min()), number(own.max())
        names[code] = low if low == high else f"{low} to {high}"
    return names


class NeighborhoodPlot(Canvas):
    hovered = Signal(int, int)  # the numbers of neighbors and of strangers; -1 over no point

    def __init__(self) -> None:
        super().__init__(1)
        self.plane: Plane | None = None
        self.regions: Regions | None = None
        self.point: int | None = None
        self._variables: Sequence[Variable] = ()
        self._overlay: list[pg.GraphicsObject] = []
        self._shown = np.empty(0, int)
        self.panels[0].setAspectLocked()  # so that a disc looks like one
        self.scene().sigMouseMoved.connect(self._on_mouse_moved)

    def show_regions(
        self, plane: Plane | None, regions: Regions | None, variables: Sequence[Variable]
    ) -> None:
        """`variables` are x, y and the target."""
        self.point = self.point if plane is self.plane else None
        self.plane, self.regions, self._variables = plane, regions, variables
        self.redraw()
        self.hover(self.point)

    def draw(self) -> None:
        panel, plane, regions, self._overlay = self.panels[0], self.plane, self.regions, []
        if plane is None or regions is None:
            return
        *axes, target = self._variables
        panel.label(x=elided(axes[0].name, 400), y=elided(axes[1].name, 300))
        for side, variable, (low, high) in zip(("bottom", "left"), axes, plane.ranges, strict=True):
            panel.getAxis(side).setTicks([_ticks(variable, low, high)])
        self._shown = shown = np.arange(len(plane.rows))[:: 1 + len(plane.rows) // (_MOST_DOTS + 1)]
        xs, ys = plane.points
        size, key = (10 if len(shown) < 1000 else 6), []
        for code, name in _class_names(plane, target).items():
            color, symbol = class_style(code)
            own = shown[plane.classes[shown] == code]
            inside, outside = own[~regions.boundary[own]], own[regions.boundary[own]]
            panel.dots(xs[inside], ys[inside], color, symbol, size)
            outline = pg.mkPen(color, width=1.5)
            panel.dots(xs[outside], ys[outside], color, symbol, size, brush=None, pen=outline)
            name = escape(elided(name, 130))
            key.append(f'<span style="color:{color.name()}">{_GLYPHS[symbol]}</span> {name}')
        if len(key) > _MOST_CLASSES_IN_KEY:
            key = [*key[:_MOST_CLASSES_IN_KEY], "…"]
        panel.set_heading("&nbsp; ".join([*key, "(hollow: boundary)"]))
        panel.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.05)
        self.hover(self.point)

    def _on_mouse_moved(self, position: QPointF) -> None:
        if self.plane is None or not len(self._shown):
            return
        view = self.panels[0].vb
        at, points = view.mapSceneToView(position), self.plane.points[:, self._shown]
        distances = np.hypot(points[0] - at.x(), points[1] - at.y())
        # The last neighborhood stays, so that one can watch it while moving the slider.
        near = distances.min() < _HOVER_PIXELS * view.viewPixelSize()[0]
        if near and (point := int(self._shown[distances.argmin()])) != self.point:
            self.hover(point)

    def hover(self, point: int | None) -> None:
        panel, plane, regions, self.point = self.panels[0], self.plane, self.regions, point
        while self._overlay:
            panel.removeItem(self._overlay.pop())
        if plane is None or regions is None or point is None:
            self.hovered.emit(-1, -1)
            return
        neighbors, (x, y) = plane.neighbors(point, regions), plane.points[:, point]
        strangers = neighbors[plane.classes[neighbors] != plane.classes[point]]
        angles = np.linspace(0, 2 * np.pi, 5 if regions.fuzzy else 91) + np.pi / 4
        reach, earlier = regions.reach * (np.sqrt(2) if regions.fuzzy else 1), len(panel.items)
        panel.line(
            x + reach * np.cos(angles),
            y + reach * np.sin(angles),
            panel.ink,
            fillLevel="enclosed",
            brush=faded(panel.ink, 0.08),
        )
        marked = strangers[:: 1 + len(strangers) // _MOST_MARKS]
        panel.dots(plane.points[0, marked], plane.points[1, marked], panel.ink, "x", 10)
        color, symbol = class_style(plane.classes[point])
        panel.dots([x], [y], color, symbol, 16, pen=pg.mkPen(panel.ink, width=2))
        self._overlay = panel.items[earlier:]
        self.hovered.emit(len(neighbors) - 1, len(strangers))
