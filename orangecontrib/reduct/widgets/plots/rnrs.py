"""RNRS's picture."""

import numpy as np

from ...selectors.methods.rnrs import RNRSSelection
from ..tasks.selecting import Outcome
from .canvas import elided
from .colors import DROPPED, KEPT
from .picture import Picture


class RNRSPicture(Picture):
    """The entropy falling pick by pick, and the features that each pick barred."""

    def draw_outcome(self, outcome: Outcome, selection: RNRSSelection) -> None:
        name, barred_by = selection.preparation.name, selection.barred_by
        focus = (
            self.column if barred_by[self.column] < 0 else selection.order[barred_by[self.column]]
        )
        span, note = self.window_on(selection.order, focus, spare=1)
        positions = np.arange(span.start, span.stop)
        picks, kept = (
            np.append(-1, selection.order[span]),
            np.append(False, positions < selection.size),
        )
        entropies = selection.entropies[np.append(0, positions + 1)]
        falling, barring = self.panels
        falling.label(f"How mixed the classes stay{note}", x="Entropy among neighbors (bits)")
        labels = [f"+ {name(pick)}" for pick in picks[1:]]
        falling.rows(
            ["no features", *(t if k else f"({t})" for t, k in zip(labels, kept[1:], strict=True))]
        )
        falling.bars(entropies, [KEPT if is_kept else DROPPED for is_kept in kept])
        for row, entropy in enumerate(entropies):
            falling.text(f"{entropy:.2f}", entropy, row)
        falling.span(entropies * 1.18)
        self.link_rows(falling, picks)

        barred = [np.empty(0, int), *(np.flatnonzero(barred_by == at) for at in positions)]
        strengths = np.abs(selection.parts["Correlation"])
        barring.label("Look-alikes that each pick barred", x="Rank correlation with the pick")
        barring.rows(["", *(_barred_label(selection, group) for group in barred[1:])])
        self.draw_followers(barring, selection, picks, barred, strengths)
        barring.setXRange(np.fmin.reduce(strengths, initial=0.9), 1, padding=0.08)


def _barred_label(selection: RNRSSelection, group: np.ndarray) -> str:
    if not len(group):
        return "none"
    more = f" +{len(group) - 1:,}" if len(group) > 1 else ""
    return elided(selection.preparation.name(group[0]), 105) + more
