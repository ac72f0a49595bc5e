"""Fisher Score's picture."""

import numpy as np
import pyqtgraph as pg

from ...measures.fisher import PERFECT_SCORE
from ...selectors.methods.fisher import FisherSelection
from ..tasks.selecting import Outcome
from .canvas import Panel
from .colors import DROPPED, KEPT
from .distribution import draw_distribution
from .picture import Picture

_MOST_BARS = 150


class FisherPicture(Picture):
    """The sorted scores with the cut, and the clicked feature against the target."""

    def draw_outcome(self, outcome: Outcome, selection: FisherSelection) -> None:
        self._draw_scores(self.panels[0], selection)
        draw_distribution(self.panels[1], outcome.table, self.column, self.rows_that_fit())

    def _draw_scores(self, panel: Panel, selection: FisherSelection) -> None:
        order, size = selection.order, selection.size
        scores = selection.scores[order]
        top = np.max(scores, where=scores < PERFECT_SCORE, initial=0) or 1.0
        scores = np.minimum(scores, 1.3 * top)  # a perfect separator is off any scale
        highest = max(top, scores.max())  # a feature that is always kept may score below the rest
        many = len(order) > _MOST_BARS
        place = np.log10 if many else np.asarray
        # With thousands of features, ranks go on a log scale and the tail is thinned.
        ranks = np.unique(np.geomspace(1, len(order), 4 * _MOST_BARS).round().astype(int))
        ranks = np.union1d(ranks, [max(size, 1)]) if many else np.arange(1, len(order) + 1)
        ends = ranks + (0.5 if many else 0.4)
        starts = np.append(0.5, ends[:-1]) if many else ranks - 0.4
        panel.label("Scores, sorted", x="Features, by rank", y="Fisher score")
        for part, color in ((ranks <= size, KEPT), (ranks > size, DROPPED)):
            if part.any():
                bars = pg.BarGraphItem(
                    x0=place(starts[part]),
                    x1=place(ends[part]),
                    height=scores[ranks[part] - 1],
                    brush=color,
                    pen=pg.mkPen(color if many else None),
                )
                panel.addItem(bars)
        cut = float(place(size + 0.5))
        is_right = cut > place(ends[-1]) / 2
        panel.rule(cut, 90, panel.ink)
        panel.text(f"{size:,} kept", cut, highest * 1.1, (1 if is_right else 0, 0))
        for rank in np.flatnonzero(order == self.column) + 1:
            panel.dots([place(rank)], [scores[rank - 1]], panel.ink, "t", 13)
        step = 1 + len(order) // 14
        ticks = 10 ** np.arange(7) if many else np.arange(step, len(order) + 1, step)
        panel.getAxis("bottom").setTicks([[(float(place(tick)), f"{tick:,}") for tick in ticks]])
        panel.setXRange(place(0.5), place(ends[-1]), padding=0.02)
        panel.setYRange(0, highest * 1.12, padding=0)

        def pick(x: float, _y: float) -> None:
            rank = np.clip(round(10 ** min(x, 9) if many else x), 1, len(order))
            self.picked.emit(int(order[rank - 1]))

        panel.on_click = pick
