import threading

import pytest

from orangecontrib.reduct.core.pool import DaemonPool
from orangecontrib.reduct.core.progress import Cancelled


def test_tasks_overlap_and_results_keep_their_order():
    both = threading.Barrier(2, timeout=60)

    def square(number):
        both.wait()
        return number * number, threading.current_thread()

    with DaemonPool(2) as pool:
        squares, threads = zip(*pool.map(square, range(6)), strict=True)
    assert squares == (0, 1, 4, 9, 16, 25)
    assert [(thread.daemon, thread.is_alive()) for thread in set(threads)] == [(True, False)] * 2


@pytest.mark.parametrize("error", [ValueError, Cancelled])
def test_an_error_reaches_the_caller(error):
    def fail():
        raise error

    with DaemonPool(1) as pool, pytest.raises(error):
        pool.submit(fail).result()


def test_shutting_down_drops_the_waiting_tasks():
    pool, running, release = DaemonPool(1), threading.Event(), threading.Event()

    def hold():
        running.set()
        return release.wait(60)

    first, second = pool.submit(hold), pool.submit(hold)
    running.wait(60)
    pool.shutdown(wait=False, cancel_futures=True)
    release.set()
    pool.shutdown(cancel_futures=True)
    assert first.result() is True
    assert second.cancelled()
