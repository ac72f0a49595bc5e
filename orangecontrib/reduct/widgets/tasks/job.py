"""Work off the GUI thread, which can be dropped without waiting for it."""

import threading
from collections.abc import Callable
from typing import Any

from AnyQt.QtCore import QObject, QTimer, Signal

from ...core.compiled import on_compiling
from ...core.progress import Cancelled, reporting

_POLL_MS = 10


class _Worker(threading.Thread):
    """Holds no Qt object, so it may outlive its widget until its next checkpoint."""

    def __init__(self, work: Callable[[], Any]) -> None:
        super().__init__(name="reduct-job")
        self.work = work
        self.progress, self.compiling, self.cancelled = 0.0, False, False
        self.result: Any = None
        self.error: Exception | None = None

    def _report(self, fraction: float) -> None:
        if self.cancelled:
            raise Cancelled
        if fraction > self.progress:
            self.progress = fraction

    def _note_compiling(self) -> None:
        self.compiling = True

    def run(self) -> None:
        try:
            with reporting(self._report), on_compiling(self._note_compiling):
                self.result = self.work()
        except Cancelled:
            pass
        except Exception as error:
            self.error = error


class Job(QObject):
    """Runs one piece of work at a time; starting another cancels it."""

    progressed = Signal(float, bool)  # from 0 to 1, and whether kernels had to be compiled
    finished = Signal(object)
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker: _Worker | None = None
        self._timer = QTimer(self, interval=_POLL_MS, timeout=self._poll)

    @property
    def is_running(self) -> bool:
        return self._worker is not None

    def start(self, work: Callable[[], Any]) -> None:
        self.cancel()
        self._worker = _Worker(work)
        self._worker.start()
        self._timer.start()

    def cancel(self) -> None:
        self._timer.stop()
        if self._worker is not None:
            self._worker.cancelled, self._worker = True, None

    def _poll(self) -> None:
        if (worker := self._worker) is None:
            return
        if worker.is_alive():
            self.progressed.emit(worker.progress, worker.compiling)
            return
        self.cancel()
        if worker.error is None:
            self.finished.emit(worker.result)
        else:
            self.failed.emit(worker.error)
