"""Compiling ahead of the data, and leaving in the middle of work."""

import subprocess
import sys
import threading

import pytest
from AnyQt.QtCore import QObject
from AnyQt.QtTest import QTest

from orangecontrib.reduct.widgets.tasks import warmup
from orangecontrib.reduct.widgets.tasks.job import Job
from tools.headless import busy_threads, wait_until

from ..samples import ROOT, each_selector


@pytest.fixture
def warm_up(monkeypatch):
    monkeypatch.setattr(warmup, "enabled", True)
    monkeypatch.setattr(warmup, "_DELAY_MS", 0)
    monkeypatch.setattr(warmup, "_started", set())
    return warmup.warm_up


def finish():
    QTest.qWait(10)
    wait_until(lambda: not busy_threads())


def test_each_key_runs_once_alone_and_off_the_gui_thread(warm_up):
    events = []

    def work():
        events.append(threading.current_thread() is threading.main_thread())
        threading.Event().wait(0.02)
        events.append("end")

    for key in "abab":
        warm_up(work, key)
    assert events == []
    finish()
    assert events == [False, "end"] * 2


def test_a_failure_is_logged_and_stops_nothing(warm_up, caplog):
    done = []
    warm_up(lambda: 1 / 0, "fails")
    warm_up(lambda: done.append(True), "works")
    finish()
    assert "ZeroDivisionError" in caplog.text
    assert done == [True]


def test_real_work_goes_first(warm_up):
    owner, release, events = QObject(), threading.Event(), []

    def real_work():
        release.wait(60)
        events.append("real")

    Job(owner).start(real_work)
    warm_up(lambda: events.append("warm-up"), "key")
    QTest.qWait(100)
    release.set()
    finish()
    assert events == ["real", "warm-up"]


@each_selector
@pytest.mark.filterwarnings("error")
def test_every_selector_rehearses_without_complaint(selector_type):
    selector = selector_type()
    warmup.rehearse(selector)
    assert len(selector.selected_) > 0


def test_python_exits_while_learners_never_return():
    program = """
import sys, threading
from orangecontrib.reduct.core.progress import THREADED_WORK, parallel_map, threads
from orangecontrib.reduct.widgets.tasks.worker import Worker

all_stuck = threading.Barrier(3)

def endless_fit(fold):
    all_stuck.wait()
    threading.Event().wait()

def work():
    with threads(2):
        list(parallel_map(endless_fit, range(4), THREADED_WORK))

Worker(work).start()
all_stuck.wait()
sys.exit(7)
"""
    ended = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, capture_output=True, timeout=300
    )
    assert (ended.returncode, ended.stderr) == (7, b"")
