"""Fill in docs/reproduction.md and its plots: python -m benchmarks.reproduce FOLDER"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from . import papers
from .accuracy import ALL_FEATURES, Record, run_each
from .pages import DOCS, fill, markdown_table

_PROTOCOLS = {"before": "paper's protocol", "inside": "inside the folds"}
_RANK = "SVM's mean reciprocal rank"


class Experiment(NamedTuple):
    name: str
    study: Callable[[Path, str], list[Record]]
    sets: str
    reported: dict[str, float]  # the paper's figures, by learner or measure


EXPERIMENTS = [
    Experiment(
        "fndfi-small",
        papers.fndfi,
        "wine heart wdbc sonar",
        {"1-NN": 90.80, "CART": 86.90, "Features": 8.7},
    ),
    Experiment(
        "fndfi-genes",
        papers.fndfi,
        " ".join(papers.GENES_KEPT),
        {"1-NN": 90.24, "CART": 88.20, "Features": 8.5},
    ),
    Experiment(
        "sambfc",
        papers.sambfc,
        "madelon isolet optdigits colon_discrete lung_discrete yale warpar10p warppie10p",
        {_RANK: 0.7048},
    ),
    Experiment("rnrs", papers.rnrs, "wine ionosphere wdbc wpbc", {"SVM": 90.97, "Features": 10}),
]


def _summarise(records: pd.DataFrame, ranked: bool) -> pd.DataFrame:
    """Means over the sets: a row for each method, a column for each measure and protocol."""

    def mean(frame: pd.DataFrame, value: str) -> pd.DataFrame:
        return frame.pivot_table(value, "method", "protocol", sort=False)

    measures = {
        name: mean(part, "accuracy") for name, part in records.groupby("learner", sort=False)
    }
    if ranked:
        svm = records[(records.learner == "SVM") & (records.method != ALL_FEATURES)]
        ranks = svm.round(9).groupby(["set", "protocol"]).accuracy.rank("min", ascending=False)
        measures[_RANK] = mean(svm.assign(rank=1 / ranks), "rank")
    return pd.concat(measures | {"Features": mean(records, "size")}, axis=1)


def _table(summary: pd.DataFrame, reported: dict[str, float]) -> str:
    measures = list(summary.columns.unique(0))

    def cell(method: str, measure: str) -> str:
        values = summary.loc[method, measure][list(_PROTOCOLS)].dropna()
        return " → ".join(f"{value:,.{2 if measure == _RANK else 1}f}" for value in values)

    rows = [[method, *(cell(method, measure) for measure in measures)] for method in summary.index]
    paper = ["*The paper*", *(f"*{reported[m]:g}*" if m in reported else "" for m in measures)]
    return markdown_table(["", *measures], [paper, *rows])


def _plot(summary: pd.DataFrame, reported: dict[str, float], path: Path) -> None:
    measures = [measure for measure in summary.columns.unique(0) if measure != "Features"]
    figure = Figure((2.5 + 2.8 * len(measures), 1.3 + 0.25 * len(summary)), layout="constrained")
    rows, handles = np.arange(len(summary)), {}
    for axes, measure in zip(figure.subplots(1, len(measures), sharey=True), measures, strict=True):
        before, inside = (summary[measure, protocol] for protocol in _PROTOCOLS)
        axes.hlines(rows, before, inside, color="#bbbbbb", zorder=0)
        handles["ours, paper's protocol"] = axes.scatter(before, rows, c="#e69f00", marker="s")
        handles["ours, inside the folds"] = axes.scatter(inside, rows, c="#1f86c9")
        if measure in reported:
            handles["the paper"] = axes.axvline(reported[measure], color="black", linestyle="--")
        axes.set_xlabel(measure if measure == _RANK else f"{measure} accuracy (%)")
        axes.set_yticks(rows, summary.index)
        axes.set_ylim(len(rows) - 0.5, -0.5)
    figure.legend(handles.values(), handles, loc="outside upper center", ncols=3, frameon=False)
    figure.savefig(path, dpi=90)


def main(folder: str) -> None:
    for name, study, sets, reported in EXPERIMENTS:
        records = run_each(study, [(Path(folder), data) for data in sets.split()])
        summary, image = _summarise(records, _RANK in reported), f"images/{name}.png"
        _plot(summary, reported, DOCS / image)
        fill(
            "reproduction.md",
            name,
            f"![The table below, as a plot]({image})\n\n{_table(summary, reported)}",
        )


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
