"""The search behind Auto, as a heat map."""

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import Qt, Signal
from AnyQt.QtGui import QColor

from ...validation.tuning import Tuning
from ..bases.controls import CORRELATION, DELTA, RADIUS, SIZE
from ..tasks.selecting import Outcome, Request
from ..views.sentences import figure
from .canvas import Canvas, Panel
from .colors import VERMILION

_LABELS = {control.name: control.label for control in (SIZE, DELTA, RADIUS, CORRELATION)}
_LEAST_SPAN = 0.05  # of the colors, or tiny differences would look large


class TuningPlot(Canvas):
    cell_picked = Signal(object)  # the parameters there

    def __init__(self) -> None:
        super().__init__(1)
        self.tuning: Tuning | None = None
        self._request: Request | None = None
        self._cell: tuple[int, ...] = ()

    def show_outcome(self, outcome: Outcome | None) -> None:
        if outcome is not None and outcome.selection.tuning is not None:
            self.tuning, self._request = outcome.selection.tuning, outcome.request
            self._cell = self.tuning.cell
        elif outcome is not None and (cell := self._locate(outcome.request)):
            self._cell = cell  # a click switched Auto off; the map stays for the next click
        else:
            self.tuning = self._request = None
        self.redraw()

    def _locate(self, request: Request) -> tuple[int, ...]:
        """The request's cell on the map shown, if it differs in nothing else."""
        tuned, tuning = self._request, self.tuning
        if tuned is None or tuning is None or type(tuned.selector) is not type(request.selector):
            return ()
        now, before = request.selector.get_params(), tuned.selector.get_params()
        if any(now[n] not in tuning.grid.get(n, [before[n]]) for n in now):
            return ()
        return tuple(values.index(now[name]) for name, values in tuning.grid.items())

    def draw(self) -> None:
        panel, tuning = self.panels[0], self.tuning
        if tuning is None:
            return
        places = _lay_out(panel, tuning)
        cells, scores = list(places), tuning.scores.ravel()
        low = min(np.quantile(scores, 0.1), scores.max() - _LEAST_SPAN)
        shades = np.clip((scores - low) / (scores.max() - low), 0, 1)
        brushes = pg.colormap.get("cividis").map(shades, "qcolor")
        xs, ys = np.transpose(list(places.values()))
        tiles = pg.BarGraphItem(x=xs, y=ys, width=1, height=1, brushes=brushes, pen=pg.mkPen(None))
        panel.addItem(tiles)
        for cell, shade in zip(cells, shades, strict=True):
            ink = QColor(Qt.black if shade > 0.55 else Qt.white)
            panel.text(_cell_text(tuning, cell), *places[cell], (0.5, 0.5), ink)
        x, y = places[self._cell]
        frame = pg.mkPen(VERMILION, width=4)
        panel.addItem(
            pg.BarGraphItem(x=[x], y=[y], width=1, height=1, brush=(0, 0, 0, 0), pen=frame)
        )
        by_place = {place: cell for cell, place in places.items()}

        def pick(x: float, y: float) -> None:
            if (cell := by_place.get((round(x), round(y)))) is not None:
                self.cell_picked.emit(tuning.parameters_at(cell))

        panel.on_click = pick


def _lay_out(panel: Panel, tuning: Tuning) -> dict[tuple[int, ...], tuple[int, int]]:
    """Label the map, the longer axis across, and return each cell's place on it."""
    axes = list(tuning.grid.items())
    across = int(np.argmax([len(values) for _, values in axes]))
    x_name, xs = axes[across]
    y_name, ys = axes[1 - across] if len(axes) > 1 else ("", ("",))
    unit = " (%)" if tuning.metric.is_percentage else ""
    sizes = "" if SIZE.name in tuning.grid else ", with features kept in brackets"
    title = f"{tuning.metric.title}{unit} while tuning{sizes}; the best is optimistic"
    panel.label(title, x=_LABELS[x_name], y=_LABELS.get(y_name, ""))
    panel.rows([str(value) for value in ys], least=1)
    panel.getAxis("bottom").setTicks([list(enumerate(map(str, xs)))])
    panel.setXRange(-0.5, len(xs) - 0.5, padding=0.005)
    cells = np.ndindex(tuning.scores.shape)
    return {cell: (cell[across], sum(cell) - cell[across]) for cell in cells}


def _cell_text(tuning: Tuning, cell: tuple[int, ...]) -> str:
    text = figure(tuning.metric, tuning.scores[cell]).removesuffix("%")
    if SIZE.name in tuning.grid:
        return text
    return f"{text} ({tuning.sizes[cell]:.0f})"
