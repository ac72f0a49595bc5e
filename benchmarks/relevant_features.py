"""Fill in docs/relevant-features.md: python -m benchmarks.relevant_features FOLDER [SECTION ...]

The sections are errors, peers, madelon and speed. The last three need `boruta` and `mdfs`, unless
their results are already in the folder named by REDUCT_CACHE (default ~/.cache/orange3-reduct).
"""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier

from orangecontrib.reduct.selectors.methods.relevant import RelevantFeatures

from .pages import fill, machine, markdown_table
from .planted import DESIGNS, N_RELEVANT, Planted, planted
from .tables import load
from .timing import duration, megabytes, seconds, verdict

RATE = 0.1
N_TABLES = 200
N_BORUTA_TABLES = 8
MADELON = {28, 48, 64, 105, 128, 153, 241, 281, 318, 336, 338, 378, 433, 442, 451, 453, 455}
MADELON |= {472, 475, 493}

_CACHE = Path(os.environ.get("REDUCT_CACHE", Path.home() / ".cache" / "orange3-reduct"))


class Found(NamedTuple):
    columns: list[int]
    seconds: float  # of one core


def _ours(table: Planted, rate: float = RATE, n_jobs: int = 1) -> np.ndarray:
    selector = RelevantFeatures(rate, categorical_features=table.categorical, n_jobs=n_jobs)
    return selector.fit(table.X, table.y, groups=table.groups).selected_


def _boruta(table: Planted) -> np.ndarray:
    from boruta import BorutaPy

    forest = RandomForestClassifier(max_depth=5, class_weight="balanced", n_jobs=1)
    selector = BorutaPy(forest, n_estimators="auto", random_state=0)
    return np.flatnonzero(selector.fit(table.X, table.y).support_)


def _mdfs(table: Planted) -> np.ndarray:
    import mdfs

    X, y = np.asfortranarray(table.X), table.y.astype(np.intc)
    result = mdfs.run(X, y, dimensions=2, seed=0, p_adjust_method="fdr_bh", level=RATE)
    return np.asarray(result["relevant_variables"])


_PEERS = {"MDFS": _mdfs, "Boruta": _boruta}


def _peer(name: str, key: str, table: Planted) -> Found:
    path = _CACHE / "relevant-features" / f"{name}-{key}.json"
    if not path.exists():
        start = time.process_time()
        columns = _PEERS[name](table).tolist()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps([columns, time.process_time() - start]))
    return Found(*json.loads(path.read_text()))


def _counts(selections: list) -> tuple[np.ndarray, np.ndarray]:
    """The true and the false discoveries in each."""
    true = np.array([np.sum(np.less(columns, N_RELEVANT)) for columns in selections])
    return true, np.array([len(columns) for columns in selections]) - true


def _percent(values: np.ndarray) -> str:
    return f"{100 * values.mean():.1f} ± {100 * values.std() / np.sqrt(len(values)):.1f}"


def _errors(_: Path) -> str:
    rows = []
    for design in DESIGNS:
        true, false = _counts([_ours(planted(design, seed)) for seed in range(N_TABLES)])
        shares = false / np.maximum(true + false, 1)
        alarms = np.array([len(_ours(planted(design, s, False))) > 0 for s in range(N_TABLES)])
        rows.append([design, f"{true.mean():.1f}", _percent(shares), _percent(alarms)])
    header = ["Columns", "Found, of 10", "False discoveries (%)", "Runs on noise that report (%)"]
    return markdown_table(header, rows)


def _peers(_: Path) -> str:
    def cell(selections: list) -> str:
        return " / ".join(f"{counts.mean():.2f}" for counts in _counts(selections))

    rows = []
    for name, n_tables in (("MDFS", N_TABLES), ("Boruta", N_BORUTA_TABLES)):
        for design in DESIGNS:
            tables = [planted(design, seed) for seed in range(n_tables)]
            theirs = [_peer(name, f"{design}-{s}", table).columns for s, table in enumerate(tables)]
            ours = [cell([_ours(table, rate) for table in tables]) for rate in (RATE, RATE / 5)]
            rows.append([design, name, n_tables, cell(theirs), *ours])
    header = ["Columns", "Peer", "Tables", "The peer", "Relevant Features", "The same, at 2%"]
    return markdown_table(header, rows)


def _stored(folder: Path, name: str) -> Planted:
    table = load(folder, name)
    return Planted(table.X, table.Y.astype(int))


def _madelon(folder: Path) -> str:
    table = _stored(folder, "madelon")
    found = {"Relevant Features": set(_ours(table))}
    found |= {name: set(_peer(name, "madelon", table).columns) for name in _PEERS}
    rows = [[name, len(kept & MADELON), len(kept - MADELON)] for name, kept in found.items()]
    return markdown_table(["", "Found, of 20", "False"], rows)


def _speed(folder: Path) -> str:
    rows = []
    for title, key, table, peers in (
        ("Simulated, 300 × 60", "Independent-1", planted("Independent", 1), _PEERS),
        ("madelon, 2,600 × 500", "madelon", _stored(folder, "madelon"), _PEERS),
        ("leukemia, 72 × 7,129", "leukemia", _stored(folder, "leukemia"), ["MDFS"]),
    ):
        ours = seconds(_ours, table)
        for name in peers:
            theirs, aim = _peer(name, key, table).seconds, 10 if name == "MDFS" else 100
            ratio = f"{theirs / ours:,.1f}"
            met = verdict(theirs >= aim * ours)
            rows.append([title, duration(ours), name, duration(theirs), ratio, aim, met])
    header = ["Table", "Relevant Features", "Peer", "Its time", "Times faster", "Aim", "Met"]
    words = sparse.random(5000, 50_000, 0.002, "csr", random_state=np.random.default_rng(0))
    wide = Planted(words, np.arange(5000) % 2)
    cost = f"{duration(seconds(_ours, wide))} and {megabytes(_ours, wide):,.0f} MB"
    return (
        f"{markdown_table(header, rows)}\n\nA sparse table of 5,000 × 50,000, 0.2% filled, takes "
        f"{cost}.\n\nEach method ran on one thread. The machine: {machine('numpy', 'scipy')}"
    )


def main(folder: str, *wanted: str) -> None:
    sections: dict[str, Callable[[Path], str]] = {
        "errors": _errors,
        "peers": _peers,
        "madelon": _madelon,
        "speed": _speed,
    }
    for name in wanted or sections:
        fill("relevant-features.md", name, sections[name](Path(folder)))


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
