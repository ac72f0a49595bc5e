"""How quickly the widgets answer."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, pairwise
from pathlib import Path

from AnyQt.QtCore import Qt, QTimer
from AnyQt.QtTest import QTest
from Orange.data import Table

import orangecontrib.reduct as reduct
from orangecontrib.reduct import FNDFI, RNRS, SAMBFC, BestFeatures, FisherScore
from orangecontrib.reduct.preprocess import SelectFeatures
from orangecontrib.reduct.widgets.owcompareselectors import OWCompareSelectors
from orangecontrib.reduct.widgets.owneighborhoodexplorer import OWNeighborhoodExplorer
from orangecontrib.reduct.widgets.tasks import warmup
from tools.driver import Driver, driver_for
from tools.headless import busy_threads, start_application, wait_until

from .startup import discover
from .stopwatch import Trial, measure, show_result, time_widget
from .tables import generated, load
from .timing import best, duration, in_new_process, once, peak_megabytes, seconds, with_memory

HEADER = ["Work", "Measured"]
Rows = Iterator[list[str]]

# One selector for each widget; mRMR stands for Classic Selectors.
_SELECTORS = ("BestFeatures", "RelevantFeatures", "FisherScore", "FNDFI", "SAMBFC", "RNRS", "MRMR")
_COMPARED = (FisherScore, FNDFI, SAMBFC, RNRS)
_CLASSROOM = ("wine", "wdbc", "sonar")
_SECONDS_TO_CONNECT = 10


def _results(folder: Path) -> Rows:
    for selector in _SELECTORS:
        trials = [Trial("widget and curve", selector, {}, load(folder, n)) for n in _CLASSROOM]
        work = f"{trials[0].title}: result and curve on {' / '.join(_CLASSROOM)}"
        yield [work, " / ".join(duration(measure(trial)) for trial in trials)]
    names = ("sonar", "wdbc", "leukemia")
    for selector in ("BestFeatures", "RNRS"):
        trials = [Trial("widget", selector, {}, load(folder, name)) for name in names]
        work = f"{trials[0].title}: result on {' / '.join(names)}, with its own size"
        yield [work, " / ".join(duration(measure(trial)) for trial in trials)]
    for method in (FNDFI, RNRS):
        every_auto = {f"auto_{name}": True for name, rule in method.allowed.items() if rule.grid}
        driver = driver_for(method, show_curve=False, **every_auto)
        taken = best(partial(time_widget, driver, load(folder, "sonar"), waits_for_all=False))
        yield [f"{method.title}: result on sonar, with every Auto on", duration(taken)]


def fisher_on_dense(n_rows: int, n_features: int) -> tuple[float, ...]:
    """Seconds and peak megabytes up to the result, then anew up to the curve, and to the end."""
    start_application()
    driver_for(FisherScore).send(data=generated(200, 20))
    table = generated(n_rows, n_features)
    result = once(show_result, driver_for(FisherScore, show_curve=False), table), peak_megabytes()
    _close_and_wait()
    driver, start = driver_for(FisherScore), time.perf_counter()
    driver.start(data=table)
    wait_until(lambda: driver.widget.assessment is not None)
    curve = time.perf_counter() - start, peak_megabytes()
    driver.wait()
    return *result, *curve, time.perf_counter() - start, peak_megabytes()


def _dense_table() -> Rows:
    measured = in_new_process(fisher_on_dense, 2000, 50_000)
    work = "Fisher Score on 2,000 × 50,000, a table of 763 MiB"
    yield [f"{work}: result", with_memory(*measured[:2])]
    yield [f"{work}: result and curve", with_memory(*measured[2:4])]
    yield [f"{work}: those, and the test against chance", with_memory(*measured[4:])]


def _compare(table: Table) -> float:
    driver = Driver(OWCompareSelectors)
    driver.send(preprocessor=[SelectFeatures(selector()) for selector in _COMPARED])
    return once(driver.send, data=table)


def _comparisons(folder: Path) -> Rows:
    for name, table in (("colon", load(folder, "colon")), ("100,000 × 10", generated(100_000, 10))):
        work = f"Compare Selectors: Fisher Score, FNDFI, SAMBFC and RNRS on {name}"
        yield [work, duration(best(partial(_compare, table)))]


def _longest_freeze(action: Callable[[], object]) -> float:
    ticks = [time.perf_counter()]
    timer = QTimer(interval=1, timeout=lambda: ticks.append(time.perf_counter()))
    timer.start()
    action()
    ticks.append(time.perf_counter())
    timer.stop()
    return max(after - before for before, after in pairwise(ticks))


def _browse(driver: Driver, table: Table) -> None:
    """Show the result, sort it by five columns, filter it and click a row."""
    features = driver.widget.explanation.table
    driver.send(data=table)
    for section in range(5):
        features.view.horizontalHeader().setSortIndicator(section, Qt.DescendingOrder)
        driver.wait()
    features.filter.setText("x1")
    features.view.selectRow(7)
    driver.wait()


def _freezes() -> Rows:
    wide = generated(60, 50_000)
    cases = [(selector, "50,000 features", wide) for selector in (BestFeatures, *_COMPARED)]
    cases.append((SAMBFC, "1,000 classes", generated(5000, 20, 1000)))
    for selector, name, table in cases:
        driver = driver_for(selector, show_curve=selector is FisherScore)
        freeze = _longest_freeze(partial(_browse, driver, table))
        yield [f"{selector.title}: longest freeze with {name}", duration(freeze)]
        Driver.close_all()


def _wait_for_threads() -> None:
    wait_until(lambda: not busy_threads())


def _close_and_wait() -> None:
    Driver.close_all()
    _wait_for_threads()


def _cancel_curve(driver: Driver, table: Table) -> float:
    show_result(driver, table)
    QTest.qWait(50)
    if not driver.widget.assessor.curve_job.is_running:
        raise RuntimeError(f"{driver.widget.name} finished its curve too soon to be cancelled.")
    return once(driver.widget.cancel_button.click) + once(_wait_for_threads)


def _stopping() -> Rows:
    for n_rows, n_features in ((100_000, 50), (200, 50_000)):
        table, shape = generated(n_rows, n_features), f"{n_rows:,} × {n_features:,}"
        times = []
        for selector in (BestFeatures, FNDFI, SAMBFC, RNRS):
            driver_for(selector).start(data=table)
            QTest.qWait(200)
            times.append(once(_close_and_wait))
        work = f"From closing a busy widget to the last thread's end, {shape}"
        yield [work, duration(max(times))]
    for n_rows, n_features in ((10_000, 20), (200, 5000)):
        table, shape = generated(n_rows, n_features), f"{n_rows:,} × {n_features:,}"
        times = [_cancel_curve(driver_for(selector), table) for selector in (BestFeatures, FNDFI)]
        work = f"From Cancel during the curve to the last thread's end, {shape}"
        yield [work, duration(max(times))]


def _explorer() -> Rows:
    driver = Driver(OWNeighborhoodExplorer)
    slider, positions = driver.send(data=generated(5000, 10)).slider, cycle(range(20, 40))

    def move() -> None:
        slider.setValue(next(positions))
        driver.wait()

    yield ["Neighborhood Explorer: one move of the slider, 5,000 points", duration(seconds(move))]


def first_result(selector: str, delay: float) -> tuple[float]:
    """The seconds to the result, if the data arrives this long after the widget is placed."""
    start_application()
    warmup.enabled = True
    table, driver = generated(200, 20), driver_for(getattr(reduct, selector))
    arrival = time.perf_counter() + delay
    wait_until(lambda: time.perf_counter() >= arrival)
    show_result(driver, table)
    return (time.perf_counter() - arrival,)


def _with_empty_cache(selector: str, delay: float) -> float:
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | {"NUMBA_CACHE_DIR": empty}
        return in_new_process(first_result, selector, delay, env=environment)[0]


def _first_results() -> Rows:
    for selector in ("BestFeatures", "RNRS"):
        times = [_with_empty_cache(selector, delay) for delay in (0, _SECONDS_TO_CONNECT)]
        work = (
            f"{getattr(reduct, selector).title}: the first result after installing, with the data "
            f"at once / {_SECONDS_TO_CONNECT} s after placing the widget"
        )
        yield [work, " / ".join(map(duration, times))]


def _start_up() -> Rows:
    with tempfile.TemporaryDirectory() as folder:
        for work in ("the first", "every later"):  # the canvas caches what it has discovered
            (taken,) = in_new_process(discover, str(Path(folder) / "cache"))
            yield [f"Time added to {work} start of the canvas", duration(taken)]


def rows(folder: Path) -> Rows:
    for group in (
        _results(folder),
        _dense_table(),
        _comparisons(folder),
        _freezes(),
        _stopping(),
        _explorer(),
        _first_results(),
        _start_up(),
    ):
        yield from group
        _close_and_wait()
