"""A thread whose work can be dropped, and which lets Orange exit whatever it is doing."""

import atexit
import threading
import time
from collections.abc import Callable

from ...core.compiled import compiling_cancelled, on_compiling
from ...core.progress import Cancelled, reporting

_SECONDS_TO_STOP = 1.0


class Worker(threading.Thread):
    """Holds no Qt object, so it may outlive its widget until its next checkpoint."""

    def __init__(self, work: Callable[[], object]) -> None:
        super().__init__(name="reduct-job", daemon=True)
        self.work = work
        self.progress, self.compiling, self.cancelled = 0.0, False, False
        self.result: object = None
        self.error: Exception | None = None

    def report(self, fraction: float) -> None:
        if self.cancelled:
            raise Cancelled
        if fraction > self.progress:
            self.progress = fraction

    def _note_compiling(self) -> None:
        self.compiling = True

    def run(self) -> None:
        try:
            with reporting(self.report), on_compiling(self._note_compiling):
                self.result = self.work()
        except Cancelled:
            pass
        except Exception as error:
            self.error = error


def live_workers() -> list[Worker]:
    threads = threading.enumerate()
    return [thread for thread in threads if isinstance(thread, Worker) and thread.is_alive()]


@atexit.register
def _stop_workers() -> None:
    """Let work reach a checkpoint before its libraries are unloaded, but wait for no learner."""
    workers = live_workers()
    for worker in workers:
        worker.cancelled = True
    deadline = time.monotonic() + _SECONDS_TO_STOP
    with compiling_cancelled():
        for worker in workers:
            worker.join(deadline - time.monotonic())
