"""SAMBFC's picture."""

import numpy as np

from ...selectors.methods.sambfc import Role, SAMBFCSelection
from ..tasks.selecting import Outcome
from .canvas import Panel
from .colors import DROPPED, KEPT, VERMILION
from .distribution import draw_distribution
from .picture import Picture

_ROLES = {
    "All": list(Role),
    "Set aside": [Role.SET_ASIDE],
    "Irrelevant": [Role.IRRELEVANT],
    "Redundant": [Role.COPY, Role.REDUNDANT],
    "Strong": [Role.STRONG],
    "Complementary": [Role.COMPLEMENTARY],
}


class SAMBFCPicture(Picture):
    """The roles, each strong feature with those that it covers, and one feature's cuts."""

    widths = (5, 6, 6)

    def draw_outcome(self, outcome: Outcome, selection: SAMBFCSelection) -> None:
        self._draw_roles(self.panels[0], selection)
        self._draw_blankets(self.panels[1], selection)
        panel, table = self.panels[2], outcome.table
        is_numeric = table.domain.attributes[self.column].is_continuous
        cuts = selection.cuts(self.column) if is_numeric else np.empty(0)
        title = "Where its values were split" if len(cuts) else ""
        draw_distribution(panel, table, self.column, self.rows_that_fit(), title)
        for cut in cuts:
            panel.rule(cut, 90, VERMILION)

    def _draw_roles(self, panel: Panel, selection: SAMBFCSelection) -> None:
        groups = [np.flatnonzero(np.isin(selection.roles, roles)) for roles in _ROLES.values()]
        counts = [len(group) for group in groups]
        panel.label("Features by role")
        panel.rows(list(_ROLES))
        panel.bars(counts, [DROPPED] * 4 + [KEPT] * 2)
        panel.write_beside(np.array(counts), [f"{count:,}" for count in counts], room=1)
        panel.hideAxis("bottom")
        self.link_rows(panel, [-1, *(self._example(group, selection) for group in groups[1:])])

    def _example(self, group: np.ndarray, selection: SAMBFCSelection) -> int:
        """The highlighted feature if that is in the group, else its best; -1 if it is empty."""
        if self.column in group:
            return self.column
        return int(group[selection.scores[group].argmax()]) if len(group) else -1

    def _draw_blankets(self, panel: Panel, selection: SAMBFCSelection) -> None:
        strong, blanket = selection.order[: len(selection.visited)], selection.blanket[self.column]
        span, note = self.window_on(strong, self.column if blanket < 0 else blanket)
        strong = strong[span]
        panel.label(f"Each ◆ can replace its ●{note}", x="What it tells (0 to 1)")
        panel.rows([selection.preparation.name(column) for column in strong], width=120)
        covered = [selection.covered_by(column) for column in strong]
        self.draw_followers(panel, selection, strong, covered, selection.scores)
        panel.dots(selection.scores[strong], np.arange(len(strong)), KEPT, "d", 13)
        panel.span(selection.scores[strong] * 1.04)
