"""Fill in docs/accuracy.md: python -m benchmarks.guide FOLDER [SECTION ...]"""

import sys
from pathlib import Path

from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import orangecontrib.reduct as reduct
from orangecontrib.reduct.core.dataset import Dataset

from .accuracy import ALL_FEATURES, Columns, Record, Trial, picks, run_each
from .pages import fill, markdown_table
from .papers import CRITERIA

SHAPES = {
    "Up to 60 features": ["wine", "heart", "wdbc", "sonar", "ionosphere"],
    "Genes": ["colon", "prostate", "leukemia"],
    "Wide, many classes": ["lung_discrete", "yale", "warpar10p", "warppie10p"],
}
LEARNERS = {
    "5-NN": make_pipeline(StandardScaler(), KNeighborsClassifier()),
    "SVM": make_pipeline(StandardScaler(), SVC()),
    "Tree": DecisionTreeClassifier(random_state=0),
}
_SEEDS = range(2)
_CHAINS = {
    "Fisher Score (150) → FNDFI": [reduct.FisherScore(150), reduct.FNDFI()],
    **{
        selector.title: [selector()]
        for selector in (
            reduct.FisherScore,
            reduct.FNDFI,
            reduct.SAMBFC,
            reduct.RNRS,
            *CRITERIA,
            reduct.FCBF,
            reduct.CFS,
            reduct.DNRS,
            reduct.FRFS,
        )
    },
}
_AUTOMATIC = {
    "Fisher Score, k = 100": reduct.FisherScore(),
    "Fisher Score, k Auto": reduct.FisherScore("auto"),
    "FNDFI, k = 10, δ = 0.8": reduct.FNDFI(),
    "FNDFI, k Auto": reduct.FNDFI("auto"),
    "FNDFI, k and δ Auto": reduct.FNDFI("auto", "auto"),
    "RNRS, radius 0.35": reduct.RNRS(0.35),
    "RNRS, radius Auto": reduct.RNRS(),
    "RNRS, radius and correlation Auto": reduct.RNRS("auto", "auto"),
    "SAMBFC": reduct.SAMBFC(),
}


def _first_picks(folder: Path, name: str, seed: int) -> list[Record]:
    def choose(train: Dataset) -> dict[str, Columns]:
        orders = {method: picks(train, *chain) for method, chain in _CHAINS.items()}
        subsets = {f"{m}|{size}": order[:size] for m, order in orders.items() for size in (5, 10)}
        return subsets | {ALL_FEATURES: picks(train)}

    return Trial(folder, name, LEARNERS, 5, seed).inside_folds(choose)


def _picks(folder: Path) -> str:
    names = [name for group in SHAPES.values() for name in group]
    records = run_each(_first_picks, [(folder, name, seed) for name in names for seed in _SEEDS])
    records["method"] = records.method.str.partition("|")[0]
    by_set = records.pivot_table("accuracy", "method", "set")
    groups = {"All 12 sets": names, **SHAPES}
    return markdown_table(
        ["", *groups],
        (
            [method, *(f"{by_set.loc[method, group].mean():.1f}" for group in groups.values())]
            for method in by_set.mean(axis=1).sort_values(ascending=False).index
        ),
    )


def _own_sizes(folder: Path, name: str, seed: int) -> list[Record]:
    return Trial(folder, name, LEARNERS, 5, seed).inside_folds(
        lambda train: {method: picks(train, selector) for method, selector in _AUTOMATIC.items()}
    )


def _auto(folder: Path) -> str:
    names = [name for group in SHAPES.values() for name in group]
    records = run_each(_own_sizes, [(folder, name, seed) for name in names for seed in _SEEDS])
    means = records.groupby("method", sort=False)[["accuracy", "size"]].mean()
    return markdown_table(
        ["", "Accuracy (%)", "Features"],
        (
            [method, f"{accuracy:.1f}", f"{size:.1f}"]
            for method, accuracy, size in means.itertuples()
        ),
    )


def main(folder: str, *wanted: str) -> None:
    sections = {"picks": _picks, "auto": _auto}
    for name in wanted or sections:
        fill("accuracy.md", name, sections[name](Path(folder)))


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
