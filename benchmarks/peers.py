"""The selectors against their peers, on the same work in the same run."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import fast_select
import numpy as np
from frlearn.feature_preprocessors import FRFS as PeerFRFS
from Orange.preprocess import SelectBestFeatures, score
from sklearn.feature_selection import f_classif

import orangecontrib.reduct as reduct
from orangecontrib.reduct.core.preparation import prepare
from orangecontrib.reduct.core.progress import threads
from orangecontrib.reduct.measures.information import Information
from orangecontrib.reduct.preprocess import SelectFeatures
from orangecontrib.reduct.preprocess.tables import to_dataset

from . import plain, praznik
from .tables import caim_codes, generated, load
from .timing import duration, seconds, verdict

HEADER = ["Work", "Ours", "Peer", "Peer's time", "Ratio", "Target", "Met"]
Rows = Iterator[list[str]]


def _row(work: str, ours: float, peer: str, theirs: float, target: float) -> list[str]:
    ratio = theirs / ours
    return [
        work, duration(ours), peer, duration(theirs),
        f"{ratio:.{int(ratio < 10)}f}×", f"{target:g}×", verdict(ratio >= target),
    ]  # fmt: skip


def _fit(selector: Any, table: Any) -> float:
    return seconds(selector.fit, table.X, table.Y)


def _sambfc(folder: Path) -> Rows:
    for name in ("leukemia", "prostate", "colon", "madelon"):
        work, ours = f"SAMBFC, {name}", _fit(reduct.SAMBFC(), load(folder, name))
        codes, labels = caim_codes(load(folder, name))
        targets = (2, 5) if name == "madelon" else (5, 10)
        for run in praznik.run(["miMatrix"], codes, labels, repeats=2).values():
            yield _row(work, ours, "praznik `miMatrix`", run.seconds, targets[0])
        theirs = seconds(fast_select.calculate_mi_matrices, codes, labels, backend="cpu")
        yield _row(work, ours, "fast-select `calculate_mi_matrices`", theirs, targets[1])
    for name in ("isolet", "warppie10p"):
        table = prepare(to_dataset(load(folder, name)), clip_outliers=True)
        with threads(-1):
            ours = seconds(Information(table.columns).mean_uncertainty, table.usable)
        for run in praznik.run(["miMatrix"], *caim_codes(load(folder, name)), repeats=3).values():
            yield _row(f"SAMBFC's pairs, {name}", ours, "praznik `miMatrix`", run.seconds, 2)


def _rough(folder: Path) -> Rows:
    table = generated(1500, 40)
    for selector, reference, target in (
        (reduct.FNDFI(), plain.fndfi, 100),
        (reduct.RNRS(0.35, coverage=1), plain.rnrs, 40),
    ):
        ours, theirs = _fit(selector, table), seconds(reference, table.X, table.Y)
        assert selector.selected_.tolist() == reference(table.X, table.Y)
        yield _row(f"{selector.title}, 1,500 × 40", ours, "plain NumPy", theirs, target)
    for name in ("wdbc", "colon"):
        table = load(folder, name)
        theirs = seconds(PeerFRFS(n_features=10), table.X, table.Y)
        for selector, target in (
            (reduct.FNDFI(), 100),
            (reduct.RNRS(0.35), 100),
            (reduct.FRFS(), 20),
        ):
            work = f"{selector.title}, {name}"
            yield _row(work, _fit(selector, table), "fuzzy-rough-learn FRFS", theirs, target)


def _fisher(folder: Path) -> Rows:
    table = load(folder, "leukemia")
    ours, theirs = _fit(reduct.FisherScore(), table), seconds(f_classif, table.X, table.Y)
    yield _row("Fisher Score, leukemia", ours, "scikit-learn `f_classif`", theirs, 1)
    ours = seconds(SelectFeatures(reduct.FisherScore()), table)
    theirs = seconds(SelectBestFeatures(score.ANOVA(), k=100), table)
    yield _row("Fisher Score's preprocessor, leukemia", ours, "Orange's ANOVA", theirs, 20)


def _criteria(folder: Path) -> Rows:
    for name in ("isolet", "leukemia"):
        codes, labels = caim_codes(load(folder, name))
        runs, every = (
            praznik.run(praznik.CRITERIA, codes, labels, repeats=5),
            np.ones(codes.shape[1], bool),
        )
        for criterion in praznik.CRITERIA:
            selector = getattr(reduct, criterion)(20, categorical_features=every)
            work, ours = (
                f"{selector.title}, 20 picks, codes of {name}",
                seconds(selector.fit, codes, labels),
            )
            if criterion in runs:
                yield _row(work, ours, "praznik", runs[criterion].seconds, 2)
            if criterion == "MRMR":
                theirs = seconds(fast_select.mRMR(20, backend="cpu").fit, codes, labels)
                yield _row(work, ours, "fast-select", theirs, 2)


def rows(folder: Path) -> Rows:
    for group in (_fisher, _rough, _sambfc, _criteria):
        yield from group(folder)
