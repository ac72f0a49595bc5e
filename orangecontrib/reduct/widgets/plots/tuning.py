"""The search behind Auto, as a heat map."""

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import Qt, Signal
from AnyQt.QtGui import QColor

from ...validation.tuning import Tuning
from ..bases.controls import CORRELATION, DELTA, RADIUS, SIZE
from ..tasks.selecting import Outcome, Request
from .canvas import Canvas
from .colors import VERMILION

_LABELS = {control.name: control.label for control in (SIZE, DELTA, RADIUS, CORRELATION)}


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
            panel.say("Where a parameter has an Auto box, check it to see the search here.")
            return
        axes = list(tuning.grid.items())
        # The longer axis goes across.
        across = int(np.argmax([len(values) for _, values in axes]))
        (x_name, xs), (y_name, ys) = axes[across], axes[1 - across] if len(axes) > 1 else ("", [""])
        sizes = "" if SIZE.name in tuning.grid else " (and features kept)"
        panel.label(
            f"{tuning.metric.title} in tuning (%){sizes}: not an estimate of accuracy",
            x=_LABELS[x_name], y=_LABELS.get(y_name, ""),
        )  # fmt: skip
        panel.rows([str(value) for value in ys], least=1)
        panel.getAxis("bottom").setTicks([[(i, str(value)) for i, value in enumerate(xs)]])
        panel.setXRange(-0.5, len(xs) - 0.5, padding=0.005)
        cells = list(np.ndindex(tuning.scores.shape))
        places = {cell: (cell[across], sum(cell) - cell[across]) for cell in cells}
        scores = tuning.scores.ravel()
        low = min(np.quantile(scores, 0.1), scores.max() - 0.02)
        shades = np.clip((scores - low) / (scores.max() - low), 0, 1)
        brushes = pg.colormap.get("cividis").map(shades, "qcolor")
        x, y = np.transpose(list(places.values()))
        panel.addItem(
            pg.BarGraphItem(x=x, y=y, width=1, height=1, brushes=brushes, pen=pg.mkPen(None))
        )
        for cell, score, shade in zip(cells, scores, shades, strict=True):
            text = f"{100 * score:.0f}"
            if SIZE.name not in tuning.grid:
                text += f" ({tuning.sizes[cell]:.0f})"
            panel.text(
                text, *places[cell], (0.5, 0.5), QColor(Qt.black if shade > 0.55 else Qt.white)
            )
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
