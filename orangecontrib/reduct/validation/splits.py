"""Seeded, class-stratified splits, and the accuracy that is measured on them."""

import numpy as np

SKEWED = 1.5  # the ratio of the largest class to the smallest


def _shuffled_by_class(labels: np.ndarray, seed: int) -> np.ndarray:
    rows = np.random.default_rng(seed).permutation(len(labels))
    return rows[np.argsort(labels[rows], kind="stable")]


def assign_folds(labels: np.ndarray, n_folds: int, seed: int) -> np.ndarray:
    """Each row's fold. Rows are dealt like cards, so a class may have fewer rows than folds."""
    folds = np.empty(len(labels), int)
    folds[_shuffled_by_class(labels, seed)] = np.arange(len(labels)) % n_folds
    return folds


def sample_rows(labels: np.ndarray, most: int, seed: int) -> np.ndarray:
    """About `most` rows in ascending order, with the class shares kept and no class lost."""
    if len(labels) <= most:
        return np.arange(len(labels))
    rows, sizes = _shuffled_by_class(labels, seed), np.bincount(labels)
    places = np.arange(len(rows)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    quotas = np.maximum(sizes * most // len(labels), min(10, max(1, most // len(sizes))))
    return np.sort(rows[places < np.repeat(quotas, sizes)])


def is_skewed(labels: np.ndarray) -> bool:
    sizes = np.bincount(labels)
    return bool(sizes.max() >= SKEWED * sizes[sizes > 0].min())


def row_weights(labels: np.ndarray, balanced: bool) -> np.ndarray:
    """Weights whose sum over the rows predicted right is the accuracy, or the balanced accuracy."""
    weights = 1 / np.bincount(labels)[labels] if balanced else np.ones(len(labels))
    return weights / weights.sum()
