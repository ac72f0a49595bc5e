"""The base of every widget here: data in, work in the background, results out."""

from collections.abc import Callable
from html import escape
from typing import Any

from AnyQt.QtCore import QSize
from AnyQt.QtGui import QShowEvent
from AnyQt.QtWidgets import QPushButton
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Msg, OWWidget

from ..tasks.job import Job
from ..views.text import TextLabel, keep_as_text

_COMPILING = "Preparing for first use; this takes a few seconds, once."
_TITLE_BAR = 36
_FRAME = QSize(20, _TITLE_BAR + 14)


class BackgroundWidget(OWWidget, openclass=True):  # type: ignore[call-arg]
    """Subclasses say what the work is, and how to show and send its result."""

    auto_apply = Setting(True)
    settings_version = 1
    first_size = QSize(1200, 660)
    graph_writers = [w for w in OWWidget.graph_writers if "Matplotlib" not in w.DESCRIPTION]

    class Error(OWWidget.Error):
        bad_input = Msg("{}")  # the cause and the cure
        out_of_memory = Msg("There is not enough memory. Take fewer rows, with Data Sampler.")
        unexpected = Msg("Unexpected {}: {}")

    class Warning(OWWidget.Warning):
        doubts = Msg("{}")
        cancelled = Msg("Cancelled. Press Run Again, or change a setting.")

    def __init__(self) -> None:
        super().__init__()
        keep_as_text(self.Error)
        keep_as_text(self.Warning)
        self.data: Table | None = None
        self.outcome: Any = None
        self._send_when_done = False
        self.job = Job(self)
        self.job.progressed.connect(self._on_progress)
        self.job.finished.connect(self._on_finished)
        self.job.failed.connect(self._on_failed)
        self.headline, self.notices = TextLabel(bold=True), TextLabel()
        self.mainArea.layout().addWidget(self.headline)
        self.mainArea.layout().addWidget(self.notices)
        self.cancel_button = QPushButton("Cancel", autoDefault=False, enabled=False)
        self.cancel_button.clicked.connect(self._cancel_or_retry)
        gui.auto_apply(self.buttonsArea, self, "auto_apply")
        self.buttonsArea.layout().addWidget(self.cancel_button)
        self.messageActivated.connect(self._show_notices)
        self.messageDeactivated.connect(self._show_notices)
        # A size hint would be cut to two thirds of the screen, too little on a projector.
        self.resize(self.first_size.boundedTo(self.screen().availableSize() - _FRAME))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        # Qt centers a tall dialog so high that its title bar is off the screen.
        highest = self.screen().availableGeometry().top() + _TITLE_BAR
        if not event.spontaneous() and not self.isMaximized() and self.geometry().top() < highest:
            self.setGeometry(self.geometry().left(), highest, self.width(), self.height())

    def _work(self) -> Callable[[], Any] | None:
        """What to run for the present inputs and settings. It must not touch the widget."""
        raise NotImplementedError

    def _show(self) -> None:
        """Display `outcome`, which may be None."""
        raise NotImplementedError

    def _send(self) -> None:
        """Send `outcome`, which may be None."""
        raise NotImplementedError

    def handleNewSignals(self) -> None:
        self.outcome = None
        self._show()
        self._restart()
        self.commit.now()

    def settings_changed(self) -> None:
        self._restart()
        self.commit.deferred()

    @gui.deferred
    def commit(self) -> None:
        self._send_when_done = self.job.is_running
        if not self._send_when_done:
            self._send()
        self.setInvalidated(self._send_when_done)

    def _restart(self) -> None:
        self.job.cancel()
        for message in (self.Error.bad_input, self.Error.out_of_memory, self.Error.unexpected):
            message.clear()
        self.Warning.cancelled.clear()
        if (work := self._work()) is None:
            self._on_finished(None)
            return
        self.job.start(work)
        self.progressBarInit()
        self._show_activity()

    def _is_busy(self) -> bool:
        return any(job.is_running for job in self.findChildren(Job))

    def _show_activity(self) -> None:
        cancelled = self.Warning.cancelled.is_shown()
        self.cancel_button.setText("Run Again" if cancelled else "Cancel")
        self.cancel_button.setEnabled(cancelled or self._is_busy())
        if self.job.is_running and self.outcome is None:
            self.headline.setText("Working…")

    def _cancel_or_retry(self) -> None:
        if self.Warning.cancelled.is_shown():
            self.settings_changed()
        else:
            self.Warning.cancelled()
            self._cancel()

    def _cancel(self) -> None:
        self.job.cancel()
        self._on_finished(None)

    def _on_progress(self, fraction: float, compiling: bool) -> None:
        self.progressBarSet(round(100 * fraction))
        if compiling:
            self.headline.setText(_COMPILING)
            self.setStatusMessage("Preparing for first use")

    def _on_failed(self, error: Exception) -> None:
        if isinstance(error, MemoryError):
            self.Error.out_of_memory()
        elif isinstance(error, ValueError):
            self.Error.bad_input(error)
        else:
            self.Error.unexpected(type(error).__name__, error, exc_info=error)
        self._on_finished(None)

    def _on_finished(self, result: Any) -> None:
        self.outcome = result
        self.progressBarFinished()
        self.setStatusMessage("")
        self._show()
        self._show_activity()
        if self._send_when_done:
            self._send_when_done = False
            self._send()
            self.setInvalidated(False)

    def _notices(self) -> list[str]:
        return [str(message) for message in [*self.Error.active, *self.Warning.active]]

    def _show_notices(self) -> None:
        # The status bar cuts a message short, and with it the cure.
        self.notices.setText("\n".join(f"⚠ {notice}" for notice in self._notices()))

    def show_doubts(self, doubts: list[str]) -> None:
        self.Warning.doubts("\n".join(doubts), shown=bool(doubts))

    def report_text(self, *paragraphs: str) -> None:
        for paragraph in filter(None, paragraphs):
            self.report_paragraph(escape(paragraph))

    def report_rows(self, title: str, rows: list[list[str]]) -> None:
        """A table whose first row is its header; unlike Orange's, it is never cut short."""

        def cell(text: str, tag: str) -> str:
            wrapping = ' style="white-space: normal; min-width: 16em"' if len(text) > 40 else ""
            return f"<{tag}{wrapping}>{escape(text)}</{tag}>"

        cells = ("".join(cell(t, "td" if n else "th") for t in row) for n, row in enumerate(rows))
        self.report_raw(title, "<table>{}</table>".format("".join(f"<tr>{c}</tr>" for c in cells)))

    def onDeleteWidget(self) -> None:
        for job in self.findChildren(Job):
            job.cancel()
        super().onDeleteWidget()
