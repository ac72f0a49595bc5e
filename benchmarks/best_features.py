"""Fill in docs/best-features.md: python -m benchmarks.best_features FOLDER CACHE [SECTION ...]

The sections are accuracy, held-back and speed. The peers' picks and every score are kept
in CACHE, so that only the first run is slow.
"""

import contextlib
import io
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from Orange.data import Table
from sklearn import datasets

from orangecontrib.reduct import BestFeatures
from orangecontrib.reduct.core.dataset import Dataset

from . import best_speed
from .best_folds import Fold, Store, folds
from .best_peers import FEWEST, FOR_CLASSES, FOR_NUMBERS, MOST, Peer
from .guide import SHAPES
from .pages import fill, markdown_table
from .tables import categorical_mask, load

PAGE, SEEDS = "best-features.md", range(3)
OURS, OWN_SIZE, SIZE, ALL = "Best Features", "At its own size", "Size", "All features"
CLASS_SETS = [
    *(name for group in SHAPES.values() for name in group),
    *("credit_a", "horse_colic", "soybean", "splice", "spambase", "vehicle", "madelon"),
]
NUMERIC_SETS = ["cpu_act", "puma32h", "triazines", "autoprice", "bodyfat"]


class Sample(NamedTuple):
    name: str
    X: np.ndarray
    y: np.ndarray  # whole numbers for classes, and floats for a numeric target
    categorical: np.ndarray


def _from_table(name: str, table: Table) -> Sample:
    y = table.Y.astype(int) if table.domain.has_discrete_class else table.Y
    return Sample(name, table.X, y, categorical_mask(table))


def _from_arrays(name: str, X: np.ndarray, y: np.ndarray) -> Sample:
    return Sample(name, X, y, np.zeros(X.shape[1], bool))


def held_back(folder: Path) -> tuple[list[Sample], list[Sample]]:
    """Class sets and numeric sets that played no part in the design."""
    classes = [_from_table(name, load(folder, name)) for name in ("wpbc", "optdigits", "isolet")]
    classes += [_from_table(name, Table(name)) for name in ("brown-selected", "zoo")]
    clusters = datasets.make_classification(
        500, 200, n_informative=6, n_redundant=6, n_classes=4, random_state=1
    )
    rare = datasets.make_classification(
        1000, 60, n_informative=5, n_redundant=10, weights=[0.9], random_state=2
    )
    classes += [_from_arrays("clusters", *clusters), _from_arrays("rare class", *rare)]
    linear = datasets.make_regression(300, 200, n_informative=8, noise=40, random_state=3)
    numeric = [
        _from_table("housing", Table("housing")),
        _from_arrays("diabetes", *datasets.load_diabetes(return_X_y=True)),
        _from_arrays("linear", *linear),
        _from_arrays("Friedman", *datasets.make_friedman1(300, 100, noise=1, random_state=4)),
    ]
    return classes, numeric


def _first_picks(fold: Fold, order: list[int]) -> float:
    return (fold.score(order[:FEWEST]) + fold.score(order[:MOST])) / 2


def _peer_scores(fold: Fold, peers: dict[str, Peer]) -> dict[str, float]:
    scores = {ALL: fold.score()}
    for name, peer in peers.items():
        # A peer that is not installed is left out; one of them prints as it goes.
        with contextlib.suppress(ImportError), contextlib.redirect_stdout(io.StringIO()):
            scores[name] = _first_picks(fold, fold.order(name, peer))
    return scores


def _our_scores(fold: Fold, categorical: np.ndarray) -> dict[str, float]:
    dataset = Dataset(fold.X, fold.y, categorical, numeric_target=fold.y.dtype.kind == "f")
    selection = BestFeatures(n_jobs=1).select(dataset, reach=MOST)
    return {
        OURS: _first_picks(fold, selection.order.tolist()),
        OWN_SIZE: fold.score(selection.selected),
        SIZE: selection.size,
    }


def _measure(samples: list[Sample], peers: dict[str, Peer], store: Store) -> pd.DataFrame:
    """A row for each set and repeat, and a column for each method."""
    records = [
        {"set": name, "seed": seed, **_our_scores(fold, categorical), **_peer_scores(fold, peers)}
        for name, X, y, categorical in samples
        for seed in SEEDS
        for fold in folds(store, name, X, y, seed)
    ]
    return pd.DataFrame(records).groupby(["set", "seed"], sort=False).mean()


def _report(samples: list[Sample], rivals: dict[str, Peer], store: Store) -> str:
    scores = _measure(samples, rivals, store)
    by_set, by_seed = (scores.groupby(level, sort=False).mean() for level in ("set", "seed"))
    peers = by_set.drop(columns=[OURS, OWN_SIZE, SIZE, ALL]).mean().sort_values(ascending=False)
    leads = by_seed[OURS] - by_seed[peers.index[0]]
    gaps = by_set[OURS] - by_set[peers.index].max(axis=1)
    large = [sample.name for sample in samples if len(sample.y) > 300]
    worst = gaps[large].idxmin()
    columns = [OURS, *peers.index, ALL, OWN_SIZE, SIZE]
    by_set.loc["**Mean**"] = by_set.mean()
    table = markdown_table(
        ["", f"**{OURS}**", *columns[1:]],
        ([name, *(f"{value:.1f}" for value in row)] for name, row in by_set[columns].iterrows()),
    )
    return (
        f"Best Features' lead over the strongest peer, {peers.index[0]}, is {leads.mean():.2f} "
        f"points (from {leads.min():.1f} to {leads.max():.1f} over the repeats). Among the sets "
        f"of over 300 rows it fares worst on {worst}, at {gaps[worst]:+.1f} against the best peer "
        f"there. Its median size is {by_set[SIZE].iloc[:-1].median():.1f}.\n\n{table}"
    )


def _accuracy(folder: Path, store: Store) -> Iterator[tuple[str, str]]:
    for name, place, sets, peers in (
        ("classes", folder, CLASS_SETS, FOR_CLASSES),
        ("numeric", folder / "numeric", NUMERIC_SETS, FOR_NUMBERS),
    ):
        yield name, _report([_from_table(s, load(place, s)) for s in sets], peers, store)


def _held_back(folder: Path, store: Store) -> Iterator[tuple[str, str]]:
    classes, numeric = held_back(folder)
    peers = {name: FOR_CLASSES[name] for name in ("Forest elimination", "praznik's JMI")}
    yield "held-back classes", _report(classes, peers, store)
    yield "held-back numeric", _report(numeric, FOR_NUMBERS, store)


def _speed(folder: Path, store: Store) -> Iterator[tuple[str, str]]:
    yield "speed", best_speed.report(folder)


def main(folder: str, cache: str, *wanted: str) -> None:
    warnings.simplefilter("ignore")  # such as a class with fewer rows than folds
    sections = {"accuracy": _accuracy, "held-back": _held_back, "speed": _speed}
    for section in wanted or sections:
        for name, text in sections[section](Path(folder), Store(Path(cache))):
            fill(PAGE, name, text)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
