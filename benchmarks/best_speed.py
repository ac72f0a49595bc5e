"""How fast Best Features is, beside its peers in the same run."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.neighbors import KNeighborsClassifier

from orangecontrib.reduct import BestFeatures
from tools.driver import Driver, driver_for
from tools.headless import start_application

from .best_peers import MOST, forest_elimination
from .pages import machine, markdown_table
from .tables import load
from .timing import duration, in_new_process, limit_row, once, peak_megabytes, seconds, verdict

Rows = Iterator[list[str]]


def fit_generated(n_rows: int, n_features: int) -> tuple[float, float]:
    """The seconds and the peak megabytes, where the class shifts ten features."""
    random = np.random.default_rng(0)
    X, y = random.normal(size=(n_rows, n_features)), random.integers(2, size=n_rows)
    X[:, :10] += np.outer(y, np.linspace(1, 0.2, 10))
    BestFeatures().fit(X[:200, :20], y[:200])
    return once(BestFeatures().fit, X, y), peak_megabytes()


def _ratio_row(work: str, ours: float, theirs: float, target: int) -> list[str]:
    measured = f"{theirs / ours:.0f}× ({duration(ours)} against {duration(theirs)})"
    return [work, measured, f"{target}×", verdict(theirs >= target * ours)]


def _against_peers(folder: Path) -> Rows:
    for name in ("sonar", "wdbc", "leukemia", "warppie10p", "spambase", "madelon"):
        X, y = load(folder, name).X, load(folder, name).Y.astype(int)
        ours = seconds(BestFeatures(MOST).fit, X, y)
        # Threads slow a forest down on a small table, so it gets the better of both.
        theirs = min(once(forest_elimination, X, y, n_jobs) for n_jobs in (1, -1))
        yield _ratio_row(f"10 picks on {name}, against forest elimination", ours, theirs, 10)
        if name == "sonar":
            wrapper = SequentialFeatureSelector(KNeighborsClassifier(), n_features_to_select=MOST)
            work = "10 picks on sonar, against `SequentialFeatureSelector` with kNN"
            yield _ratio_row(work, ours, once(wrapper.fit, X, y), 100)


def _in_widget(folder: Path) -> Rows:
    start_application()
    for name, limit in (("sonar", 1), ("wdbc", 1), ("leukemia", 3)):
        taken = seconds(driver_for(BestFeatures).send, data=load(folder, name))
        yield limit_row(f"The widget on {name}, with its curve", taken, limit)
    Driver.close_all()


def _at_scale() -> Rows:
    for shape in ((100_000, 50), (200, 50_000)):
        taken, memory = in_new_process(fit_generated, *shape)
        yield [
            "{:,} × {:,}".format(*shape),
            f"{duration(taken)}, {memory:.0f} MiB",
            "15 s, 1 GiB",
            verdict(taken <= 15 and memory <= 1024),
        ]
    random = np.random.default_rng(0)
    X = sparse.random(5000, 50_000, density=0.002, format="csr", random_state=random)
    y = (X[:, :200].sum(axis=1).A1 > 0).astype(int)
    yield limit_row("5,000 × 50,000, sparse at 0.2%", once(BestFeatures().fit, X, y), 10)


def report(folder: Path) -> str:
    rows = [*_against_peers(folder), *_in_widget(folder), *_at_scale()]
    table = markdown_table(["Work", "Measured", "Target", "Met"], rows)
    return f"{machine('scikit-learn', 'numba')}\n\n{table}"
