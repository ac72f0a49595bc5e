"""The selectors against their peers, on the same work in the same run."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import fast_select
import numpy as np
from frlearn.feature_preprocessors import FRFS as PeerFRFS
from Orange.data import Table
from Orange.preprocess import SelectBestFeatures, score
from sklearn.feature_selection import f_classif

import orangecontrib.reduct as reduct
from orangecontrib.reduct.core.dataset import Dataset
from orangecontrib.reduct.core.preparation import Rules, prepare
from orangecontrib.reduct.core.progress import threads
from orangecontrib.reduct.measures.information import Information
from orangecontrib.reduct.preprocess import SelectFeatures
from orangecontrib.reduct.preprocess.tables import to_dataset
from orangecontrib.reduct.selectors.base import Selector

from . import plain, praznik
from .tables import caim_codes, generated, load
from .timing import duration, seconds

HEADER = ["Work", "Ours", "Peer", "Peer's time", "Ratio"]
Rows = Iterator[list[str]]
Result = TypeVar("Result")
_WARM_UP_COLUMNS = 25


def _row(work: str, ours: float, peer: str, theirs: float) -> list[str]:
    ratio = theirs / ours
    shown = f"{ratio:.1f}" if ratio < 10 else f"{ratio:,.0f}"
    return [work, duration(ours), peer, duration(theirs), f"{shown}×"]


def _fit(selector: Selector, table: Table) -> float:
    return seconds(selector.fit, table.X, table.Y)


def _run_once(
    peer: Callable[[np.ndarray, np.ndarray], Result], X: np.ndarray, y: np.ndarray
) -> tuple[float, Result]:
    """The time and result of a peer that takes seconds. A small run first lets it compile."""
    peer(np.ascontiguousarray(X[::5, :_WARM_UP_COLUMNS]), y[::5].copy())
    start = time.perf_counter()
    result = peer(X, y)
    return time.perf_counter() - start, result


def _sambfc(folder: Path) -> Rows:
    for name in ("leukemia", "prostate", "colon", "madelon"):
        work, ours = f"SAMBFC, {name}", _fit(reduct.SAMBFC(), load(folder, name))
        codes, labels = caim_codes(load(folder, name))
        for run in praznik.run(["miMatrix"], codes, labels, repeats=1).values():
            yield _row(work, ours, "praznik `miMatrix`", run.seconds)
        peer = partial(fast_select.calculate_mi_matrices, backend="cpu")
        theirs, _ = _run_once(peer, codes, labels)
        yield _row(work, ours, "fast-select `calculate_mi_matrices`", theirs)
    for name in ("isolet", "warppie10p"):
        table = prepare(to_dataset(load(folder, name)), Rules())
        with threads(-1):
            ours = seconds(Information(table.columns).mean_uncertainty, table.usable)
        for run in praznik.run(["miMatrix"], *caim_codes(load(folder, name)), repeats=1).values():
            yield _row(f"SAMBFC's pairs, {name}", ours, "praznik `miMatrix`", run.seconds)


def _rough(folder: Path) -> Rows:
    table = generated(1500, 40)
    for selector, reference in (
        (reduct.FNDFI(), plain.fndfi),
        (reduct.RNRS(0.35, coverage=1), plain.rnrs),
    ):
        ours = _fit(selector, table)
        theirs, picks = _run_once(reference, table.X, table.Y)
        assert selector.selected_.tolist() == picks
        yield _row(f"{selector.title}, 1,500 × 40", ours, "plain NumPy", theirs)
    for name in ("wdbc", "colon"):
        table = load(folder, name)
        theirs, _ = _run_once(PeerFRFS(n_features=10), table.X, table.Y)
        for selector in (reduct.FNDFI(), reduct.RNRS(0.35), reduct.FRFS()):
            work = f"{selector.title}, {name}"
            yield _row(work, _fit(selector, table), "fuzzy-rough-learn FRFS", theirs)


def _fisher(folder: Path) -> Rows:
    tables = {name: load(folder, name) for name in ("wine", "leukemia", "prostate", "madelon")}
    tables |= {"100,000 × 20": generated(100_000, 20), "2,000 × 2,000": generated(2000, 2000)}
    for name, table in tables.items():
        ours, theirs = _fit(reduct.FisherScore(), table), seconds(f_classif, table.X, table.Y)
        yield _row(f"Fisher Score, {name}", ours, "scikit-learn `f_classif`", theirs)
    table = tables["leukemia"]
    ours = seconds(SelectFeatures(reduct.FisherScore()), table)
    theirs = seconds(SelectBestFeatures(score.ANOVA(), k=100), table)
    yield _row("Fisher Score's preprocessor, leukemia", ours, "Orange's ANOVA", theirs)


def _criteria(folder: Path) -> Rows:
    for name in ("isolet", "leukemia"):
        codes, labels = caim_codes(load(folder, name))
        runs = praznik.run(praznik.CRITERIA, codes, labels, repeats=5)
        every = np.ones(codes.shape[1], bool)
        # praznik starts from ready codes, and this is that same starting point.
        table = prepare(Dataset(codes.astype(float), labels, every), Rules())
        table = replace(table, columns=table.unguided)
        for criterion in praznik.CRITERIA:
            selector = getattr(reduct, criterion)(20, categorical_features=every)
            work = f"{selector.title}, 20 picks, codes of {name}"
            ours = seconds(selector.fit, codes, labels)
            if criterion in runs:
                yield _row(work, ours, "praznik", runs[criterion].seconds)
                with threads(-1):
                    search = seconds(selector._select, table, reach=0)
                yield _row(
                    "The same, after preparation", search, "praznik", runs[criterion].seconds
                )
            if criterion == "MRMR":
                theirs, _ = _run_once(fast_select.mRMR(20, backend="cpu").fit, codes, labels)
                yield _row(work, ours, "fast-select", theirs)


def rows(folder: Path) -> Rows:
    for group in (_fisher, _rough, _sambfc, _criteria):
        yield from group(folder)
