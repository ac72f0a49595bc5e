"""Work off the GUI thread, which can be dropped without waiting for it."""

from collections.abc import Callable

from AnyQt.QtCore import QObject, QTimer, Signal

from .worker import Worker

_POLL_MS = 10


class Job(QObject):
    """Runs one piece of work at a time; starting another cancels it."""

    progressed = Signal(float, bool)  # from 0 to 1, and whether kernels had to be compiled
    finished = Signal(object)
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker: Worker | None = None
        self._timer = QTimer(self, interval=_POLL_MS, timeout=self._poll)

    @property
    def is_running(self) -> bool:
        return self._worker is not None

    def start(self, work: Callable[[], object]) -> None:
        self.cancel()
        self._worker = Worker(work)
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
