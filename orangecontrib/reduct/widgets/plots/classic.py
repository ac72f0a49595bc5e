"""The picture of any method that picks one feature at a time."""

from ...selectors.selection import Selection
from ..tasks.selecting import Outcome
from .colors import KEPT
from .distribution import draw_distribution
from .picture import Picture


class PicksPicture(Picture):
    """Each pick's score, and the clicked feature against the target."""

    def draw_outcome(self, outcome: Outcome, selection: Selection) -> None:
        span, note = self.window_on(selection.selected, self.column)
        picks, panel = selection.selected[span], self.panels[0]
        panel.label(f"The picks, in order{note}", x=f"{selection.score_name} when picked")
        panel.rows([selection.preparation.name(pick) for pick in picks])
        panel.bars(selection.scores[picks], KEPT)
        panel.span(selection.scores[picks])
        self.link_rows(panel, picks)
        draw_distribution(self.panels[1], outcome.table, self.column, self.rows_that_fit())
