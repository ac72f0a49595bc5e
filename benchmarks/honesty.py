"""Check the curve's estimate where the truth is known: python -m benchmarks.honesty"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from sklearn.metrics import balanced_accuracy_score, r2_score

from orangecontrib.reduct import FNDFI, BestFeatures
from orangecontrib.reduct.evaluation.curve import Curve, trace_curve
from orangecontrib.reduct.preprocess import SelectFeatures, SelectingLearner
from orangecontrib.reduct.preprocess.bench import TableBench
from orangecontrib.reduct.preprocess.judge import JudgeLearner
from orangecontrib.reduct.selectors.base import Selector
from orangecontrib.reduct.validation.judges import Judge

from .pages import fill, markdown_table

N_FEATURES, N_REAL, N_FRESH, N_SEEDS = 30, 5, 4000, 60


class Design(NamedTuple):
    n_subjects: int
    positive_share: float | None = 0.5  # None for a numeric target
    n_visits: int = 1
    n_copies: int = 1  # of each positive row

    def draw(self, random: np.random.Generator, effect: float) -> Table:
        """The first features differ between the classes by `effect` standard deviations."""
        y: np.ndarray
        if self.positive_share is None:
            y, target = random.normal(size=self.n_subjects), ContinuousVariable("outcome")
        else:
            y = 1.0 * (np.arange(self.n_subjects) < self.positive_share * self.n_subjects)
            target = DiscreteVariable("outcome", ("no", "yes"))
        X = 0.9 * random.normal(size=(self.n_subjects, N_FEATURES))
        X[:, :N_REAL] += effect * y[:, None]
        subjects = np.repeat(np.arange(self.n_subjects), self.n_visits)
        X = X[subjects] + 0.44 * random.normal(size=(len(subjects), N_FEATURES))
        rows = np.repeat(np.arange(len(X)), np.where(y[subjects] > 0, self.n_copies, 1))
        features = [ContinuousVariable(f"m{c}") for c in range(N_FEATURES)]
        names = np.array([[f"S{s}" if self.n_visits > 1 else ""] for s in subjects[rows]], object)
        domain = Domain(features, target, [StringVariable("who")])
        return Table.from_numpy(domain, X[rows], y[subjects[rows]], names)


DESIGNS = {
    "Independent: 200 rows": Design(200),
    "Grouped: 60 subjects × 4 rows": Design(60, n_visits=4),
    "Copied: 40 of 200 rows, 5 times each": Design(200, 0.2, n_copies=5),
    "Rare: 2% of 2,000 rows": Design(2000, 0.02),
    "Numeric target: 200 rows": Design(200, None),
}


def estimate(selector: Selector, table: Table) -> Curve:
    bench = TableBench(table)
    return trace_curve(bench, bench.folds(), SelectFeatures(selector), Judge.KNN, reach=0)


def fresh_score(selector: Selector, table: Table, fresh: Table) -> float:
    model = SelectingLearner(SelectFeatures(selector), JudgeLearner())(table)
    score: Callable = balanced_accuracy_score if table.domain.has_discrete_class else r2_score
    return score(fresh.Y, model(fresh))


class Findings(NamedTuple):
    above_chance: float  # on noise, the mean estimate less chance
    false_claims: float  # on noise, the share of runs said to beat chance
    estimate: float  # with signal
    fresh: float
    coverage: float


def simulate(selector: Selector, design: Design, n_seeds: int) -> Findings:
    runs = []
    for seed in range(n_seeds):
        random = np.random.default_rng(seed)
        noise, table = estimate(selector, design.draw(random, 0)), design.draw(random, 0.8)
        others = design._replace(n_subjects=N_FRESH, n_visits=1, n_copies=1)
        if design.positive_share is not None:
            others = others._replace(positive_share=0.5)
        fresh = fresh_score(selector, table, others.draw(random, 0.8))
        found = estimate(selector, table).selection
        low, high = found.interval
        lead = noise.selection.mean - noise.chance
        runs.append((lead, noise.beats_chance, found.mean, fresh, low <= fresh <= high))
    return Findings(*np.mean(runs, axis=0))


def rows() -> Iterator[list[str]]:
    for name, design in DESIGNS.items():
        for selector in (BestFeatures(), FNDFI()):
            found = simulate(selector, design, N_SEEDS)
            yield [
                name,
                selector.title,
                f"{found.above_chance:+.3f}",
                f"{found.false_claims:.0%}",
                f"{found.estimate:.3f}",
                f"{found.fresh:.3f}",
                f"{found.coverage:.0%}",
            ]


if __name__ == "__main__":
    header = [
        "Design",
        "Selector",
        "Noise: estimate less chance",
        "Noise: said to beat chance",
        "Signal: estimate",
        "Signal: new subjects",
        "Interval covers that",
    ]
    fill("validation.md", "honesty", markdown_table(header, rows()))
