"""Compiling in the background, while the user is still connecting the data."""

import logging
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from AnyQt.QtCore import QTimer
from sklearn.base import clone

from ...core.progress import checkpoint
from ...evaluation import accuracy_curve
from ...selectors.base import Selector
from .worker import Worker, live_workers

enabled = True

_DELAY_MS = 300  # the canvas draws the new widget, or the opened workflow, first
_PAUSE_SECONDS = 0.05
_started: set[Hashable] = set()
_turn = threading.Lock()
_log = logging.getLogger(__name__)


class _WarmUp(Worker):
    """Takes its turn, and pauses at each checkpoint while a widget has real work."""

    def report(self, fraction: float) -> None:
        while not self.cancelled and _a_widget_is_working():
            time.sleep(_PAUSE_SECONDS)
        super().report(fraction)

    def run(self) -> None:
        with _turn:
            super().run()
        if self.error is not None:
            # Only logged: if real data meets the same fault, its widget shows it.
            _log.error("Could not prepare for first use.", exc_info=self.error)


def _a_widget_is_working() -> bool:
    return any(not (isinstance(w, _WarmUp) or w.cancelled) for w in live_workers())


def warm_up(work: Callable[[], object], key: Hashable) -> None:
    """Soon run `work` in the background, unless work with this key was given before."""
    if enabled and key not in _started:
        _started.add(key)
        QTimer.singleShot(_DELAY_MS, lambda: _WarmUp(work).start())


def warm_up_selector(selector: Selector) -> None:
    """Compile what the selector and its curve need. It must name no column."""
    warm_up(partial(rehearse, clone(selector)), key=repr(selector))


def rehearse(selector: Selector) -> None:
    """Select and cross-validate on tiny tables, the most usual kind first."""
    for X, y in _tiny_tables():
        checkpoint()
        selector.fit(X, y)
        accuracy_curve(selector, X, y, max_features=3, n_folds=2)


def _tiny_tables() -> Iterator[tuple[pd.DataFrame, np.ndarray]]:
    random = np.random.default_rng(0)
    classes = np.arange(60) % 3
    numbers = pd.DataFrame(random.normal(classes, 0.7, (4, 60)).T, columns=list("abcd"))
    yield numbers, classes

    categories = numbers.round().clip(0, 2).astype("category").add_prefix("kind of ")
    mixed = numbers.join(categories)
    mixed.iloc[0, 0] = np.nan
    yield mixed, classes
    yield categories, classes

    codes = pd.Series(np.arange(60) % 12)
    yield numbers.assign(postcode=codes.astype("category"), age=codes), classes
