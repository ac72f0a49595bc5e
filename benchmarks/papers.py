"""The three papers' experiments, on one data set at a time."""

from pathlib import Path

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import orangecontrib.reduct as reduct
from orangecontrib.reduct.core.dataset import Dataset
from orangecontrib.reduct.selectors.methods.fndfi import DELTAS

from .accuracy import ALL_FEATURES, Columns, Record, Trial, picks

CRITERIA = (
    reduct.MIM,
    reduct.MIFS,
    reduct.NMIFS,
    reduct.MRMR,
    reduct.JMI,
    reduct.JMIM,
    reduct.CMIM,
    reduct.IWFS,
)
GENES_KEPT = {"colon": 100, "prostate": 50, "leukemia": 150}
_CART = DecisionTreeClassifier(min_samples_split=10, random_state=0)  # MATLAB's least parent size
_MOST_PICKS = 90


def _scaled(learner: object) -> object:
    return make_pipeline(MinMaxScaler(), learner)


def _prefixes(order: Columns) -> list[Columns]:
    return [order[:size] for size in range(1, len(order) + 1)]


def fndfi(folder: Path, name: str) -> list[Record]:
    trial = Trial(folder, name, {"1-NN": _scaled(KNeighborsClassifier(1)), "CART": _CART}, 10)
    first, most = ([reduct.FisherScore(GENES_KEPT[name])], 50) if name in GENES_KEPT else ([], 30)
    everything, records = trial.dataset, []
    variants = {
        f"FNDFI, {dependency}, width {width:g}": (width, dependency)
        for dependency, width in (("crisp", 1.0), ("graded", 1.0), ("graded", 0.25))
    }
    own_size = (reduct.FCBF, reduct.CFS, reduct.DNRS, reduct.FRFS)
    for method, variant in variants.items():
        orders = [
            picks(everything, *first, reduct.FNDFI(most, delta, *variant)) for delta in DELTAS
        ]
        records += trial.before_folds(method, [p for order in orders for p in _prefixes(order)])
    for rival in CRITERIA:
        records += trial.before_folds(
            rival.title, _prefixes(picks(everything, *first, rival(most)))
        )
    for rival in own_size:
        records += trial.before_folds(rival.title, _prefixes(picks(everything, *first, rival())))

    def choose(train: Dataset) -> dict[str, Columns]:
        selectors = {method: reduct.FNDFI("auto", "auto", *v) for method, v in variants.items()}
        selectors |= {rival.title: rival("auto") for rival in CRITERIA}
        selectors |= {rival.title: rival() for rival in own_size}
        subsets = {method: picks(train, *first, selector) for method, selector in selectors.items()}
        return subsets | {ALL_FEATURES: picks(train)}

    return records + trial.inside_folds(choose)


def sambfc(folder: Path, name: str) -> list[Record]:
    learners = {
        "SVM": _scaled(GridSearchCV(SVC(kernel="linear"), {"C": [0.1, 1, 10]}, cv=2)),
        "Bayes": GaussianNB(),
        "10-NN": _scaled(KNeighborsClassifier(10)),
    }
    trial = Trial(folder, name, learners, 5)

    def choose(train: Dataset) -> dict[str, Columns]:
        own = picks(train, reduct.SAMBFC())[:_MOST_PICKS]
        rivals = [rival(len(own)) for rival in CRITERIA if rival is not reduct.NMIFS]
        subsets = {
            rival.title: picks(train, rival)[:_MOST_PICKS] for rival in [*rivals, reduct.FCBF()]
        }
        return {"SAMBFC": own, **subsets}

    before = choose(trial.dataset)
    return [
        *(record for method in before for record in trial.before_folds(method, [before[method]])),
        *trial.inside_folds(lambda train: choose(train) | {ALL_FEATURES: picks(train)}),
    ]


def rnrs(folder: Path, name: str) -> list[Record]:
    trial = Trial(folder, name, {"SVM": _scaled(SVC()), "CART": _CART}, 10)
    coverages = {"RNRS, radius 0.35, coverage 1": 1.0, "RNRS, radius 0.35": 0.95}
    others = {
        "RNRS, defaults": reduct.RNRS(),
        "DNRS, radius 0.35": reduct.DNRS(0.35),
        "DNRS, defaults": reduct.DNRS(),
        "FRFS": reduct.FRFS(),
    }
    records = []
    for method, coverage in coverages.items():
        sweep = [reduct.RNRS(0.35, limit, coverage) for limit in np.linspace(0, 1, 21)]
        records += trial.before_folds(method, [picks(trial.dataset, s) for s in sweep])
    for method, selector in others.items():
        records += trial.before_folds(method, [picks(trial.dataset, selector)])
    selectors = {
        m: reduct.RNRS(0.35, "auto", coverage) for m, coverage in coverages.items()
    } | others

    def choose(train: Dataset) -> dict[str, Columns]:
        return {m: picks(train, s) for m, s in selectors.items()} | {ALL_FEATURES: picks(train)}

    return records + trial.inside_folds(choose)
