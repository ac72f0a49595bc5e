"""The Compare Selectors widget."""

from collections.abc import Callable
from functools import partial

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

from ..evaluation.bench import Recipe
from ..preprocess.preprocessor import reduce_table
from ..selectors.methods.best import BestFeatures
from .bases.background import BackgroundWidget
from .bases.controls import Controls, Number, Switch
from .bases.validating import ValidationControls
from .guard.messages import GuardWarnings
from .guard.panel import LeakGuard
from .plots.boxes import BoxPlot
from .tasks.comparing import Contest, ContestSettings, run_contest
from .tasks.warmup import warm_up_selector
from .views import comparison as views
from .views.sentences import optimism
from .views.table import ColumnsView
from .views.text import TextLabel

_CONTEST_CONTROLS = (
    Number("n_folds", "Folds", "Raising it trains on more rows, and takes longer.", 2, 50, 1),
    Switch(
        "shuffle",
        "Test against a shuffled target",
        "Repeats everything with the target shuffled, to show what luck alone can score.",
    ),
    Number("n_shuffles", "Shuffles", "Raising it allows a smaller p, but is slower.", 1, 1000, 1),
)
_CONSENSUS = Number(
    "consensus_percent",
    "Chosen in at least (%)",
    "The share of all selections that must hold a feature. Raising it keeps fewer.",
    1,
    100,
    10,
)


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
    scoring = Setting("")
    group_kind = Setting("auto", schema_only=True)
    group_column = Setting("", schema_only=True)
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

    class Warning(BackgroundWidget.Warning, GuardWarnings):
        some_failed = Msg("{}")

    def __init__(self) -> None:
        super().__init__()
        self.recipes: list[Recipe] = []
        self.learners: list[Learner] = []
        self.parameters = Controls(self, _CONTEST_CONTROLS, self.settings_changed)
        self.validation = ValidationControls(self, self.settings_changed, self.settings_changed)
        box = gui.vBox(self.controlArea, "Cross-validation")
        box.layout().addWidget(self.validation)
        box.layout().addWidget(self.parameters)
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
        self.tabs.addTab(self.box_plot, "Scores")
        self.tabs.addTab(self.votes_view, "Chosen Features")
        splitter.addWidget(self.results_view)
        splitter.addWidget(self.tabs)
        splitter.setSizes([400, 600])
        self.mainArea.layout().addWidget(self.details)
        self.mainArea.layout().addWidget(splitter, 1)
        self._show()
        warm_up_selector(BestFeatures())

    @Inputs.data
    @check_sql_input
    def set_data(self, data: Table | None) -> None:
        self.data = data
        self.validation.show_data(data)

    @Inputs.preprocessor
    def set_preprocessor(self, index: int, preprocessor: Recipe) -> None:
        self.recipes[index] = preprocessor

    @Inputs.preprocessor.insert
    def insert_preprocessor(self, index: int, preprocessor: Recipe) -> None:
        self.recipes.insert(index, preprocessor)

    @Inputs.preprocessor.remove
    def remove_preprocessor(self, index: int) -> None:
        del self.recipes[index]

    @Inputs.learner
    def set_learner(self, index: int, learner: Learner) -> None:
        self.learners[index] = learner

    @Inputs.learner.insert
    def insert_learner(self, index: int, learner: Learner) -> None:
        self.learners.insert(index, learner)

    @Inputs.learner.remove
    def remove_learner(self, index: int) -> None:
        del self.learners[index]

    def _work(self) -> Callable[[], Contest] | None:
        if self.data is None:
            return None
        n_shuffles = self.n_shuffles if self.shuffle else 0
        settings = ContestSettings(self.n_folds, n_shuffles, self.validation.groups(), self.scoring)
        reduced_by = self.guard.earlier_selector()
        return partial(
            run_contest, self.data, [*self.recipes], [*self.learners], settings, reduced_by
        )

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
        columns = views.vote_columns(self.outcome.comparison, consensus)
        rows = np.arange(len(columns[0].keys))
        self.votes_view.set_columns(columns, rows, rows < len(consensus))
        self.tabs.setTabText(1, f"Chosen Features ({len(consensus):,} in the consensus)")

    def _show(self) -> None:
        contest: Contest | None = self.outcome
        entries = [] if contest is None else contest.comparison.entries
        failures = [
            f"{entry.name} failed: {' '.join(entry.errors)}" for entry in entries if entry.errors
        ]
        self.Warning.some_failed("\n".join(failures[:3]), shown=bool(failures))
        doubts = [] if contest is None else [*contest.doubts, *self.validation.doubts()]
        if contest is not None and contest.reduced_by:
            doubts.append(optimism(contest.reduced_by))
        self.show_doubts(doubts)
        if contest is None:
            hint = "Connect data, and the Preprocessor of each selector to compare."
            self.headline.setText(hint if self.data is None else "")
            self.details.setText("")
            self.tabs.setTabText(1, "Chosen Features")
            self.results_view.clear()
        else:
            rows = np.arange(len(entries))
            self.results_view.set_columns(views.result_columns(contest.comparison), rows, rows > 0)
            self.headline.setText(views.headline(contest))
            self.details.setText(views.details(contest))
        self._show_votes()
        self._show_selected()

    def _send(self) -> None:
        contest: Contest | None = self.outcome
        row, reduced = self._selected_row(), None
        if contest is not None:
            sources = (v for name in self._consensus() for v in contest.sources.get(name, []))
            if agreed := [contest.data.domain.index(v) for v in dict.fromkeys(sources)]:
                reduced = reduce_table(contest.data, agreed, "Compare Selectors")
        recipes = [PreprocessorList(), *(contest.recipes if contest else [])]
        self.Outputs.results.send(contest and contest.table)
        self.Outputs.evaluation_results.send(contest and contest.results)
        self.Outputs.features.send(reduced and AttributeList(reduced.domain.attributes))
        self.Outputs.reduced_data.send(reduced)
        self.Outputs.preprocessor.send(None if row is None else recipes[row])

    def send_report(self) -> None:
        if self.outcome is not None:
            self.report_text(views.methods_paragraph(self.outcome))
        names = ["n_folds", "shuffle", "n_shuffles"] if self.shuffle else ["n_folds", "shuffle"]
        self.report_items("Parameters", self.parameters.describe(names, {}))
        self.report_text(*self._notices())
        if self.outcome is None:
            return
        self.report_text(self.details.text())
        self.report_rows(
            "Results", self.results_view.texts(range(len(self.outcome.comparison.entries)))
        )
        self.report_plot()
        title = f"Features chosen in at least {self.consensus_percent}% of the selections"
        self.report_rows(title, self.votes_view.texts(range(len(self._consensus()))))

    def onDeleteWidget(self) -> None:
        self.guard.stop()
        super().onDeleteWidget()
