"""FNDFI's picture."""

import numpy as np
import pyqtgraph as pg

from ...selectors.methods.fndfi import FNDFISelection
from ..tasks.selecting import Outcome
from .canvas import Panel
from .colors import BLUE, GRAY, GREEN, VERMILION, faded
from .picture import Picture

_PARTS = {"Relevance": BLUE, "Redundancy": VERMILION, "Interaction": GREEN}
_INDEPENDENT = 1e-6  # memberships are computed in single precision


class FNDFIPicture(Picture):
    """What each pick brings, and which picks help or hinder each other."""

    widths = (6, 5)

    def draw_outcome(self, outcome: Outcome, selection: FNDFISelection) -> None:
        dropped = bool(selection.positions[self.column] < 0)
        span, note = self.window_on(selection.selected, self.column, spare=dropped)
        picks, numbers = selection.selected[span], range(span.start + 1, span.stop + 1)
        names = [
            f"{n}. {selection.preparation.name(c)}" for n, c in zip(numbers, picks, strict=True)
        ]
        columns = np.append(picks, [self.column] * dropped).astype(int)
        panel = self.panels[0]
        panel.label(f"What each pick brings{note}")
        panel.key(_PARTS)
        panel.rows(names + [f"({selection.preparation.name(self.column)})"] * dropped)
        for offset, (part, color) in zip((-0.27, 0, 0.27), _PARTS.items(), strict=True):
            panel.bars(selection.parts[part][columns], color, offset, height=0.27)
        panel.span(*(selection.parts[part][columns] for part in _PARTS))
        self.link_rows(panel, columns)
        self._draw_pairs(self.panels[1], selection.pair_synergy(span.stop)[span, span], numbers)
        self.panels[1].rows([str(number) for number in numbers], least=len(columns))
        self.link_rows(self.panels[1], picks)

    def _draw_pairs(self, panel: Panel, synergy: np.ndarray, numbers: range) -> None:
        panel.label("Pairs of picks")
        panel.key({"complementary (+)": BLUE, "independent": GRAY, "inhibiting (−)": VERMILION})
        panel.getAxis("bottom").setTicks([[(i, str(number)) for i, number in enumerate(numbers)]])
        panel.setXRange(-0.6, len(numbers) - 0.4, padding=0)
        rows, columns = np.nonzero(~np.eye(len(numbers), dtype=bool))
        if not len(rows):
            return
        values = synergy[rows, columns]
        strengths = np.abs(values) / max(np.abs(values).max(), _INDEPENDENT)
        brushes = [
            faded(BLUE if value > 0 else VERMILION, 0.1 + 0.75 * strength)
            for value, strength in zip(values, strengths, strict=True)
        ]
        independent = np.abs(values) <= _INDEPENDENT
        for at in np.flatnonzero(independent):
            brushes[at] = faded(GRAY, 0.1)
        cells = {"x": columns, "y": rows, "width": 0.94, "height": 0.94}
        panel.addItem(pg.BarGraphItem(**cells, brushes=brushes, pen=pg.mkPen(None)))
        pen = pg.mkPen(panel.ink)
        for part, symbol in ((values > _INDEPENDENT, "+"), (values < -_INDEPENDENT, "_")):
            panel.dots(columns[part], rows[part], panel.ink, symbol, 7, pen=pen)
        panel.dots(columns[independent], rows[independent], panel.ink, size=6, brush=None, pen=pen)
