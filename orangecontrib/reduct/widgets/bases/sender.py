"""A selector widget's outputs, some of which follow the others from the background."""

from functools import partial

from AnyQt.QtCore import QObject, Signal
from Orange.base import Learner, Model
from Orange.widgets.widget import AttributeList, OWWidget

from ...evaluation.bench import Recipe
from ...preprocess import SelectFeatures, SelectingLearner, SelectorScorer
from ...preprocess.judge import judge_for
from ...preprocess.outputs import evaluation_results, scores_table
from ...preprocess.preprocessor import chain, recipe_name
from ..tasks.job import Job
from ..tasks.mailbox import Mailbox
from ..tasks.selecting import Outcome
from .assessor import Assessor


class Sender(QObject):
    model_sent = Signal()

    def __init__(self, widget: OWWidget, assessor: Assessor) -> None:
        super().__init__(widget)
        self._outputs, self._warnings, self._assessor = widget.Outputs, widget.Warning, assessor
        self.outcome: Outcome | None = None  # the one last sent
        self._recipe_state: tuple | None = None
        self._scorer_news = Mailbox(self._on_scorer_news)
        self._model_job = Job(self)
        self._model_job.finished.connect(self._send_model)
        self._model_job.failed.connect(self._on_model_failed)

    def send(
        self,
        upstream: Recipe,
        step: SelectFeatures,
        learner: Learner | None,
        scoring: str,
        outcome: Outcome | None,
    ) -> None:
        recipe = chain(upstream, step)
        selecting = SelectingLearner(
            recipe, judge_for(recipe, scoring) if learner is None else learner
        )
        # Sending the same again would make Test and Score start over. A renamed learner is the
        # same object, so its name counts too.
        settings = type(step.selector), step.selector.get_params(deep=False), step.groups
        state = (*settings, upstream, scoring if learner is None else learner, selecting.name)
        if state != self._recipe_state:
            self._recipe_state = state
            self._warnings.not_ranked.clear()
            self._outputs.preprocessor.send(recipe)
            self._outputs.scorer.send(SelectorScorer(recipe, self._scorer_news.put))
            self._outputs.learner.send(selecting)
        self._send_tables(outcome)
        self.send_findings()
        self._model_job.cancel()
        self._warnings.no_model.clear()
        self._outputs.model.send(None)
        if outcome is not None and outcome.selection.size:
            self._outputs.model.invalidate()
            self._model_job.start(
                partial(selecting.fit_reduced, outcome.request.data, outcome.reduced)
            )

    def _send_tables(self, outcome: Outcome | None) -> None:
        earlier, self.outcome = self.outcome, outcome
        folded = None if outcome is None else outcome.data_with_folds
        if earlier is None or folded is not earlier.data_with_folds:
            self._outputs.data_with_folds.send(folded)
        reduced = None if outcome is None else outcome.reduced
        self._outputs.reduced_data.send(reduced)
        self._outputs.features.send(
            None if reduced is None else AttributeList(reduced.domain.attributes)
        )

    def send_findings(self) -> None:
        """Scores and Evaluation Results, with all that is known by now."""
        outcome, assessment, scores, results = self.outcome, self._assessor.assessment, None, None
        if outcome is not None:
            scores = scores_table(outcome.listing, self._assessor.findings(outcome).numbers())
        if outcome is not None and assessment is not None:
            curve, judge = assessment.curve, assessment.learner
            name = (
                f"{recipe_name(outcome.request.recipe)} + {'kNN' if judge is None else judge.name}"
            )
            results = evaluation_results(
                outcome.request.data, curve.bench.study, curve.folds, {name: curve.prediction}
            )
        self._outputs.scores.send(scores)
        self._outputs.evaluation_results.send(results)

    def cancel(self) -> None:
        if self._model_job.is_running:
            self._model_job.cancel()
            self._send_model(None)

    def _send_model(self, model: Model | None) -> None:
        self._outputs.model.send(model)
        self.model_sent.emit()

    def _on_model_failed(self, error: Exception) -> None:
        self._warnings.no_model(error)
        self._send_model(None)

    def _on_scorer_news(self, problem: str) -> None:
        self._warnings.not_ranked(problem, shown=bool(problem))
