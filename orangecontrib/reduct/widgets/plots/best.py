"""Best Features' picture."""

import numpy as np

from ...selectors.best.record import BestSelection
from ...selectors.best.stand_ins import percent
from ..tasks.selecting import Outcome
from .canvas import Panel
from .colors import DROPPED, KEPT, faded
from .distribution import draw_distribution
from .picture import Picture
from .scatter import draw_scatter


class BestPicture(Picture):
    """What each pick adds, and the first pick against the second, or against the one clicked."""

    widths = (1, 1)

    def draw_outcome(self, outcome: Outcome, selection: BestSelection) -> None:
        steps, detail = self.panels
        self._draw_steps(steps, selection)
        table, features = outcome.table, outcome.table.domain.attributes
        first, *others = dict.fromkeys([selection.order[0], self.column, *selection.selected[:2]])
        if others:
            draw_scatter(detail, table, features[first], features[others[0]])
        else:
            draw_distribution(detail, table, first, self.rows_that_fit())

    def _draw_steps(self, panel: Panel, selection: BestSelection) -> None:
        if not selection.beats_chance:
            panel.say("Nothing predicts the target\nbetter than chance")
            return
        measured, name = selection.selected[: len(selection.adds)], selection.preparation.name
        is_dropped = bool(selection.positions[self.column] < 0)
        span, note = self.window_on(measured, self.column, spare=is_dropped)
        columns, adds = measured[span], selection.adds[span]
        totals, colors = selection.explained[span], [KEPT] * len(columns)
        names = [f"{selection.positions[c] + 1}. {name(c)}" for c in columns]
        if is_dropped:
            gain = selection.scores[self.column] / 100
            columns, adds = np.append(columns, self.column), np.append(adds, gain)
            totals = np.append(totals, selection.explained[len(measured) - 1] + gain)
            names.append(f"({name(self.column)})")
            colors.append(DROPPED)
        panel.label(f"What each pick adds{note}", x="% of the target explained")
        panel.rows(names, least=5)
        panel.bars(100 * totals, colors)
        # The part that was already explained is paled over.
        ground = faded(self.palette().base().color(), 0.7)
        panel.bars(100 * np.minimum(totals, totals - adds), ground, height=0.8)
        panel.write_beside(100 * totals, [f"+{percent(gain)}" for gain in adds])
        self.link_rows(panel, columns)
