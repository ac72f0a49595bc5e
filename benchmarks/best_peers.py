"""The outside methods that Best Features is held against. Each orders the columns, best first."""

from collections.abc import Callable

import numpy as np
from scipy.special import entr
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import lars_path
from sklearn.preprocessing import scale
from sklearn.svm import LinearSVC

Peer = Callable[[np.ndarray, np.ndarray], np.ndarray]
FEWEST, MOST = 5, 10  # the numbers of picks that are judged


def _eliminate(importance: Peer, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Halve down to 80 columns, drop a fifth down to 12, and then one at a time."""
    order, count = np.arange(X.shape[1]), X.shape[1]
    while count > FEWEST:
        left = order[:count]
        order[:count] = left[np.argsort(-importance(X[:, left], y), kind="stable")]
        if count > 80:
            count = max(80, count // 2)
        elif count > 12:
            count = max(12, int(0.8 * count))
        else:
            count -= 1
    return order


def _forest(X: np.ndarray, y: np.ndarray, n_trees: int, n_jobs: int = 1) -> np.ndarray:
    forest = RandomForestRegressor if y.dtype.kind == "f" else RandomForestClassifier
    return forest(n_trees, random_state=0, n_jobs=n_jobs).fit(X, y).feature_importances_


def forest_elimination(X: np.ndarray, y: np.ndarray, n_jobs: int = 1) -> np.ndarray:
    return _eliminate(lambda X, y: _forest(X, y, 60, n_jobs), X, y)


def forest_importance(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.argsort(-_forest(X, y, 200), kind="stable")


def svm_elimination(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    def squared_weights(X: np.ndarray, y: np.ndarray) -> np.ndarray:
        return np.square(LinearSVC(random_state=0).fit(X, y).coef_).sum(axis=0)

    return _eliminate(squared_weights, scale(X), y)


def _entropies(codes: np.ndarray) -> np.ndarray:
    """Of each column."""
    width = codes.max() + 1
    cells = codes + width * np.arange(codes.shape[1])
    counts = np.bincount(cells.ravel(), minlength=width * codes.shape[1])
    return entr(counts.reshape(-1, width) / len(codes)).sum(axis=1)


def praznik_jmi(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Joint mutual information on ten bins of equal width, as in praznik, but without R."""
    shares = (X - X.min(axis=0)) / np.maximum(np.ptp(X, axis=0), 1e-300)
    codes = np.minimum(10 * shares, 9).astype(int)

    def information(codes: np.ndarray) -> np.ndarray:
        """About the class, less a constant."""
        return _entropies(codes) - _entropies(codes * (y.max() + 1) + y[:, None])

    picks, merits = [np.argmax(information(codes))], np.zeros(X.shape[1])
    while len(picks) < MOST:
        merits += information(10 * codes + codes[:, picks[-1:]])
        merits[picks] = -np.inf
        picks.append(np.argmax(merits))
    return np.array(picks)


def lightgbm_gain(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    from lightgbm import LGBMClassifier, LGBMRegressor

    booster = LGBMRegressor if y.dtype.kind == "f" else LGBMClassifier
    model = booster(importance_type="gain", random_state=0, n_jobs=1, verbose=-1).fit(X, y)
    return np.argsort(-model.feature_importances_, kind="stable")


def hsic_lasso(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    from pyHSICLasso import HSICLasso

    lasso = HSICLasso()
    lasso.input(X, y)
    lasso.classification(MOST, n_jobs=1)
    return np.array(lasso.get_index())


def lasso_path(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    entered = lars_path(scale(X), y - y.mean(), method="lasso")[2] != 0
    entries = np.where(entered.any(axis=1), entered.argmax(axis=1), entered.shape[1])
    return np.argsort(entries, kind="stable")


FOR_CLASSES: dict[str, Peer] = {
    "Forest elimination": forest_elimination,
    "praznik's JMI": praznik_jmi,
    "Linear SVM elimination": svm_elimination,
    "Forest importance": forest_importance,
    "HSIC Lasso": hsic_lasso,
    "LightGBM's gain": lightgbm_gain,
}
FOR_NUMBERS: dict[str, Peer] = {
    "Forest elimination": forest_elimination,
    "Lasso path": lasso_path,
    "LightGBM's gain": lightgbm_gain,
}
