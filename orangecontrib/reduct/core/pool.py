"""Threads that never keep the program from ending."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import TypeVar

Result = TypeVar("Result")


class DaemonPool(Executor):
    """A pool for one submitting thread. Its threads start when first needed.

    Python waits at exit for a ThreadPoolExecutor, which may be in a learner's fit for an hour.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._threads: list[Thread] = []
        self._waiting: SimpleQueue[tuple[Future, Callable[[], object]] | None] = SimpleQueue()
        self._drop_waiting = False

    def submit(
        self, task: Callable[..., Result], /, *args: object, **kwargs: object
    ) -> Future[Result]:
        future: Future[Result] = Future()
        self._waiting.put((future, partial(task, *args, **kwargs)))
        if len(self._threads) < self._size:
            thread = Thread(target=self._serve, name="reduct-pool", daemon=True)
            thread.start()
            self._threads.append(thread)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._drop_waiting = cancel_futures
        for _ in self._threads:
            self._waiting.put(None)
        if wait:
            for thread in self._threads:
                thread.join()

    def _serve(self) -> None:
        while (entry := self._waiting.get()) is not None:
            self._run(*entry)
            del entry  # or an idle thread would keep the last result's memory

    def _run(self, future: Future, task: Callable[[], object]) -> None:
        if self._drop_waiting:
            future.cancel()
        if not future.set_running_or_notify_cancel():
            return
        try:
            future.set_result(task())
        except BaseException as error:
            future.set_exception(error)
