"""The Compare Selectors widget."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from AnyQt.QtCore import QSize, Qt
from AnyQt.QtWidgets import QSplitter, QTabWidget
from Orange.base import Learner
from Orange.data import Table
from Orange.evaluation import Results
from Orange.preprocess.preprocess import Preprocess, PreprocessorList
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.sql import check_sql_input
from Orange.widgets.widget import AttributeList, Input, Msg, MultiInput, Output

from ..core.wording import counted, listed
from ..preprocess.preprocessor import reduce_table
from .bases.background import BackgroundWidget
from .bases.controls import Controls, Number, Switch
from .guard.panel import LeakGuard
from .plots.boxes import BoxPlot
from .tasks.comparing import Study, result_columns, run_study, vote_columns
from .views.table import ColumnsView
from .views.text import TextLabel

_STUDY_CONTROLS = (
    Number("n_folds", "Folds", "Raising it trains on more rows, and takes longer.", 2, 50, 1),
    Switch(
        "shuffle", "Test against shuffled classes",
        "Repeats everything with the classes shuffled, to show what luck alone can score.",
    ),
    Number("n_shuffles", "Shuffles", "Raising it allows a smaller p, but is slower.", 1, 1000, 1),
)  # fmt: skip
_CONSENSUS = Number(
    "consensus_percent", "Chosen in at least (%)",
    "The share of all selections that must hold a feature. Raising it keeps fewer.", 1, 100, 10,
)  # fmt: skip


class OWCompareSelectors(BackgroundWidget):
    name = "Compare Selectors"
    description = "Cross-validate several selectors and learners on the same folds."
    icon = "icons/CompareSelectors.svg"
    priority = 60
    keywords = "compare selectors, feature selection, stability, consensus, cross validation"

    n_folds = Setting(10)
    shuffle = Setting(False)
    n_shuffles = Setting(20)
    consensus_percent = Setting(50)
    selected_name = Setting("", schema_only=True)

    first_size = QSize(1180, 620)
    graph_name = "box_plot.graph"

    class Inputs:
        data = Input("Data", Table)
        preprocessor = MultiInput("Preprocessor", Preprocess, filter_none=True)
        learner = MultiInput("Learner", Learner, filter_none=True)

    class Outputs:
        results = Output("Results", Table, dynamic=False, default=True)
        evaluation_results = Output("Evaluation Results", Results, dynamic=False)
        features = Output("Features", AttributeList, dynamic=False)
        reduced_data = Output("Reduced Data", Table, dynamic=False, explicit=True)
        preprocessor = Output("Preprocessor", Preprocess, dynamic=False, default=True)

    class Warning(BackgroundWidget.Warning):
        some_failed = Msg("{}")
        leak = Msg(
            "Test and Score will report too high an accuracy: the consensus features were chosen "
            "with the rows that it tests on. Test them on separate data."
        )

    def __init__(self) -> None:
        super().__init__()
        self.recipes: list[Any] = []
        self.learners: list[Any] = []
        self.parameters = Controls(self, _STUDY_CONTROLS, self.settings_changed)
        gui.vBox(self.controlArea, "Cross-validation").layout().addWidget(self.parameters)
        self.controls.shuffle.toggled.connect(self.controls.n_shuffles.setEnabled)
        self.controls.n_shuffles.setEnabled(self.shuffle)
        consensus = Controls(self, [_CONSENSUS], self._on_consensus_changed)
        gui.vBox(self.controlArea, "Consensus Features").layout().addWidget(consensus)
        gui.rubber(self.controlArea)
        gui.label(self.controlArea, self, "Click a row to send its Preprocessor.")
        self.guard, self.details = LeakGuard(self), TextLabel()
        self.results_view, self.votes_view, self.box_plot = ColumnsView(), ColumnsView(), BoxPlot()
        self.results_view.picked.connect(self.select_row)
        self.box_plot.picked.connect(self.select_row)
        self.tabs, splitter = QTabWidget(), QSplitter(Qt.Vertical, childrenCollapsible=False)
        self.tabs.addTab(self.box_plot, "Accuracy")
        self.tabs.addTab(self.votes_view, "Chosen Features")
        splitter.addWidget(self.results_view)
        splitter.addWidget(self.tabs)
        splitter.setSizes([400, 600])
        self.mainArea.layout().addWidget(self.details)
        self.mainArea.layout().addWidget(splitter, 1)
        self._show()

    @Inputs.data
    @check_sql_input
    def set_data(self, data: Table | None) -> None:
        self.data = data

    @Inputs.preprocessor
    def set_preprocessor(self, index: int, preprocessor: Any) -> None:
        self.recipes[index] = preprocessor

    @Inputs.preprocessor.insert
    def insert_preprocessor(self, index: int, preprocessor: Any) -> None:
        self.recipes.insert(index, preprocessor)

    @Inputs.preprocessor.remove
    def remove_preprocessor(self, index: int) -> None:
        del self.recipes[index]

    @Inputs.learner
    def set_learner(self, index: int, learner: Any) -> None:
        self.learners[index] = learner

    @Inputs.learner.insert
    def insert_learner(self, index: int, learner: Any) -> None:
        self.learners.insert(index, learner)

    @Inputs.learner.remove
    def remove_learner(self, index: int) -> None:
        del self.learners[index]

    def _work(self) -> Callable[[], Study] | None:
        if self.data is None:
            return None
        n_shuffles = self.n_shuffles if self.shuffle else 0
        return partial(
            run_study, self.data, [*self.recipes], [*self.learners], self.n_folds, n_shuffles,
            self.guard.earlier_selector(),
        )  # fmt: skip

    def _selected_row(self) -> int | None:
        names = [] if self.outcome is None else [e.name for e in self.outcome.comparison.entries]
        return names.index(self.selected_name) if self.selected_name in names else None

    def select_row(self, row: int) -> None:
        self.selected_name = self.outcome.comparison.entries[row].name
        self._show_selected()
        self.commit.deferred()

    def _show_selected(self) -> None:
        self.results_view.select(self._selected_row())
        self.box_plot.show_comparison(
            self.outcome and self.outcome.comparison, self._selected_row()
        )

    def _consensus(self) -> list[str]:
        return (
            self.outcome.comparison.consensus(self.consensus_percent / 100) if self.outcome else []
        )

    def _on_consensus_changed(self) -> None:
        self._show_votes()
        self.commit.deferred()

    def _show_votes(self) -> None:
        if self.outcome is None:
            self.votes_view.clear()
            return
        consensus = self._consensus()
        columns = vote_columns(self.outcome.comparison, consensus)
        rows = np.arange(len(columns[0].keys))
        self.votes_view.set_columns(columns, rows, rows < len(consensus))
        self.tabs.setTabText(1, f"Chosen Features ({len(consensus):,} in the consensus)")

    def _show(self) -> None:
        study: Study | None = self.outcome
        entries = [] if study is None else study.comparison.entries
        failures = [
            f"{entry.name} failed: {' '.join(entry.errors)}" for entry in entries if entry.errors
        ]
        self.Warning.some_failed("\n".join(failures[:3]), shown=bool(failures))
        self.show_doubts([] if study is None else study.doubts)
        if study is None:
            self.headline.setText(
                "Connect data, and selectors' Preprocessors." * (self.data is None)
            )
            self.details.setText("")
            self.tabs.setTabText(1, "Chosen Features")
            self.results_view.clear()
        else:
            rows = np.arange(len(entries))
            self.results_view.set_columns(result_columns(study.comparison), rows, rows > 0)
            self._describe(study)
        self._show_votes()
        self._show_selected()

    def _describe(self, study: Study) -> None:
        comparison, folds = study.comparison, study.comparison.folds
        scored = {entry.name: overall for entry in comparison.entries if (overall := entry.overall)}
        best = max(scored, key=lambda name: scored[name].mean, default=None)
        if best is None or not study.recipes:
            headline = "Connect selectors' Preprocessor outputs to compare them." * (
                not study.recipes
            )
        elif not folds.beats_chance(scored[best], n_tried=len(scored)):
            headline = "No row predicts the class better than chance."
        else:
            close = [
                n for n, e in scored.items() if n != best and not scored[best].exceeds(e.folds)
            ]
            rivals = f" Its lead over {listed(close, len(close))} may be luck." if close else ""
            headline = f"Highest: {best}, with {scored[best].mean:.1%}.{rivals}"
        self.headline.setText(headline)
        learners = listed(comparison.learners, len(comparison.learners))
        self.details.setText(
            f"Mean {folds.metric} of {learners}, selecting inside each of "
            f"{counted(len(folds.tests), 'fold')}; the majority class scores {folds.chance:.0%}."
        )

    def _send(self) -> None:
        study: Study | None = self.outcome
        row, reduced = self._selected_row(), None
        if study is not None:
            sources = (v for name in self._consensus() for v in study.sources.get(name, []))
            if agreed := [study.data.domain.index(v) for v in dict.fromkeys(sources)]:
                reduced = reduce_table(study.data, agreed, "Compare Selectors")
        recipes = [PreprocessorList(), *(study.recipes if study else [])]
        self.Outputs.results.send(study and study.table)
        self.Outputs.evaluation_results.send(study and study.results)
        self.Outputs.features.send(reduced and AttributeList(reduced.domain.attributes))
        self.Outputs.reduced_data.send(reduced)
        self.Outputs.preprocessor.send(None if row is None else recipes[row])

    def send_report(self) -> None:
        names = ["n_folds", "shuffle", *["n_shuffles"] * self.shuffle]
        self.report_items("Parameters", self.parameters.describe(names, {}))
        self.report_text(*self._notices())
        if self.outcome is None:
            return
        self.report_text(self.headline.text(), self.details.text())
        self.report_rows(
            "Results", self.results_view.texts(range(len(self.outcome.comparison.entries)))
        )
        self.report_plot()
        title = f"Features chosen in at least {self.consensus_percent}% of the selections"
        self.report_rows(title, self.votes_view.texts(range(len(self._consensus()))))

    def onDeleteWidget(self) -> None:
        self.guard.stop()
        super().onDeleteWidget()
