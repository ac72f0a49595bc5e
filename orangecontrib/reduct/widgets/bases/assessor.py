"""What a selector widget goes on to learn about its selection, in the background."""

from functools import partial

from AnyQt.QtCore import QObject, Signal
from Orange.base import Learner
from Orange.widgets.widget import OWWidget

from ..tasks.assessing import Assessment, assess
from ..tasks.job import Job
from ..tasks.screening import MOST_CELLS, Screening, screen
from ..tasks.selecting import Outcome
from ..views.features import ADJUSTED_P, Findings


class Assessor(QObject):
    """Runs the curve and the test against chance, and shows their failures as the widget's."""

    changed = Signal()

    def __init__(self, widget: OWWidget) -> None:
        super().__init__(widget)
        self._warnings = widget.Warning
        self.assessment: Assessment | None = None
        self._outcome: Outcome | None = None
        self._earlier: Assessment | None = None  # whose folds may serve another size
        self._screening: Screening | None = None
        self.curve_job, self._screening_job = Job(self), Job(self)
        self.curve_job.finished.connect(self._on_assessed)
        self.curve_job.failed.connect(self._on_curve_failed)
        self._screening_job.finished.connect(self._on_screened)
        self._screening_job.failed.connect(self._on_screening_failed)

    def findings(self, outcome: Outcome) -> Findings:
        curve = None if self.assessment is None else self.assessment.curve
        return Findings.of(outcome.listing, curve, self._screening)

    def cancel(self) -> None:
        self.curve_job.cancel()
        self._screening_job.cancel()

    def clear(self) -> None:
        self.cancel()
        self.assessment = self._outcome = self._earlier = self._screening = None

    def start(
        self, outcome: Outcome | None, with_curve: bool, learner: Learner | None, scoring: str
    ) -> None:
        self.cancel()
        self._warnings.no_curve.clear()
        self._warnings.no_chance_test.clear()
        self._outcome, self.assessment = outcome, None
        if outcome is not None:
            if with_curve:
                self.curve_job.start(partial(assess, outcome, learner, scoring, self._earlier))
            if self._screening is not None and not self._screening.suits(outcome.request):
                self._screening = None
            # Side by side, the two would each hold a copy of a large table.
            if not with_curve or outcome.request.data.X.size <= MOST_CELLS:
                self._screen()
        self.changed.emit()

    def _screen(self) -> None:
        outcome = self._outcome
        if outcome is None or self._screening is not None or self._screening_job.is_running:
            return
        # Features that were already chosen by the target would all seem to beat chance.
        if not outcome.request.reduced_by and ADJUSTED_P not in outcome.listing.parts:
            self._screening_job.start(partial(screen, outcome))

    def _on_assessed(self, assessment: Assessment) -> None:
        self.assessment = self._earlier = assessment
        self._screen()
        self.changed.emit()

    def _on_curve_failed(self, error: Exception) -> None:
        self._warnings.no_curve(error)
        self._screen()
        self.changed.emit()

    def _on_screened(self, screening: Screening) -> None:
        self._screening = screening
        self.changed.emit()

    def _on_screening_failed(self, error: Exception) -> None:
        self._warnings.no_chance_test(error)
        self.changed.emit()
