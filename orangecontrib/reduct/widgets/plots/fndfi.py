"""FNDFI's picture.

It shows I(c;D) beside I(c;D|s), and not the paper's verdict on their difference. There is only so
much to know about a target, so any two features that predict it well tell less once the other is
known, and the paper would call them all "inhibiting". What matters is how much is left.
"""

import numpy as np

from ...selectors.methods.fndfi import FNDFISelection
from ..tasks.selecting import Outcome
from .canvas import Panel, elided
from .colors import BLUE, GRAY
from .picture import Picture


def told_given_picks(selection: FNDFISelection, column: int) -> np.ndarray:
    """What a feature tells once each pick is known; NaN where the search did not measure it."""
    if (position := selection.positions[column]) >= 0:
        changes = selection.pair_synergy(selection.size)[position]
        changes[position] = np.nan
    else:
        changes = np.append(selection.synergy[: selection.size - 1, column], np.nan)
    return selection.relevance[column] + changes


def told_given_earlier(selection: FNDFISelection, column: int) -> float:
    """The mean over the picks before it; NaN for the first pick, or a column set aside."""
    if (n_earlier := selection.last_round[column]) <= 0:
        return np.nan
    return selection.relevance[column] + selection.synergy[:n_earlier, column].mean()


class FNDFIPicture(Picture):
    """What each pick tells that is new, and what is left of one feature beside each pick."""

    def draw_outcome(self, outcome: Outcome, selection: FNDFISelection) -> None:
        self._draw_picks(self.panels[0], selection)
        self._draw_partners(self.panels[1], selection)

    def _draw_picks(self, panel: Panel, selection: FNDFISelection) -> None:
        name, is_dropped = selection.preparation.name, selection.positions[self.column] < 0
        span, note = self.window_on(selection.selected, self.column, spare=int(is_dropped))
        columns = selection.selected[span].tolist()
        names = [f"{place}. {name(pick)}" for place, pick in enumerate(columns, span.start + 1)]
        if is_dropped:
            columns.append(self.column)
            names.append(f"({name(self.column)})")
        alone = selection.relevance[columns]
        given = [told_given_earlier(selection, column) for column in columns]
        panel.label(f"What each pick tells about the target{note}")
        panel.key({"alone": GRAY, "knowing an earlier pick": BLUE})
        panel.rows(names)
        panel.bars(alone, GRAY, -0.19, height=0.38)
        panel.bars(given, BLUE, 0.19, height=0.38)
        panel.span(alone, given)
        self.link_rows(panel, columns)

    def _draw_partners(self, panel: Panel, selection: FNDFISelection) -> None:
        name, told = selection.preparation.name, told_given_picks(selection, self.column)
        if selection.preparation.why_set_aside(self.column):
            panel.say("Set aside, so not scored")
            return
        is_measured = ~np.isnan(told)
        span, note = self.window_on(selection.selected[is_measured], self.column, spare=1)
        partners, alone = selection.selected[is_measured][span], selection.relevance[self.column]
        values = np.append(alone, told[is_measured][span])
        panel.label(f"What {elided(name(self.column), 170)} tells{note}", x="Information (bits)")
        panel.rows(["alone", *(f"knowing {name(partner)}" for partner in partners)], width=180)
        panel.bars(values, [GRAY] + [BLUE] * len(partners))
        panel.write_beside(values, [f"{round(value, 2) + 0.0:.2f}" for value in values])
        self.link_rows(panel, [-1, *partners])
