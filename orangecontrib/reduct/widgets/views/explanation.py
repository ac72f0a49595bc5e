"""The feature table and the pictures, linked by the feature that is clicked."""

from collections.abc import Mapping

from AnyQt.QtCore import Qt, Signal
from AnyQt.QtWidgets import QSplitter, QTabWidget, QWidget

from ..plots.picture import Picture
from ..plots.steps import StepReplay
from ..plots.tuning import TuningPlot
from ..tasks.selecting import Outcome
from .features import FeatureTable


class Explanation(QSplitter):
    highlighted = Signal(int)  # a row of the outcome's listing

    def __init__(self, pictures: Mapping[str, Picture], has_steps: bool) -> None:
        super().__init__(Qt.Vertical, childrenCollapsible=False)
        self.table, self.tabs = FeatureTable(), QTabWidget()
        self.pictures, self.replay, self.tuning_plot = pictures, StepReplay(), TuningPlot()
        self.picture = next(iter(pictures.values()))
        for title, picture in pictures.items():
            self.tabs.addTab(picture, title)
        self.tabs.setTabVisible(self.tabs.addTab(self.replay, "Step by Step"), has_steps)
        self.tabs.addTab(self.tuning_plot, "Tuning")
        self.addWidget(self.table)
        self.addWidget(self.tabs)
        self.setSizes([460, 540])
        sources: list[QWidget] = [self.table.view, *pictures.values(), self.replay]
        for source in sources:
            source.picked.connect(self.highlight)
        self._outcome: Outcome | None = None

    def show_outcome(self, outcome: Outcome | None) -> None:
        """The table must already show its listing."""
        earlier, self._outcome = self._outcome, outcome
        self.replay.show_selection(
            outcome.selection if outcome and outcome.selection.size else None
        )
        self.tuning_plot.show_outcome(outcome)
        self.tabs.setTabVisible(
            self.tabs.indexOf(self.tuning_plot), self.tuning_plot.tuning is not None
        )
        if outcome is None:
            for picture in self.pictures.values():
                picture.show_outcome(None, 0)
            return
        row = self.table.view.current
        if row is None or earlier is None or earlier.table is not outcome.table:
            row = int(outcome.listing.by_merit[0])
        self.highlight(row)

    def highlight(self, row: int) -> None:
        if (outcome := self._outcome) is None:
            return
        self.table.highlight(row)
        # The pictures know nothing of a column that an earlier step dropped.
        column = (
            row
            if row < outcome.selection.preparation.n_columns
            else int(outcome.listing.by_merit[0])
        )
        for picture in self.pictures.values():
            picture.show_outcome(outcome, column)
        self.highlighted.emit(row)

    def plots(self) -> dict[str, QWidget]:
        """Those that have a tab, by its title. Each has a `graph`."""
        shown = [i for i in range(self.tabs.count()) if self.tabs.isTabVisible(i)]
        return {self.tabs.tabText(i): self.tabs.widget(i) for i in shown}
