"""Relevant Features' picture."""

import numpy as np
from AnyQt.QtCore import Signal

from ...selectors.methods.relevant import RelevantSelection, relevance_of
from ...validation.relevance import KIND_NAMES, Pair
from ..tasks.selecting import Outcome
from .canvas import Panel
from .colors import DROPPED, GREEN, KEPT, PURPLE, VERMILION, faded
from .distribution import draw_distribution
from .picture import Picture
from .scatter import draw_scatter

_MOST_DOTS = 400
_EVIDENCE_TICKS = (0, 1, 2, 3, 5, 10, 20, 50, 100, 300)
_KIND_COLORS = (GREEN, PURPLE)


class RelevantPicture(Picture):
    """The evidence against chance, a map of the pairs, and the clicked pair or feature."""

    pair_changed = Signal()
    widths = (1, 1, 1)

    def __init__(self) -> None:
        super().__init__()
        self.pair: Pair | None = None

    def show_outcome(self, outcome: Outcome | None, column: int) -> None:
        """The pair stays while it holds the feature, or while the feature is in no other."""
        pairs = [] if outcome is None else relevance_of(outcome.selection).pairs
        own = [pair for pair in pairs if column in pair.halves] or pairs
        same = [pair for pair in own if self.pair and pair.halves == self.pair.halves]
        earlier, self.pair = self.pair, next(iter(same or own), None)
        super().show_outcome(outcome, column)
        if self.pair != earlier:
            self.pair_changed.emit()

    def draw_outcome(self, outcome: Outcome, selection: RelevantSelection) -> None:
        evidence, pairs, detail = self.panels
        self._draw_evidence(evidence, selection)
        self._draw_pairs(pairs, selection)
        table, features = outcome.table, outcome.table.domain.attributes
        if self.pair is not None and self.column in self.pair.halves:
            draw_scatter(detail, table, features[self.pair.first], features[self.pair.second])
        else:
            draw_distribution(detail, table, self.column, self.rows_that_fit())

    def _draw_evidence(self, panel: Panel, selection: RelevantSelection) -> None:
        relevance, scores = selection.relevance, selection.scores
        order = relevance.tested[np.argsort(-scores[relevance.tested], kind="stable")]
        count = len(order)
        # Both axes are squeezed, so that the neighborhood of the cut has room.
        x, y = np.log10(np.arange(1, count + 1)), np.log1p(scores[order])
        shown = np.unique(np.geomspace(1, count, _MOST_DOTS).round().astype(int)) - 1
        is_relevant = relevance.relevant[order[shown]]
        panel.label("Against chance", y="Evidence, by rank")
        panel.key({"relevant": KEPT, "not": DROPPED, "shuffled": VERMILION})
        # The k-th smallest of as many uniform p-values is k / (count + 1) on average.
        panel.line(x[shown], np.log1p(np.log10((count + 1) / (shown + 1))), VERMILION)
        cut = np.log1p(-np.log10(relevance.threshold))
        panel.rule(cut, 0, faded(panel.ink, 0.5))
        panel.text("needed", x[-1], cut, anchor=(1, 1))
        for part, color in ((shown[~is_relevant], DROPPED), (shown[is_relevant], KEPT)):
            panel.dots(x[part], y[part], color, size=7)
        clicked = order == self.column
        panel.dots(x[clicked], y[clicked], panel.ink, size=12)
        ranks = [1, 2, 5, 10, 20] if count < 50 else 10 ** np.arange(7)
        panel.getAxis("bottom").setTicks([[(np.log10(rank), f"{rank:,}") for rank in ranks]])
        panel.getAxis("left").setTicks([[(np.log1p(at), str(at)) for at in _EVIDENCE_TICKS]])
        panel.setXRange(0, max(x[-1], 0.3), padding=0.06)
        panel.setYRange(0, max(y[0], 1.2 * cut), padding=0.06)
        panel.on_click = lambda at, _: self.picked.emit(int(order[np.abs(x - at).argmin()]))

    def _pairs_that_fit(self, pairs: list[Pair]) -> tuple[list[Pair], list[int]]:
        """The strongest pairs, the chosen one always among them, and their features."""
        rows = dict.fromkeys(self.pair.halves if self.pair else ())
        for pair in pairs:
            if len(rows.keys() | pair.halves) <= self.rows_that_fit():
                rows |= dict.fromkeys(pair.halves)
        shown = [pair for pair in pairs if rows.keys() >= set(pair.halves)]
        return shown, list(dict.fromkeys(column for pair in shown for column in pair.halves))

    def _draw_pairs(self, panel: Panel, selection: RelevantSelection) -> None:
        """Each pair is a dot, where lines from its two features' rows meet."""
        every = selection.relevance.pairs
        if not every:
            panel.say("No pair works together\nbeyond chance")
            return
        pairs, columns = self._pairs_that_fit(every)
        note = "" if len(pairs) == len(every) else f" ({len(pairs)} of {len(every):,})"
        panel.label(f"Pairs{note}")
        panel.key({KIND_NAMES[p.kind]: _KIND_COLORS[p.kind] for p in pairs})
        panel.getAxis("bottom").setTicks([[]])
        panel.rows([selection.preparation.name(column) for column in columns], 110, least=5)
        ends = np.array([[columns.index(column) for column in pair.halves] for pair in pairs])
        x, y = np.ptp(ends, axis=1), ends.mean(axis=1)
        for pair, (top, bottom), reach, middle in zip(pairs, ends, x, y, strict=True):
            color = panel.ink if pair == self.pair else faded(_KIND_COLORS[pair.kind], 0.6)
            panel.line([0, reach, 0], [top, middle, bottom], color, 2 if pair == self.pair else 1)
        for pair, reach, middle in zip(pairs, x, y, strict=True):
            panel.dots([reach], [middle], _KIND_COLORS[pair.kind], size=8 + 10 * pair.effect)
        panel.setXRange(0, max(x.max(), 3) * 1.12, padding=0)
        self.link_rows(panel, columns)
        pick_row = panel.on_click

        def pick(at_x: float, at_y: float) -> None:
            width, height = panel.vb.viewPixelSize()
            distances = np.hypot((x - at_x) / width, (y - at_y) / height)
            if distances.min() < 12:
                self.pair = pair = pairs[distances.argmin()]
                self.pair_changed.emit()
                self.picked.emit(self.column if self.column in pair.halves else pair.first)
            elif pick_row is not None:
                pick_row(at_x, at_y)

        panel.on_click = pick
