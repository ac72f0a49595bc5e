"""The table of features, with its filter and the clicked feature's reason."""

import numpy as np
from AnyQt.QtGui import QPalette
from AnyQt.QtWidgets import QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from ...evaluation.curve import Curve
from ...selectors.selection import Selection
from ..plots.colors import GRAY
from .table import Column, ColumnsView, number_column, text_column
from .text import TextLabel

_MEANINGS = {
    "Fisher score": "The spread between the class means, divided by the spread within classes.",
    "Between classes": "The variance of the class means, on a scale from 0 to 1.",
    "Within classes": "The mean variance inside a class, on a scale from 0 to 1.",
    "Merit": "The method's score, in the last round in which the feature was a candidate.",
    "Gain": "What the feature would add, in the last round in which it was a candidate.",
    "Relevance": "How much the feature alone tells about the class.",
    "Redundancy": "How much it repeats the earlier picks, on average. This lowers its merit.",
    "Interaction": "How much it and an earlier pick tell given each other, on average.",
    "Dependency": "How far rows that are close in this feature share a class, from 0 to 1.",
    "SU with target": "Symmetric uncertainty: shared information, from 0 (none) to 1 (all).",
    "Mean overlap": "Its mean symmetric uncertainty with the other features.",
    "Complementarity": "How much more a strong feature tells once this one is known.",
    "Gain alone": "How much the feature alone lowers the entropy of the class.",
    "Entropy left": "How mixed the classes still are among neighbors after this pick, in bits.",
    "Correlation": "Its rank correlation with the pick that barred it.",
}
_FOLDS = "In how many cross-validation folds it was chosen. A rare one may be here by luck."


class FeatureTable(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.view, self.reason = ColumnsView(), TextLabel()
        self.filter = QLineEdit(placeholderText="Filter by name…", clearButtonEnabled=True)
        self.filter.setFixedWidth(150)
        hint = QPalette()  # Orange's dark palette leaves it black
        hint.setColor(QPalette.PlaceholderText, GRAY)
        self.filter.setPalette(hint)
        self.filter.textChanged.connect(self.view.set_filter)
        footer = QHBoxLayout()
        footer.addWidget(self.filter)
        footer.addWidget(self.reason, 1)
        footer.addStretch()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.view, 1)
        layout.addLayout(footer)
        self._selection: Selection | None = None

    def show_selection(self, selection: Selection | None, curve: Curve | None) -> None:
        self._selection = selection
        if selection is None:
            self.view.clear()
            self.reason.setText("")
            return
        names, kept = selection.preparation.names or [], selection.positions >= 0
        ranks = np.where(kept, selection.positions + 1, np.nan)
        n_folds, chosen = 0, np.full(len(names), np.nan)
        if curve is not None:
            n_folds, chosen = len(curve.splits), np.array([curve.chosen[n] for n in names], float)
        folds = number_column("Chosen in", chosen, _FOLDS, lambda n: f"{n:.0f} of {n_folds} folds")
        numbers = {selection.score_name: selection.scores, **selection.parts}
        score, *parts = (number_column(t, v, _MEANINGS.get(t, "")) for t, v in numbers.items())
        columns = [
            text_column("Feature", names, min(22, max(map(len, names)))),
            Column("Kept", lambda row: f"✓ {ranks[row]:.0f}" if kept[row] else "", ranks, width=5),
            score,
            folds._replace(width=12, full_bar=n_folds),
            text_column("Reason", selection.reasons, 48),
            *parts,
        ]
        self.view.set_columns(columns, selection.ranking(), kept)

    def highlight(self, column: int) -> None:
        if (selection := self._selection) is not None:
            self.view.select(column)
            self.reason.setText(
                f"{selection.preparation.name(column)} – {selection.reason(column)}"
            )
