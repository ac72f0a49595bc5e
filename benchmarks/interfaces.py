"""Every selector through the estimator, the preprocessor and the widget, on six kinds of table."""

from collections.abc import Callable, Iterator
from functools import cache

from Orange.data import Table
from Orange.preprocess import score
from sklearn.feature_selection import f_classif

import orangecontrib.reduct as reduct
from orangecontrib.reduct.selectors.base import Selector

from .scale import untuned
from .stopwatch import Interface, Trial, fitting, measure
from .tables import generated
from .timing import megabytes, seconds

SHAPES: dict[str, tuple] = {
    "Small": (200, 20),
    "Wide": (100, 10_000),
    "Tall": (20_000, 20),
    "30 classes": (1500, 200, 30),
    "Categorical": (2000, 100, 3, "categorical"),
    "Sparse, 1%": (500, 2000, 2, "sparse"),
}
SELECTORS = [name for name in reduct.__all__ if issubclass(getattr(reduct, name), Selector)]
_INTERFACES: tuple[Interface, ...] = ("estimator", "preprocessor", "widget")


def shape_name(kind: str) -> str:
    n_rows, n_features, *_ = SHAPES[kind]
    return f"{kind} ({n_rows:,} × {n_features:,})"


@cache
def shaped(kind: str) -> Table:
    return generated(*SHAPES[kind])


HEADER = ["", *map(shape_name, SHAPES)]


def _milliseconds(*values: float) -> str:
    return " / ".join(f"{1000 * value:,.{int(value < 0.01)}f}" for value in values)


def _cell(trial: Trial) -> str:
    times = [measure(trial._replace(interface=interface)) for interface in _INTERFACES]
    return f"{_milliseconds(*times)} ({megabytes(fitting(trial)):.0f})"


def _peer_cell(scorer: Callable[[Table], object], table: Table) -> str:
    if table.is_sparse() and not getattr(scorer, "supports_sparse_data", True):
        return "not supported"
    try:
        return f"{_milliseconds(seconds(scorer, table))} ({megabytes(scorer, table):.0f})"
    except ValueError:
        return "not supported"


def rows() -> Iterator[list[str]]:
    for name in SELECTORS:
        selector = untuned(name)
        parameters = {"radius": selector.radius} if hasattr(selector, "radius") else {}
        trials = [Trial("estimator", name, parameters, shaped(kind)) for kind in SHAPES]
        yield [trials[0].title, *map(_cell, trials)]
    peers = {
        "scikit-learn `f_classif`": lambda table: f_classif(table.X, table.Y),
        "Orange's ANOVA": score.ANOVA(),
        "Orange's ReliefF": score.ReliefF(),
    }
    for name, scorer in peers.items():
        yield [name, *(_peer_cell(scorer, shaped(kind)) for kind in SHAPES)]
