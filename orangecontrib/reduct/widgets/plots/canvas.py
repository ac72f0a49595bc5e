"""Side-by-side panels that follow the palette, and the marks that they all use."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any, TypeAlias

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QEvent, QRectF, QSize, Qt
from AnyQt.QtGui import QColor, QFont, QFontMetrics, QPainter, QPalette, QPixmap, QResizeEvent
from AnyQt.QtWidgets import QApplication, QGraphicsScene
from numpy.typing import ArrayLike
from Orange.widgets.visualize.utils.plotutils import AxisItem, GraphicsView
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent

from .colors import faded

NAME_WIDTH = 150
_AXIS_LABEL_WIDTH = 20

Option: TypeAlias = Any  # passed on to pyqtgraph


def elided(text: str, width: int) -> str:
    return QFontMetrics(QApplication.font()).elidedText(text, Qt.ElideMiddle, width)


class Panel(pg.PlotItem):
    def __init__(self) -> None:
        axes = {side: AxisItem(side) for side in ("left", "bottom")}
        super().__init__(axisItems=axes, enableMenu=False)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        # Otherwise a long heading widens its panel, and pushes the others out of view.
        self.titleLabel.updateMin = lambda: None
        # The heading may also use the room above the names of the rows.
        self.layout.removeItem(self.titleLabel)
        self.layout.addItem(self.titleLabel, 0, 0, 1, 3)
        self.heading, self.ink = "", QColor()
        self.geometryChanged.connect(self._fit_heading)
        self.on_click: Callable[[float, float], None] | None = None
        for axis in axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=1, maxTextLevel=1)

    def reset(self, ink: QColor) -> None:
        self.clear()
        self.heading, self.ink, self.on_click = "", ink, None
        self.setTitle(None)
        self.invertY(False)
        self.getAxis("left").setWidth(None)
        for side in ("left", "bottom"):
            self.getAxis(side).setTicks(None)
            self.hideAxis(side)

    def label(self, title: str = "", x: str = "", y: str = "") -> None:
        self.heading = title
        self._fit_heading()
        for side, text in (("bottom", x), ("left", y)):
            self.showAxis(side)
            self.getAxis(side).setLabel(escape(text))
            self.getAxis(side).showLabel(bool(text))

    def _fit_heading(self) -> None:
        """Shorten it, so that it never runs into the next panel's."""
        if not self.heading:
            return
        font = QFont(QApplication.font())
        font.setBold(True)
        room = int(self.size().width()) - 12
        text = QFontMetrics(font).elidedText(self.heading, Qt.ElideMiddle, room)
        self.set_heading(f"<b>{escape(text)}</b>")

    def set_heading(self, html: str) -> None:
        size = f"{QApplication.font().pointSizeF():g}pt"
        self.setTitle(html, color=self.ink, size=size, justify="left")

    def key(self, entries: dict[str, QColor]) -> None:
        """A legend in the place of the x label."""
        parts = (f'<span style="color:{c.name()}">■</span> {escape(t)}' for t, c in entries.items())
        self.getAxis("bottom").setLabel("&nbsp; ".join(parts))

    def rows(self, names: Sequence[str], width: int = NAME_WIDTH, least: int = 0) -> None:
        """Name the rows 0, 1, 2, ... from the top."""
        labels = [elided(name, width) for name in names]
        metrics, axis = QFontMetrics(QApplication.font()), self.getAxis("left")
        axis.setTicks([list(enumerate(labels))])
        room = max(map(metrics.horizontalAdvance, labels), default=0) + 12
        axis.setWidth(room + _AXIS_LABEL_WIDTH if axis.label.isVisible() else room)
        axis.setStyle(textFillLimits=[(0, 2.0)], hideOverlappingLabels=False)
        self.invertY(True)
        self.setYRange(-0.6, max(len(names), least) - 0.4, padding=0)

    def span(self, *values: ArrayLike) -> None:
        """Let x run over 0 and these values."""
        known = np.nan_to_num(np.hstack([0, *values]).astype(float))
        low, high = known.min(), known.max()
        self.setXRange(low, high if high > low else low + 1, padding=0.04)

    def bars(
        self,
        values: ArrayLike,
        colors: QColor | list[QColor],
        offset: float = 0.0,
        height: float = 0.7,
    ) -> None:
        """One bar in each row."""
        ends = np.nan_to_num(np.asarray(values, float))
        if not len(ends):
            return
        brushes = colors if isinstance(colors, list) else [colors] * len(ends)
        bars = pg.BarGraphItem(
            x0=np.minimum(ends, 0),
            x1=np.maximum(ends, 0),
            y=np.arange(len(ends)) + offset,
            height=height,
            brushes=brushes,
            pen=pg.mkPen(None),
        )
        self.addItem(bars)

    def write_beside(self, ends: np.ndarray, texts: Sequence[str], room: float = 0.3) -> None:
        """A text after each row's bar. It sets the range of x, with this share more for them."""
        for row, (end, text) in enumerate(zip(ends, texts, strict=True)):
            self.text(text, max(end, 0), row)
        self.span(ends, ends.max(initial=0) + room * np.ptp(np.append(ends, 0)))

    def dots(
        self,
        x: ArrayLike,
        y: ArrayLike,
        color: QColor,
        symbol: str = "o",
        size: float = 8,
        **style: Option,
    ) -> None:
        style = {"brush": color, "pen": pg.mkPen(None), **style}
        self.addItem(pg.ScatterPlotItem(x=x, y=y, symbol=symbol, size=size, **style))

    def line(
        self, x: ArrayLike, y: ArrayLike, color: QColor, width: float = 2, **options: Option
    ) -> pg.PlotCurveItem:
        x, y = np.asarray(x, float), np.asarray(y, float)
        line = pg.PlotCurveItem(x, y, pen=pg.mkPen(color, width=width), antialias=True, **options)
        self.addItem(line)
        return line

    def rule(
        self, position: float, angle: int, color: QColor, style: Qt.PenStyle = Qt.DashLine
    ) -> pg.InfiniteLine:
        rule = pg.InfiniteLine(position, angle, pen=pg.mkPen(color, width=2, style=style))
        self.addItem(rule)
        return rule

    def text(
        self,
        text: str,
        x: float,
        y: float,
        anchor: tuple[float, float] = (0, 0.5),
        color: QColor | None = None,
    ) -> pg.TextItem:
        item = pg.TextItem(text, color or self.ink, anchor=anchor)
        item.setPos(x, y)
        self.addItem(item, ignoreBounds=True)
        return item

    def say(self, text: str) -> None:
        """A message in place of a plot."""
        self.setRange(QRectF(-1, -1, 2, 2))
        self.text(text, 0, 0, anchor=(0.5, 0.5))

    def mark_row(self, row: int) -> None:
        band = pg.LinearRegionItem(
            (row - 0.5, row + 0.5),
            "horizontal",
            faded(self.ink, 0.13),
            pg.mkPen(None),
            movable=False,
        )
        band.setZValue(-10)
        self.addItem(band, ignoreBounds=True)


class Canvas(GraphicsView):
    """Subclasses draw their state on `panels` in `draw`. It is redrawn only while on screen."""

    panels: Sequence[Panel] = ()  # Qt sends events before the constructor has made them

    def __init__(self, *widths: int) -> None:
        super().__init__()
        self._stale, self._n_rows = True, 0
        self._layout = pg.GraphicsLayout()
        self._layout.setContentsMargins(2, 2, 8, 2)
        self.setCentralItem(self._layout)
        self.panels = [Panel() for _ in widths]
        for column, (panel, width) in enumerate(zip(self.panels, widths, strict=True)):
            self._layout.addItem(panel, 0, column)
            self._layout.layout.setColumnStretchFactor(column, width)
        self.scene().sigMouseClicked.connect(self._on_click)
        self.setMinimumSize(200, 170)

    def sizeHint(self) -> QSize:
        return QSize(300, 260)

    def draw(self) -> None:
        raise NotImplementedError

    @property
    def graph(self) -> QGraphicsScene:
        """For Save Image and the report, even while the plot is on a hidden tab.

        Orange exports a scene with Qt's painter; pyqtgraph's SVG exporter fails on recent Qt.
        """
        if not self.isVisible():
            self.resize(self.size().expandedTo(QSize(260 * len(self.panels) + 200, 280)))
            self.resizeEvent(None)
        self._draw_if_stale()
        # A hidden plot has no room for its labels yet: an axis measures them only when painted.
        self._lay_out()
        scrap = QPixmap(self.size())
        with QPainter(scrap) as painter:
            self.scene().render(painter)
        self._lay_out()
        return self.scene()

    def _lay_out(self) -> None:
        for part in (self._layout, *self.panels):
            part.layout.invalidate()
            part.layout.activate()

    def redraw(self) -> None:
        self._stale = True
        if self.isVisible():
            self._draw_if_stale()

    def _draw_if_stale(self) -> None:
        if self._stale:
            self._stale = False
            for panel in self.panels:
                panel.reset(self.palette().color(QPalette.Text))
            self.draw()

    def rows_that_fit(self) -> int:
        return max(5, (self.height() - 75) // (self.fontMetrics().height() + 1))

    def showEvent(self, event: QEvent) -> None:
        super().showEvent(event)
        self._draw_if_stale()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.panels and self.rows_that_fit() != self._n_rows:
            self._n_rows = self.rows_that_fit()
            self.redraw()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.PaletteChange and self.panels:
            self.redraw()

    def _on_click(self, event: MouseClickEvent) -> None:
        for panel in self.panels:
            if panel.on_click and panel.sceneBoundingRect().contains(event.scenePos()):
                point = panel.vb.mapSceneToView(event.scenePos())
                panel.on_click(point.x(), point.y())
