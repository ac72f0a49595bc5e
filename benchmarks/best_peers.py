"""The outside methods that Best Features is held against. Each orders the columns, best first."""

from collections.abc import Callable

import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import lars_path
from sklearn.preprocessing import scale
from sklearn.svm import LinearSVC

from orangecontrib.reduct import JMI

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


def praznik_jmi(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """On praznik's ten bins of equal width; on the same codes our JMI makes the same picks."""
    shares = (X - X.min(axis=0)) / np.maximum(np.ptp(X, axis=0), 1e-300)
    codes = np.minimum(np.floor(10 * shares), 9)
    every = np.ones(X.shape[1], bool)
    return JMI(MOST, categorical_features=every, n_jobs=1).fit(codes, y).selected_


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
