"""Progress, cancelling and threads.

They travel in a context variable, so they also reach a selector that runs deep inside an Orange
preprocessor chain or learner, where no callback can be passed.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache
from typing import NamedTuple, TypeVar

import joblib

from .pool import DaemonPool

Item = TypeVar("Item")
Result = TypeVar("Result")

# Work is counted in nanoseconds, roughly. Below this, starting threads costs more than it saves.
THREADED_WORK = 1e6
# One kernel call cannot be interrupted, so it gets no more work than this.
CALL_WORK = 2e7


class Cancelled(BaseException):
    """Stops the work. It is no Exception, so that handlers of failures let it through."""


class _Run(NamedTuple):
    report: Callable[[float], None] | None = None
    start: float = 0.0
    span: float = 1.0
    pool: DaemonPool | None = None


_run = ContextVar("run", default=_Run())  # noqa: B039 (a NamedTuple is immutable)
_count_cores = cache(joblib.cpu_count)


@contextmanager
def _running(run: _Run) -> Iterator[None]:
    token = _run.set(run)
    try:
        checkpoint()
        yield
    finally:
        _run.reset(token)


def reporting(report: Callable[[float], None]) -> AbstractContextManager[None]:
    """Send progress (0 to 1) to `report`, from any thread. It may raise Cancelled."""
    return _running(_run.get()._replace(report=report, start=0.0, span=1.0))


def stage(start: float, end: float) -> AbstractContextManager[None]:
    """Count the enclosed work as this share of the work around it."""
    report, offset, span, pool = _run.get()
    if report is None:
        return nullcontext()
    return _running(_Run(report, offset + start * span, (end - start) * span, pool))


@contextmanager
def threads(n_jobs: int | None) -> Iterator[None]:
    """Let `parallel_map` use this many threads; -1 is every core, as in scikit-learn."""
    n_jobs = n_jobs or 1
    count = n_jobs if n_jobs > 0 else max(1, _count_cores() + 1 + n_jobs)
    pool = DaemonPool(count)
    try:
        with _running(_run.get()._replace(pool=pool if count > 1 else None)):
            yield
    finally:
        pool.shutdown(cancel_futures=True)


def checkpoint(fraction: float = 0.0) -> None:
    """Report progress within the current stage, and give the listener its chance to cancel."""
    run = _run.get()
    if run.report is not None:
        run.report(run.start + fraction * run.span)


def parallel_map(
    task: Callable[[Item], Result], items: Sequence[Item], work: float = 0.0
) -> Iterator[Result]:
    """Yield the task's results in order, on several threads if the total `work` pays for them."""
    run, count = _run.get(), len(items)
    if count == 1:
        yield task(items[0])
        return
    if run.pool is None or work < THREADED_WORK:
        for index, item in enumerate(items):
            with stage(index / count, (index + 1) / count):
                result = task(item)
            yield result
        return

    def run_alone(index: int) -> Result:
        start = run.start + run.span * index / count
        with _running(_Run(run.report, start, span=0.0)):
            return task(items[index])

    yield from run.pool.map(run_alone, range(count))


def spans(count: int, longest: float) -> list[slice]:
    """Cut range(count) into equal slices of at most `longest` items."""
    pieces = -(-count // max(1, int(longest)))
    return [slice(count * i // pieces, count * (i + 1) // pieces) for i in range(pieces)]


def short_calls(count: int, work: float) -> list[slice]:
    """Cut range(count) into calls that are quick to cancel and enough to share among threads.

    The cuts ignore the number of threads, so that sums round the same way on every machine.
    """
    pieces = max(work / CALL_WORK, min(4.0, 2 * work / THREADED_WORK), 1.0)
    return spans(count, -(-count // int(pieces)))
