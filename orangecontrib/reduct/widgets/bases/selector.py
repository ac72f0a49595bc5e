"""The widget that every selector shares."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import ClassVar

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QPushButton, QWidget
from Orange.base import Learner, Model
from Orange.data import Table
from Orange.evaluation import Results
from Orange.preprocess.preprocess import Preprocess
from Orange.preprocess.score import Scorer
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.sql import check_sql_input
from Orange.widgets.widget import AttributeList, Input, Msg, Output

from ...core.parameters import SIZE
from ...core.wording import listed
from ...evaluation.bench import Recipe
from ...preprocess import SelectFeatures
from ...preprocess.preprocessor import named_columns
from ...selectors.base import Selector
from ..guard.messages import GuardWarnings
from ..guard.panel import LeakGuard
from ..plots.curve import CurvePlot
from ..plots.picture import Picture
from ..tasks.assessing import Assessment, source_names
from ..tasks.selecting import Outcome, Request, select
from ..tasks.warmup import warm_up_selector
from ..views import sentences
from ..views.explanation import Explanation
from ..views.features import ALWAYS
from ..views.images import ImageMenu
from ..views.methods import methods_paragraph
from ..views.text import TextLabel, as_html
from .assessor import Assessor
from .background import BackgroundWidget
from .controls import CLIP, FACE_VALUE, Control, Controls
from .say import Say
from .sender import Sender
from .validating import ValidationControls

_CURVE = "Score Curve"
_NO_DATA = "The Preprocessor output is ready. To see a selection here, connect data with a target."


class SelectorWidget(BackgroundWidget, openclass=True):  # type: ignore[call-arg]
    """A subclass declares its selector, its controls with their settings, and its pictures."""

    selector_type: ClassVar[type[Selector]]
    parameter_controls: ClassVar[Sequence[Control]]
    picture_type: ClassVar[type[Picture]]
    more_pictures: ClassVar[Mapping[str, type[Picture]]] = {}  # by the title of their tabs
    has_steps: ClassVar[bool] = True

    clip_outliers = Setting(True)
    codes_at_face_value = Setting(False)
    show_curve = Setting(True)
    scoring = Setting("")
    group_kind = Setting("auto", schema_only=True)
    group_column = Setting("", schema_only=True)
    always_keep = Setting([], schema_only=True)
    never_use = Setting([], schema_only=True)

    graph_name = "image_menu.graph"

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
        evaluation_results = Output("Evaluation Results", Results, dynamic=False)
        data_with_folds = Output("Data with Folds", Table, dynamic=False, explicit=True)

    class Warning(BackgroundWidget.Warning, GuardWarnings):
        no_curve = Msg("There is no curve: {}")
        no_model = Msg("There is no model: {}")
        no_chance_test = Msg("The features could not be tested against chance: {}")
        not_ranked = Msg("Rank shows 0 for every feature, as its data cannot be scored. {}")

    def __init__(self) -> None:
        super().__init__()
        self.upstream: Recipe = None
        self.learner: Learner | None = None
        self.assessor = Assessor(self)
        self.outputs_sender = Sender(self, self.assessor)
        self._build_controls()
        self._build_main_area()
        self.assessor.changed.connect(self._show_findings)
        self.assessor.curve_job.progressed.connect(self.curve_plot.show_progress)
        self.outputs_sender.model_sent.connect(self._show_activity)
        self._show()
        self._send()
        warm_up_selector(self.selector_class()())

    def _build_controls(self) -> None:
        specs = [*self.parameter_controls, CLIP, FACE_VALUE]
        self.parameters, self.say = (
            Controls(self, specs, self.settings_changed),
            Say(self, self.settings_changed),
        )
        self.parameters_box = gui.vBox(self.controlArea, "Selection")
        self.parameters_box.layout().addWidget(self.parameters)
        self.parameters_box.layout().addWidget(self.say)
        self.say.refresh()
        box = gui.vBox(self.controlArea, "How Well It Predicts")
        tooltip = (
            "Selects anew in each fold. Uses the connected learner, or else nearest neighbors."
        )
        gui.checkBox(
            box,
            self,
            "show_curve",
            "Cross-validate",
            callback=self._assess,
            tooltip=as_html(tooltip),
        )
        self.validation = ValidationControls(self, self.settings_changed, self._on_metric_chosen)
        self.curve_plot, self.cut_hint = CurvePlot(), TextLabel()
        self.curve_plot.cut_moved.connect(self._on_cut_moved)
        box.layout().addWidget(self.validation)
        box.layout().addWidget(self.curve_plot, 1)
        box.layout().addWidget(self.cut_hint)

    def _build_main_area(self) -> None:
        self.leave_out_button = QPushButton(
            autoDefault=False, visible=False, clicked=self._leave_out
        )
        self.guard, self.details = LeakGuard(self), TextLabel()
        kinds = {"Why These Features": self.picture_type, **self.more_pictures}
        self.explanation = Explanation(
            {title: kind() for title, kind in kinds.items()}, self.has_steps
        )
        self.explanation.tuning_plot.cell_picked.connect(self.parameters.fix)
        self.explanation.table.view.model().toggled.connect(self._on_box_toggled)
        self.image_menu = ImageMenu(self, self._plots, self.explanation.tabs.currentWidget)
        layout = self.mainArea.layout()
        layout.insertWidget(1, self.leave_out_button, alignment=Qt.AlignLeft)
        layout.addWidget(self.guard)
        layout.addWidget(self.details)
        layout.addWidget(self.explanation, 1)

    @Inputs.data
    @check_sql_input
    def set_data(self, data: Table | None) -> None:
        self.data = data
        self.validation.show_data(data)

    @Inputs.preprocessor
    def set_preprocessor(self, preprocessor: Recipe) -> None:
        self.upstream = preprocessor

    @Inputs.learner
    def set_learner(self, learner: Learner | None) -> None:
        self.learner = learner

    # Selecting

    def selector_class(self) -> type[Selector]:
        return self.selector_type

    def _control_names(self) -> list[str]:
        """The controls that apply to the selector."""
        taken = self.selector_class()().get_params()
        return [
            name
            for name, spec in self.parameters.specs.items()
            if (spec.parameter or name) in taken
        ]

    def selector(self) -> Selector:
        selector, values = (
            self.selector_class()(),
            self.parameters.parameters() | self.say.parameters(),
        )
        return selector.set_params(**{n: values[n] for n in selector.get_params() if n in values})

    def _work(self) -> Callable[[], Outcome] | None:
        self.assessor.cancel()
        self.parameters.show_only(self._control_names())
        if self.data is None:
            self.assessor.clear()
            return None
        groups, reduced_by = self.validation.groups(), self.guard.earlier_selector()
        request = Request(self.data, self.upstream, self.selector(), groups, reduced_by)
        return partial(select, request, self.outcome)

    def _cancel(self) -> None:
        self.assessor.cancel()
        self.outputs_sender.cancel()
        if self.job.is_running:
            super()._cancel()
        else:  # the selection stands
            self._show_findings()

    def _on_box_toggled(self, title: str, row: int) -> None:
        if self.outcome is None:
            return
        name = self.outcome.listing.sources[row]
        if name in (self.always_keep if title == ALWAYS else self.never_use):
            self.say.change(free=[name])
        elif title == ALWAYS:
            self.say.change(always=[name])
        else:
            self.say.change(never=[name])

    def _giveaway_names(self) -> list[str]:
        if self.outcome is None or self.outcome.giveaway is None:
            return []
        if self.assessment is not None and self.assessment.without is not None:
            return self.assessment.without.names
        return source_names(self.outcome.giveaway, self.outcome.listing)

    def _leave_out(self) -> None:
        self.say.change(never=self._giveaway_names())

    def _on_cut_moved(self, size: int) -> None:
        self.parameters.fix({SIZE: size})

    # Assessing, in the background

    def _on_metric_chosen(self) -> None:
        self._assess()
        self.commit.deferred()  # the built-in learner is trained for the metric

    def _assess(self) -> None:
        outcome = None if self.job.is_running else self.outcome
        self.assessor.start(outcome, self.show_curve, self.learner, self.scoring)

    @property
    def assessment(self) -> Assessment | None:
        return self.assessor.assessment

    # Showing

    def _chosen(self) -> dict[str, float]:
        """The values that Auto stands for."""
        return {} if self.outcome is None else self.outcome.selection.chosen

    def _show(self) -> None:
        outcome: Outcome | None = self.outcome
        doubts = [*outcome.table_doubts, *outcome.selection.doubts()] if outcome else []
        self.show_doubts([*doubts, *self.say.doubts(), *self.validation.doubts()])
        self.parameters.show_only(self._control_names())
        self.parameters.show_chosen(self._chosen())
        self._assess()
        self.explanation.show_outcome(outcome)

    def _show_findings(self) -> None:
        """All that changes as the work in the background comes in."""
        outcome, assessment, names = self.outcome, self.assessment, self._giveaway_names()
        self.leave_out_button.setText(f"Leave Out {listed(names, len(names))}".replace("&", "&&"))
        self.leave_out_button.setVisible(bool(names))
        can_cut = SIZE in self._control_names()
        self.cut_hint.setText(
            "Drag the cut to keep more or fewer." if can_cut and assessment else ""
        )
        self._show_activity()
        if outcome is None:
            self.headline.setText(_NO_DATA if self.data is None else "")
            self.details.setText("")
            self.curve_plot.show_curve(None)
            self.explanation.table.clear()
            return
        self.headline.setText(sentences.headline(outcome, assessment))
        self.details.setText(" ".join(filter(None, self._details(outcome))))
        if not self.assessor.curve_job.is_running:
            self.curve_plot.show_curve(assessment, outcome.selection.size, can_cut)
        selector = outcome.stages[-1].step.selector
        say = (set(named_columns(selector, name)) for name in ("always_keep", "never_use"))
        self.explanation.table.show_listing(outcome.listing, self.assessor.findings(outcome), *say)
        if outcome is self.outputs_sender.outcome:
            self.outputs_sender.send_findings()

    def _details(self, outcome: Outcome) -> list[str]:
        details = ["Cross-validating…"] if self.assessor.curve_job.is_running else []
        if self.assessment is not None:
            details += sentences.how_measured(outcome, self.assessment)
        study = outcome.bench.study
        details += [*study.sentences(), sentences.about_auto(study)]
        details += [r for r in sentences.preparation_remarks(outcome) if r not in details]
        details.append(self.parameters.describe_auto(self._chosen()))
        if outcome.selection.n_centres is not None:
            details.append("For the exact run, check “Never sample” under Advanced.")
        return details

    def _plots(self) -> dict[str, QWidget]:
        plots = self.explanation.plots()
        return plots if self.assessment is None else {**plots, _CURVE: self.curve_plot}

    def save_graph(self) -> None:
        self.image_menu.choose(super().save_graph)

    # Sending

    def _send(self) -> None:
        step = SelectFeatures(self.selector(), self.validation.groups())
        self.outputs_sender.send(self.upstream, step, self.learner, self.scoring, self.outcome)

    def send_report(self) -> None:
        if self.outcome is not None:
            self.report_text(methods_paragraph(self.outcome, self.assessment))
        self.report_text(*self._notices())
        self.report_items(
            "Parameters", self.parameters.describe(self._control_names(), self._chosen())
        )
        if self.outcome is None:
            return
        self.report_text(self.headline.text())
        self.report_rows(
            "Features kept", self.explanation.table.view.texts(self.outcome.selection.selected)
        )
        for title, plot in self._plots().items():
            if plot is not self.explanation.replay:
                self.report_plot(title, plot.graph)

    def onDeleteWidget(self) -> None:
        self.guard.stop()
        self.assessor.clear()
        self.outcome = self.outputs_sender.outcome = self.data = None
        self.validation.show_data(None)
        super().onDeleteWidget()
