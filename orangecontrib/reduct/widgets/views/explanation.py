"""The feature table and the pictures, linked by the feature that is clicked."""

from typing import Any

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QSplitter, QTabWidget

from ...evaluation.curve import Curve
from ..plots.picture import Picture
from ..plots.steps import StepReplay
from ..plots.tuning import TuningPlot
from ..tasks.selecting import Outcome
from .features import FeatureTable


class Explanation(QSplitter):
    def __init__(self, picture: Picture) -> None:
        super().__init__(Qt.Vertical, childrenCollapsible=False)
        self.table, self.tabs = FeatureTable(), QTabWidget()
        self.picture, self.replay, self.tuning_plot = picture, StepReplay(), TuningPlot()
        self.tabs.addTab(picture, "Why These Features")
        self.tabs.addTab(self.replay, "Step by Step")
        self.tabs.addTab(self.tuning_plot, "Tuning")
        self.addWidget(self.table)
        self.addWidget(self.tabs)
        self.setSizes([440, 560])
        for source in (self.table.view, picture, self.replay):
            source.picked.connect(self.highlight)
        self._outcome: Outcome | None = None

    @property
    def graph(self) -> Any:
        """What Save Image exports."""
        return self.tabs.currentWidget().graph

    def show_outcome(self, outcome: Outcome | None) -> None:
        earlier, self._outcome = self._outcome, outcome
        column = self.table.view.current
        if outcome is not None and (
            column is None or not earlier or earlier.table is not outcome.table
        ):
            column = int(outcome.selection.selected[0])
        selection = outcome.selection if outcome else None
        self.table.show_selection(selection, None)
        self.picture.show_outcome(outcome, column or 0)
        self.table.highlight(column or 0)
        self.replay.show_selection(selection)
        self.tuning_plot.show_outcome(outcome)

    def show_folds(self, curve: Curve) -> None:
        self.table.show_selection(self._outcome.selection if self._outcome else None, curve)

    def highlight(self, column: int) -> None:
        self.table.highlight(column)
        self.picture.show_outcome(self._outcome, column)

    def plots_to_report(self) -> dict[str, Any]:
        plots = {"Why these features": self.picture.graph}
        if self.tuning_plot.tuning is not None:
            plots["Tuning"] = self.tuning_plot.graph
        return plots
