"""The base of each method's picture."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from AnyQt.QtCore import Signal

from ...selectors.selection import Selection
from ..tasks.selecting import Outcome
from .canvas import Canvas, Panel
from .colors import DROPPED, KEPT

_MOST_DOTS = 2000


class Picture(Canvas):
    """Shows an outcome with one feature highlighted, and tells which feature is clicked."""

    picked = Signal(int)
    widths: tuple[int, ...] = (1, 1)

    def __init__(self) -> None:
        super().__init__(*self.widths)
        self.outcome: Outcome | None = None
        self.column = 0

    def show_outcome(self, outcome: Outcome | None, column: int) -> None:
        self.outcome, self.column = outcome, column
        self.redraw()

    def draw(self) -> None:
        if self.outcome is not None:
            self.draw_outcome(self.outcome, self.outcome.selection)

    def draw_outcome(self, outcome: Outcome, selection: Any) -> None:
        """A subclass narrows `selection` to its own method's record."""
        raise NotImplementedError

    def window_on(self, columns: np.ndarray, focus: int, spare: int = 0) -> tuple[slice, str]:
        """As many of these features as fit, the focus among them, and a note if not all do."""
        fit = self.rows_that_fit() - spare
        if len(columns) <= fit:
            return slice(0, len(columns)), ""
        position = int(np.argmax(columns == focus))
        start = min(position // fit * fit, len(columns) - fit)
        return slice(start, start + fit), f" ({start + 1}–{start + fit} of {len(columns):,})"

    def link_rows(self, panel: Panel, columns: Sequence[int] | np.ndarray) -> None:
        """Make the panel's rows stand for these features."""
        for row in np.flatnonzero(np.equal(columns, self.column)):
            panel.mark_row(row)

        def pick(_x: float, y: float) -> None:
            if 0 <= (row := round(y)) < len(columns) and columns[row] >= 0:
                self.picked.emit(int(columns[row]))

        panel.on_click = pick

    def draw_followers(
        self,
        panel: Panel,
        selection: Selection,
        leaders: np.ndarray,
        followers: list[np.ndarray],
        values: np.ndarray,
    ) -> None:
        """In each leader's row, a dot for each feature that it removed, at x = its value."""
        self.link_rows(panel, leaders)
        pick_leader, columns = panel.on_click, np.concatenate([[], *followers]).astype(int)
        rows = np.repeat(np.arange(len(followers)), [len(group) for group in followers])
        kept = selection.positions[columns] >= 0
        dropped = np.flatnonzero(~kept)[:: 1 + len(columns) // _MOST_DOTS]
        for part, color in ((dropped, DROPPED), (kept, KEPT)):
            panel.dots(values[columns[part]], rows[part], color)
        for at in np.flatnonzero(columns == self.column):
            panel.mark_row(rows[at])
            panel.dots([values[self.column]], [rows[at]], panel.ink, size=13)

        def pick(x: float, y: float) -> None:
            gaps = np.where(rows == round(y), np.abs(values[columns] - x), np.inf)
            if len(gaps) and gaps.min() < 12 * panel.vb.viewPixelSize()[0]:
                self.picked.emit(int(columns[gaps.argmin()]))
            elif pick_leader is not None:
                pick_leader(x, y)

        panel.on_click = pick
