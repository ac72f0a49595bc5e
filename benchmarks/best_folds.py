"""Folds of one table and the judges of a subset, with what is slow kept on disk."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from .best_peers import MOST, Peer

Value = TypeVar("Value")
MOST_ROWS, N_FOLDS = 1000, 5


class Store:
    """Results by key, in a folder, so that a run can be stopped and taken up again."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._file = sqlite3.connect(folder / "results.db", timeout=60, isolation_level=None)
        self._file.execute("pragma synchronous = off")
        self._file.execute("create table if not exists results (key text primary key, value text)")

    def get(self, key: tuple, compute: Callable[[], Value]) -> Value:
        text = json.dumps(key)
        if found := self._file.execute(
            "select value from results where key = ?", [text]
        ).fetchone():
            return json.loads(found[0])
        value = compute()
        self._file.execute("replace into results values (?, ?)", [text, json.dumps(value)])
        return value


class Fold:
    """Training and test rows. Whole numbers in y are classes, and floats a numeric target."""

    def __init__(
        self, store: Store, key: tuple, X: np.ndarray, y: np.ndarray, split: Sequence[np.ndarray]
    ) -> None:
        self._store, self._key, (train, test) = store, key, split
        self.X, self.y, self._test_y = X[train], y[train], y[test]
        filled = np.where(np.isnan(X), np.nan_to_num(np.nanmedian(self.X, axis=0)), X)
        self._filled, self._test_X = filled[train], filled[test]

    def order(self, name: str, peer: Peer) -> list[int]:
        """A peer's first picks. It gets the gaps filled, and categories as codes."""
        return self._store.get(
            (*self._key, name), lambda: peer(self._filled, self.y)[:MOST].tolist()
        )

    def score(self, columns: Sequence[int] | np.ndarray | None = None) -> float:
        """The mean accuracy, or R², of scaled 5-NN, SVM and a tree, in %. None is all columns."""
        subset = None if columns is None else sorted(map(int, columns))
        return float(
            100 * np.mean(self._store.get((*self._key, subset), lambda: self._judge(subset)))
        )

    def _judge(self, subset: list[int] | None) -> list[float]:
        columns = slice(None) if subset is None else subset
        scaler = StandardScaler()
        train = scaler.fit_transform(self._filled[:, columns])
        test = scaler.transform(self._test_X[:, columns])
        if self.y.dtype.kind == "f":
            judges = [KNeighborsRegressor(), SVR(), DecisionTreeRegressor(random_state=0)]
        else:
            judges = [KNeighborsClassifier(), SVC(), DecisionTreeClassifier(random_state=0)]
        return [judge.fit(train, self.y).score(test, self._test_y) for judge in judges]


def folds(store: Store, name: str, X: np.ndarray, y: np.ndarray, seed: int) -> list[Fold]:
    """Five shuffled folds of at most 1,000 of the rows."""
    if len(y) > MOST_ROWS:
        rows = np.random.default_rng(seed).choice(len(y), MOST_ROWS, replace=False)
        X, y = X[rows], y[rows]
    if y.dtype.kind == "f":
        y, splitter = scale(y), KFold(N_FOLDS, shuffle=True, random_state=seed)
    else:
        splitter = StratifiedKFold(N_FOLDS, shuffle=True, random_state=seed)
    return [
        Fold(store, (name, seed, number), X, y, split)
        for number, split in enumerate(splitter.split(X, y))
    ]
