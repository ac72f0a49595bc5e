"""Each function returns the picks and their scores."""

import numpy as np
from scipy.stats import spearmanr

from .common import TOL, best, gaps, prepare, ranked


def fndfi(X, y, categorical, k=10, delta=0.8, width=0.25, dependency="graded", forced=()):
    columns, y = prepare(X, y, categorical)
    g = {"D": (y[:, None] == y).astype(float)}
    for c, column in columns.items():
        similarity = np.exp(-(gaps(column, False) ** 2) / width)
        g[c] = (
            1 - gaps(column, True) if categorical[c] else similarity * (similarity >= delta - TOL)
        )

    def size(*names):
        return np.minimum.reduce([g[name] for name in names]).sum(axis=1)

    def H(*names):
        return -np.mean(np.log2(size(*names) / len(y)))

    def mutual(a, b):
        return H(a) + H(b) - H(a, b)

    def conditional(a, b):
        return H(a, b) + H(b, "D") - H(a, b, "D") - H(b)

    purity = {c: size(c, "D") / size(c) for c in columns}
    gamma = {c: np.mean(p if dependency == "graded" else p > 1 - TOL) for c, p in purity.items()}
    relevance = {c: mutual(c, "D") for c in columns}
    left = ranked(columns, relevance)
    first = forced[0] if forced else left[0]
    picks, scores = [first], [relevance[first]]
    left.remove(first)
    while left and len(picks) < max(k, len(forced)):
        merit = {}
        for c in left:
            redundancy = np.mean([mutual(c, s) for s in picks])
            interaction = np.mean([abs(conditional(c, s) + conditional(s, c)) for s in picks])
            merit[c] = gamma[c] * (relevance[c] - redundancy + interaction)
        picks.append(forced[len(picks)] if len(picks) < len(forced) else best(left, merit))
        scores.append(merit[picks[-1]])
        left.remove(picks[-1])
    return picks, scores


def _grow(columns, value, start, forced, bars=lambda pick, c: False, least=TOL):
    picks, gains, left, reached = [], [], list(columns), start
    while left:
        gain = {c: value([*picks, c]) - reached for c in left}
        pick = best(left, gain)
        if len(picks) < len(forced):
            pick = forced[len(picks)]
        elif gain[pick] <= (least if picks else TOL):
            break
        picks.append(pick)
        gains.append(gain[pick])
        reached += gain[pick]
        left = [c for c in left if c != pick and (c in forced or not bars(pick, c))]
    return picks, gains


def _purity(columns, y, categorical, features, radius):
    squares = sum(
        (gaps(columns[c], categorical[c]) ** 2 for c in features), np.zeros((len(y),) * 2)
    )
    near = np.sqrt(squares) <= radius + TOL
    return (near & (y[:, None] == y)).sum(axis=1) / near.sum(axis=1)


def rnrs(X, y, categorical, radius=0.35, max_correlation=0.65, coverage=0.95, forced=()):
    columns, y = prepare(X, y, categorical)

    def certainty(features):
        return np.mean(np.log2(_purity(columns, y, categorical, features, radius)))

    def bars(a, b):
        if any(categorical[c] and len(set(columns[c])) > 2 for c in (a, b)):
            return False
        return abs(spearmanr(columns[a], columns[b])[0]) >= max_correlation - TOL

    picks, gains = _grow(columns, certainty, certainty([]), forced, bars)
    size = len(forced)
    while size < len(picks) and sum(gains[:size]) < coverage * sum(gains) - TOL:
        size += 1
    return picks[:size], gains[:size]


def dnrs(X, y, categorical, radius, forced=()):
    columns, y = prepare(X, y, categorical)

    def dependency(features):
        return np.mean(_purity(columns, y, categorical, features, radius) == 1)

    return _grow(columns, dependency, 0, forced)


def frfs(X, y, categorical, forced=()):
    columns, y = prepare(X, y, categorical)
    similarity = {
        c: np.maximum(0, 1 - gaps(x, categorical[c]) / (1 if categorical[c] else x.std()))
        for c, x in columns.items()
    }

    def dependency(features):
        relation = np.maximum(0, sum(similarity[c] for c in features) - len(features) + 1)
        return np.minimum(1, 1 - relation + (y[:, None] == y)).min(axis=1).mean()

    return _grow(columns, dependency, 0, forced, least=5e-6)
