"""The widget that every selector shares."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar

from Orange.base import Learner, Model
from Orange.data import Table
from Orange.preprocess.preprocess import Preprocess
from Orange.preprocess.score import Scorer
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.sql import check_sql_input
from Orange.widgets.widget import AttributeList, Input, Msg, Output

from ...preprocess import SelectFeatures, SelectingLearner, SelectorScorer
from ...preprocess.preprocessor import chain
from ...selectors.base import Selector
from ..guard.panel import LeakGuard
from ..plots.curve import CurvePlot
from ..plots.picture import Picture
from ..tasks.job import Job
from ..tasks.selecting import SIZE, Assessment, Outcome, Request, assess, select
from ..views.explanation import Explanation
from ..views.text import TextLabel, as_html
from .background import BackgroundWidget
from .controls import CLIP, Control, Controls

# The settings that are not named after their parameter; `width` is a method of every QWidget.
_PARAMETERS = {"exact": "n_centers", "similarity_width": "width"}


class SelectorWidget(BackgroundWidget, openclass=True):  # type: ignore[call-arg]
    """A subclass declares its selector, its controls with their settings, and its picture."""

    selector_type: ClassVar[type[Selector]]
    parameter_controls: ClassVar[Sequence[Control]]
    picture_type: ClassVar[type[Picture]]

    clip_outliers = Setting(True)
    show_curve = Setting(True)

    graph_name = "explanation.graph"

    class Inputs:
        data = Input("Data", Table, default=True)
        preprocessor = Input("Preprocessor", Preprocess)
        learner = Input("Learner", Learner)

    class Outputs:
        # The default and explicit flags make the canvas propose the links that do not leak.
        reduced_data = Output("Reduced Data", Table, dynamic=False)
        scores = Output("Scores", Table, dynamic=False, explicit=True)
        features = Output("Features", AttributeList, dynamic=False)
        preprocessor = Output("Preprocessor", Preprocess, dynamic=False, default=True)
        learner = Output("Learner", Learner, dynamic=False)
        model = Output("Model", Model, dynamic=False)
        scorer = Output("Scorer", Scorer, dynamic=False)

    class Warning(BackgroundWidget.Warning):
        leak = Msg(
            "Test and Score will report too high an accuracy: these features were chosen with "
            "the rows that it tests on. Give it the original data, and this widget's Preprocessor."
        )
        no_curve = Msg("There is no accuracy curve: {}")
        no_model = Msg("There is no model: {}")

    def __init__(self) -> None:
        super().__init__()
        self.upstream: Any = None
        self.learner: Any = None
        self.assessment: Assessment | None = None  # of the result shown
        self._last_assessment: Assessment | None = None
        self._sent: tuple | None = None
        self.curve_job, self.model_job = Job(self), Job(self)
        self.curve_job.finished.connect(self._on_assessed)
        self.curve_job.failed.connect(self._on_assessment_failed)
        self.curve_job.progressed.connect(self._on_curve_progress)
        self.model_job.finished.connect(self.Outputs.model.send)
        self.model_job.failed.connect(self._on_model_failed)
        self._build()
        self._show()
        self._send()

    def _build(self) -> None:
        specs = [*self.parameter_controls, CLIP]
        self.parameters = Controls(self, specs, self.settings_changed)
        self.parameters_box = gui.vBox(self.controlArea, "Selection")
        self.parameters_box.layout().addWidget(self.parameters)
        box = gui.vBox(self.controlArea, "Accuracy")
        gui.checkBox(
            box, self, "show_curve", "Cross-validate (selects in each fold)", callback=self._assess,
            tooltip=as_html("Uses the connected learner, or else kNN on scaled features."),
        )  # fmt: skip
        self.curve_plot = CurvePlot()
        self.curve_plot.cut_moved.connect(self._on_cut_moved)
        box.layout().addWidget(self.curve_plot, 1)
        self.guard, self.details = LeakGuard(self), TextLabel()
        self.explanation = Explanation(self.picture_type())
        self.explanation.tuning_plot.cell_picked.connect(self.parameters.fix)
        self.mainArea.layout().addWidget(self.guard)
        self.mainArea.layout().addWidget(self.details)
        self.mainArea.layout().addWidget(self.explanation, 1)

    @Inputs.data
    @check_sql_input
    def set_data(self, data: Table | None) -> None:
        self.data = data

    @Inputs.preprocessor
    def set_preprocessor(self, preprocessor: Any) -> None:
        self.upstream = preprocessor

    @Inputs.learner
    def set_learner(self, learner: Any) -> None:
        self.learner = learner

    def selector_class(self) -> type[Selector]:
        return self.selector_type

    def _control_names(self) -> list[str]:
        """The controls that apply to the selector."""
        taken = self.selector_class()().get_params()
        return [name for name in self.parameters.specs if _PARAMETERS.get(name, name) in taken]

    def selector(self) -> Selector:
        selector = self.selector_class()()
        values = {_PARAMETERS.get(n, n): self.parameters.value(n) for n in self.parameters.specs}
        values["n_centers"] = None if values.get("n_centers") else "auto"
        return selector.set_params(**{n: values[n] for n in selector.get_params() if n in values})

    def _work(self) -> Callable[[], Outcome] | None:
        self.curve_job.cancel()
        self.assessment = None
        self.parameters.show_only(self._control_names())
        if self.data is None:
            self._last_assessment = None
            return None
        request = Request(self.data, self.upstream, self.selector(), self.guard.earlier_selector())
        return partial(select, request, self.outcome)

    def _chosen(self) -> dict[str, Any]:
        """The values that Auto stands for."""
        return {} if self.outcome is None else self.outcome.selection.chosen

    def _show(self) -> None:
        outcome: Outcome | None = self.outcome
        self.assessment = None
        self.show_doubts([*outcome.table_doubts, *outcome.selection.doubts()] if outcome else [])
        self.parameters.show_only(self._control_names())
        self.parameters.show_chosen(self._chosen())
        self.explanation.show_outcome(outcome)
        self._assess()

    def _assess(self) -> None:
        self.curve_job.cancel()
        self.Warning.no_curve.clear()
        self.assessment = None
        if self.outcome is not None and self.show_curve and not self.job.is_running:
            self.curve_job.start(partial(assess, self.outcome, self.learner, self._last_assessment))
        self._show_assessment()

    def _on_curve_progress(self, fraction: float, _compiling: bool) -> None:
        self.curve_plot.show_progress(fraction)

    def _on_assessed(self, assessment: Assessment) -> None:
        self.assessment = self._last_assessment = assessment
        self._show_assessment()
        self.explanation.show_folds(assessment.curve)

    def _on_assessment_failed(self, error: Exception) -> None:
        self.Warning.no_curve(error)
        self._show_assessment()

    def _show_assessment(self) -> None:
        outcome, assessment = self.outcome, self.assessment
        if outcome is None:
            self.headline.setText("Connect data with a class." if self.data is None else "")
            self.details.setText("")
            self.curve_plot.show_curve(None)
            return
        headline, details = outcome.selection.summary(), outcome.selection.remarks()
        if assessment is not None:
            details.insert(0, assessment.sentence())
            if not assessment.curve.beats_chance:
                headline += " They do not predict the class better than chance."
        elif self.curve_job.is_running:
            details.insert(0, "Cross-validating…")
        details.append(self.parameters.describe_auto(self._chosen()))
        if outcome.selection.n_centres is not None:
            details.append("For the exact run, check “Never sample”.")
        self.headline.setText(headline)
        self.details.setText(" ".join(filter(None, details)))
        if assessment is not None or not self.curve_job.is_running:
            self.curve_plot.show_curve(
                assessment, outcome.selection.size, SIZE in self._control_names()
            )

    def _on_cut_moved(self, size: int) -> None:
        self.parameters.fix({SIZE: size})

    def _send(self) -> None:
        outcome: Outcome | None = self.outcome
        selector = self.selector()
        recipe = chain(self.upstream, SelectFeatures(selector))
        learner = None if self.learner is None else SelectingLearner(recipe, self.learner)
        # Sending the same recipe again would make Test and Score start over.
        name = learner and learner.name  # a renamed learner is the same object
        state = (type(selector), selector.get_params(), self.upstream, self.learner, name)
        if state != self._sent:
            self._sent = state
            self.Outputs.preprocessor.send(recipe)
            self.Outputs.scorer.send(SelectorScorer(recipe))
            self.Outputs.learner.send(learner)
        reduced = None if outcome is None else outcome.reduced
        self.Outputs.reduced_data.send(reduced)
        self.Outputs.scores.send(None if outcome is None else outcome.scores)
        self.Outputs.features.send(
            None if reduced is None else AttributeList(reduced.domain.attributes)
        )
        self.model_job.cancel()
        self.Warning.no_model.clear()
        self.Outputs.model.send(None)
        if outcome is not None and learner is not None:
            self.Outputs.model.invalidate()
            self.model_job.start(partial(learner.fit_reduced, outcome.request.data, reduced))

    def _on_model_failed(self, error: Exception) -> None:
        self.Warning.no_model(error)
        self.Outputs.model.send(None)

    def send_report(self) -> None:
        self.report_items("Parameters", self._described())
        self.report_text(*self._notices())
        if self.outcome is None:
            return
        self.report_text(self.headline.text(), self.details.text())
        self.report_rows(
            "Features kept", self.explanation.table.view.texts(self.outcome.selection.selected)
        )
        for title, plot in self.explanation.plots_to_report().items():
            self.report_plot(title, plot)
        if self.assessment is not None:
            self.report_plot("Accuracy", self.curve_plot.graph)

    def _described(self) -> list[tuple[str, str]]:
        return self.parameters.describe(self._control_names(), self._chosen())

    def onDeleteWidget(self) -> None:
        self.guard.stop()
        self.outcome = self.assessment = self._last_assessment = self.data = None
        super().onDeleteWidget()
