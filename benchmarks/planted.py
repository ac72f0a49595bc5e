"""Simulated tables in which the relevant columns are known."""

from typing import NamedTuple

import numpy as np

N_COLUMNS = 60
N_RELEVANT = 10  # the first columns: six shifts, two U-shapes and a pair
DESIGNS = ("Independent", "Correlated", "Heavy-tailed", "Categorical", "Rare class", "Grouped")

_SHIFTS = np.linspace(0.3, 0.8, 6)
_SAMPLES = 4  # of each subject


class Planted(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    categorical: np.ndarray | None = None
    groups: np.ndarray | None = None


def _latent(random: np.random.Generator, y: np.ndarray, strength: float) -> np.ndarray:
    """Independent normal columns, of which the first differ in class 1."""
    X, marked = random.normal(size=(len(y), N_COLUMNS)), y == 1
    X[marked, :6] += strength * _SHIFTS
    X[marked, 6:8] *= 1 + 0.7 * strength
    correlation = np.tanh(0.35 * strength) * (2 * y - 1)
    X[:, 9] = correlation * X[:, 8] + np.sqrt(1 - correlation**2) * X[:, 9]
    return X


def planted(design: str, seed: int, signal: bool = True) -> Planted:
    """300 rows of two classes. Without signal, no column is relevant."""
    random = np.random.default_rng([DESIGNS.index(design), seed, signal])
    if design == "Grouped":
        subjects = np.arange(300) // _SAMPLES
        y = np.arange(300 // _SAMPLES) % 2
        X = _latent(random, y, 2.0 * signal)[subjects] + random.normal(0, 0.5, (300, N_COLUMNS))
        return Planted(X, y[subjects], groups=subjects)
    if design == "Rare class":
        y = (np.arange(300) < 18).astype(int)
        return Planted(_latent(random, y, 2.0 * signal), y)
    y = np.arange(300) % 2
    X = _latent(random, y, 1.0 * signal)
    if design == "Correlated":  # blocks of ten, each sharing 70% of its variance
        shared = np.repeat(random.normal(size=(300, N_COLUMNS // 10)), 10, axis=1)
        X[:, N_RELEVANT:] = (0.3**0.5 * X + 0.7**0.5 * shared)[:, N_RELEVANT:]
        X[:, :6] += 0.7 * shared[:, :6]
    elif design == "Heavy-tailed":
        X /= np.sqrt(random.chisquare(2, X.shape) / 2)
    elif design == "Categorical":  # four categories, whose codes have no order
        codes = random.permuted(np.tile(np.arange(4.0), (N_COLUMNS, 1)), axis=1)
        X = codes[np.arange(N_COLUMNS), np.digitize(X, [-0.8, 0, 1])]
        return Planted(X, y, np.ones(N_COLUMNS, bool))
    return Planted(X, y)
