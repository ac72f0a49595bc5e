"""Timing one selector through one interface. This module also runs in a checkout of 0.1."""

import pickle
import sys
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from AnyQt.QtCore import QCoreApplication
from Orange.data import Table

import orangecontrib.reduct as reduct
from orangecontrib.reduct.preprocess import SelectFeatures
from tools.driver import Driver, driver_for
from tools.headless import busy_threads, start_application, wait_until

from .timing import best, once

Interface = Literal["estimator", "preprocessor", "widget", "widget and curve"]


class Trial(NamedTuple):
    interface: Interface
    selector: str
    parameters: Mapping[str, float]
    table: Table

    @property
    def title(self) -> str:
        return getattr(reduct, self.selector).title


def show_result(driver: Driver, table: Table) -> None:
    """Return when the selection is painted; the curve and the tests against chance may run on."""
    widget = driver.start(data=table)
    wait_until(lambda: not widget.job.is_running)
    QCoreApplication.processEvents()


def time_widget(driver: Driver, table: Table, waits_for_all: bool) -> float:
    start = time.perf_counter()
    if waits_for_all:
        driver.send(data=table)
    else:
        show_result(driver, table)
    taken = time.perf_counter() - start
    if problems := [str(message) for message in driver.widget.Error.active]:
        raise RuntimeError(" ".join(problems))
    driver.send(data=None)  # so that the next run reuses nothing
    wait_until(lambda: not busy_threads())
    return taken


def fitting(trial: Trial) -> Callable[[], object]:
    table = trial.table
    categorical = np.array([variable.is_discrete for variable in table.domain.attributes])
    selector = getattr(reduct, trial.selector)(**trial.parameters)
    if categorical.any():
        selector.set_params(categorical_features=categorical)
    return partial(selector.fit, table.X, table.Y)


def timer(trial: Trial) -> Callable[[], float]:
    """A function that runs the trial once, and returns its seconds."""
    selector_type = getattr(reduct, trial.selector)
    if trial.interface == "estimator":
        return partial(once, fitting(trial))
    if trial.interface == "preprocessor":
        return partial(once, SelectFeatures(selector_type(**trial.parameters)), trial.table)
    with_curve = trial.interface == "widget and curve"
    fixed = {f"auto_{name}": False for name in trial.parameters}
    driver = driver_for(selector_type, show_curve=with_curve, **trial.parameters, **fixed)
    return partial(time_widget, driver, trial.table, with_curve)


def measure(trial: Trial) -> float:
    taken = best(timer(trial))
    Driver.close_all()
    return taken


def serve() -> None:
    """Print a time for each message: a trial's fields, or None for the last trial again."""
    if not Path(reduct.__file__).is_relative_to(Path.cwd()):
        raise RuntimeError(f"The add-on was imported from {reduct.__file__}, not this checkout.")
    start_application()
    while True:
        try:
            fields = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        if fields is not None:
            Driver.close_all()
            run = timer(Trial(*fields))
        print(best(run), flush=True)


if __name__ == "__main__":
    serve()
