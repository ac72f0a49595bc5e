"""Each selector returns the picks and their scores."""

from collections import Counter
from functools import cache

import numpy as np

from .common import TOL, best, prepare, ranked


def fisher(X, y, categorical, k=100):
    columns, y = prepare(X, y, categorical)
    score = {}
    for c, column in columns.items():
        parts = [(column == v) * 1.0 for v in set(column)] if categorical[c] else [column]
        groups = [(x, x[y == label]) for x in parts for label in set(y)]
        between = sum(len(group) * (group.mean() - x.mean()) ** 2 for x, group in groups)
        within = sum(len(group) * group.var() for _, group in groups)
        score[c] = between / max(within, 1e-12 * between)
    picks = ranked(columns, score)[:k]
    return picks, [score[c] for c in picks]


def has_rare_class(y):
    sizes = np.unique(y, return_counts=True)[1]
    return 5 * sizes.min() < sizes.max()


def cutting_weights(y):
    """All 1, unless a class is rare. Then each class weighs as its first ten rows would."""
    if not has_rare_class(y):
        return np.ones(len(y))
    sizes = Counter(y)
    return np.array([min(sizes[label], 10) / sizes[label] for label in y])


def typical_size(y):
    return sorted(Counter(y).values())[len(set(y)) // 2]


def equal_intervals(x, y):
    weights, count = cutting_weights(y), np.clip(round((2 * typical_size(y)) ** (1 / 3)), 3, 15)
    middles = np.array([weights[x < value].sum() + weights[x == value].sum() / 2 for value in x])
    return np.floor(count * middles / weights.sum() + TOL)


def caim(x, y):
    weights, classes = cutting_weights(y), np.unique(y, return_inverse=True)[1]

    def term(rows):
        return np.bincount(classes[rows], weights[rows]).max() ** 2 / weights[rows].sum()

    def gain(cut):
        rows = np.searchsorted(sorted(cuts), x) == np.searchsorted(sorted(cuts), cut)
        below, above = rows & (x < cut), rows & (x > cut)
        share = weights[below].sum() / weights[rows].sum()
        discount = 4 * share * (1 - share) if has_rare_class(y) else 1
        return (term(below) + term(above) - term(rows)) * discount

    values = np.unique(x)
    left, cuts, total, last = list((values[1:] + values[:-1]) / 2), [], term(slice(None)), 0
    while left:
        score = {cut: (total + gain(cut)) / (len(cuts) + 2) for cut in left}
        cut = best(left, score)
        if score[cut] <= last + TOL and len(cuts) + 1 >= len(set(y)):
            break
        total, last = total + gain(cut), score[cut]
        cuts.append(cut)
        left.remove(cut)
    return np.searchsorted(sorted(cuts), x)


class Entropies:
    def __init__(self, X, y, categorical):
        columns, y = prepare(X, y, categorical)
        self.features = list(columns)
        cut = caim if len(set(y)) <= (15 if typical_size(y) < 30 else 30) else equal_intervals
        self.codes = {c: x if categorical[c] else cut(x, y) for c, x in columns.items()} | {"D": y}
        self.H = cache(self._entropy)

    def _entropy(self, *names):
        counts = np.array([*Counter(zip(*(self.codes[n] for n in names), strict=True)).values()])
        return -np.sum(counts / counts.sum() * np.log2(counts / counts.sum()))

    def mutual(self, a, b):
        return self.H(a) + self.H(b) - self.H(a, b)

    def pair(self, a, b):
        return self.H(a, b) + self.H("D") - self.H(a, b, "D")

    def su(self, a, b):
        return 2 * self.mutual(a, b) / (self.H(a) + self.H(b))

    def su_given(self, a, b):
        total = self.H(a, b) + self.H("D", b) - 2 * self.H(b)
        return 2 * (self.pair(a, b) - self.mutual(b, "D")) / total if total > TOL else 0

    def merit(self, kept):
        overlap = sum(self.su(a, b) for a in kept for b in kept)
        return sum(self.su(a, "D") for a in kept) / np.sqrt(overlap) if kept else 0


def sambfc(X, y, categorical, penalty=0.1, threshold="auto", forced=()):
    e = Entropies(X, y, categorical)
    score = {c: e.su(c, "D") for c in e.features}
    relevant = [*forced, *(c for c in e.features if score[c] > TOL and c not in forced)]
    left = [
        c
        for place, c in enumerate(relevant)
        if c in forced or not any(e.su(c, b) > 1 - TOL for b in relevant[:place])
    ]
    R = {c: np.mean([e.su(c, b) for b in left if b != c] or [0]) for c in left}
    threshold = np.mean([*R.values()]) if threshold == "auto" else threshold
    strong, redundant = [], set()
    for i in [*forced, *ranked(left[len(forced) :], R)]:
        if i not in redundant:
            strong.append(i)
            redundant |= {
                j
                for j in set(left) - {*strong, *forced}
                if e.su(i, j) > threshold + TOL and min(e.su(i, j), score[i]) >= score[j] - TOL
            }
    nominees = []
    for i in strong:
        C = {j: e.su_given(i, j) - (1 + penalty) * score[i] for j in redundant - set(nominees)}
        if C and C[j := best(sorted(C), C)] > TOL:
            nominees.append(j)
    picks = [*forced, *ranked(sorted(strong[len(forced) :]), score)]
    for j in nominees:
        if e.merit([*picks, j]) > e.merit(picks) + TOL:
            picks.append(j)
    return picks, [score[c] for c in picks]


def _weight(e, f, s):
    return 1 + (e.pair(f, s) - e.mutual(f, "D") - e.mutual(s, "D")) / (e.H(f) + e.H(s))


CRITERIA = {
    "MIM": lambda e, f, S: e.mutual(f, "D"),
    "MIFS": lambda e, f, S: e.mutual(f, "D") - 0.5 * sum(e.mutual(f, s) for s in S),
    "MRMR": lambda e, f, S: e.mutual(f, "D") - np.mean([e.mutual(f, s) for s in S] or [0]),
    "NMIFS": lambda e, f, S: (
        e.mutual(f, "D") - np.mean([e.mutual(f, s) / min(e.H(f), e.H(s)) for s in S] or [0])
    ),
    "JMI": lambda e, f, S: sum([e.pair(f, s) for s in S] or [e.mutual(f, "D")]),
    "JMIM": lambda e, f, S: min([e.pair(f, s) for s in S] or [e.mutual(f, "D")]),
    "CMIM": lambda e, f, S: min([e.mutual(f, "D")] + [e.pair(f, s) - e.mutual(s, "D") for s in S]),
    "IWFS": lambda e, f, S: (1 + e.su(f, "D")) * np.prod([_weight(e, f, s) for s in S]),
}


def greedy(X, y, categorical, criterion, k=10, forced=()):
    e = Entropies(X, y, categorical)
    left, picks, scores = ranked(e.features, {c: e.mutual(c, "D") for c in e.features}), [], []
    while left and len(picks) < max(k, len(forced)):
        merit = {c: CRITERIA[criterion](e, c, picks) for c in left}
        picks.append(forced[len(picks)] if len(picks) < len(forced) else best(left, merit))
        scores.append(merit[picks[-1]])
        left.remove(picks[-1])
    return picks, scores


def fcbf(X, y, categorical, forced=()):
    e = Entropies(X, y, categorical)
    score, picks = {c: e.su(c, "D") for c in e.features}, list(forced)
    for c in ranked([c for c in e.features if c not in forced], score):
        if score[c] > TOL and all(min(e.su(c, s), score[s]) < score[c] - TOL for s in picks):
            picks.append(c)
    return picks, [score[c] for c in picks]


def cfs(X, y, categorical, forced=()):
    e, picks, gains = Entropies(X, y, categorical), [], []
    while gain := {c: e.merit([*picks, c]) - e.merit(picks) for c in e.features if c not in picks}:
        if len(picks) < len(forced):
            pick = forced[len(picks)]
        elif gain[pick := best(list(gain), gain)] <= TOL:
            break
        picks.append(pick)
        gains.append(gain[pick])
    return picks, gains
