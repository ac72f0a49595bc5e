"""Several selectors and learners on the same folds: the result."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..core.ties import TOLERANCE
from ..validation.estimate import Estimate
from ..validation.folds import Folds, Verdict
from ..validation.truth import Prediction
from .study import Study

ALL_FEATURES = "All features"


@dataclass(eq=False)
class Entry:
    """One selector's results. The dictionaries go by learner, and lack those that failed."""

    name: str
    errors: list[str] = field(default_factory=list)
    subsets: list[Sequence[str]] = field(default_factory=list)  # per fold
    seconds: float = np.nan  # for one selection
    stability: float = np.nan
    predictions: dict[str, Prediction] = field(default_factory=dict)  # for the rows `folds.rows`
    estimates: dict[str, Estimate] = field(default_factory=dict)
    overall: Estimate | None = None  # the mean over the comparison's shared learners
    shuffled: list[float] = field(default_factory=list)  # the overall score on shuffled targets

    @property
    def size(self) -> float:
        return float(np.mean([len(subset) for subset in self.subsets]))

    @property
    def chosen(self) -> Counter[str]:
        """In how many folds each feature was selected."""
        return Counter(name for subset in self.subsets for name in subset)

    @property
    def p_value(self) -> float:
        """How often shuffled targets score as well as the real ones."""
        if self.overall is None or not self.shuffled:
            return np.nan
        leads = self.overall.metric.sign * (np.array(self.shuffled) - self.overall.mean)
        return (1 + int(np.sum(leads >= -TOLERANCE))) / (1 + len(self.shuffled))


@dataclass(frozen=True, eq=False)
class Comparison:
    """Selectors and learners, cross-validated on the same folds.

    Attributes
    ----------
    entries : list of Entry
        All features first, then each selector.
    shared_learners : list of str
        Those that every overall score averages: one that failed for any entry counts for none.
    best, recommended : Entry or None
        The highest score, and the smallest selection that is not clearly worse.
    """

    entries: list[Entry]
    learners: list[str]
    shared_learners: list[str]
    folds: Folds
    study: Study

    @property
    def _scored(self) -> dict[Entry, Estimate]:
        return {entry: entry.overall for entry in self.entries if entry.overall is not None}

    @property
    def best(self) -> Entry | None:
        scored, sign = self._scored, self.folds.metric.sign
        return max(scored, key=lambda entry: sign * scored[entry].mean, default=None)

    @property
    def recommended(self) -> Entry | None:
        if (best := self.best) is None:
            return None
        scored, sign = self._scored, self.folds.metric.sign
        close = [entry for entry in scored if not scored[best].beats(scored[entry])]
        return min(close, key=lambda entry: (entry.size, -sign * scored[entry].mean))

    @property
    def verdict(self) -> Verdict:
        """Whether the best entry beats chance, given that it is the best of several."""
        if (best := self.best) is None:
            return Verdict.CHANCE
        predictions = [best.predictions[learner] for learner in self.shared_learners]
        return self.folds.verdict(predictions, n_tried=len(self._scored))

    def record(self, entry: Entry) -> tuple[int, int, int]:
        """Wins, ties and losses against every other entry, by the test behind `recommended`."""
        rivals = self._scored
        own = rivals.pop(entry)
        wins = sum(own.beats(rival) for rival in rivals.values())
        losses = sum(rival.beats(own) for rival in rivals.values())
        return wins, len(rivals) - wins - losses, losses

    def reciprocal_rank(self, entry: Entry) -> float:
        """The mean over the learners of 1 / rank; entries that tie share the better rank."""
        ranks = []
        for learner in self.shared_learners:
            means = np.array([rival.estimates[learner].mean for rival in self._scored])
            leads = self.folds.metric.sign * (means - entry.estimates[learner].mean)
            ranks.append(1 + np.sum(leads > TOLERANCE))
        return float(np.mean(1 / np.array(ranks)))

    def _row(self, entry: Entry) -> dict[str, float]:
        by_learner = {f"With {name}": estimate.mean for name, estimate in entry.estimates.items()}
        if (overall := entry.overall) is None:
            return by_learner
        row = {
            self.folds.metric.title: overall.mean,
            "Spread": overall.spread,
            "Features": entry.size,
            "Stability": entry.stability,
            "Seconds": entry.seconds,
            **dict(zip(("Wins", "Ties", "Losses"), self.record(entry), strict=True)),
            "Mean reciprocal rank": self.reciprocal_rank(entry),
            **by_learner,
            **dict(zip(("Low", "High"), overall.interval, strict=True)),
        }
        if entry.shuffled:
            row |= {"Shuffled": float(np.mean(entry.shuffled)), "p": entry.p_value}
        return row

    def to_frame(self) -> pd.DataFrame:
        """A row for each entry; a failed one holds only its error."""
        names = pd.Index([entry.name for entry in self.entries], name="Selector")
        frame = pd.DataFrame([self._row(entry) for entry in self.entries], names, dtype=float)
        return frame.assign(Error=[" ".join(entry.errors) for entry in self.entries])

    def consensus(self, share: float = 0.5) -> list[str]:
        """The features kept in at least this share of all selections, most often kept first."""
        subsets = [subset for entry in self.entries[1:] for subset in entry.subsets]
        votes = Counter(name for subset in subsets for name in subset)
        return [name for name, n in votes.most_common() if n >= share * len(subsets) - TOLERANCE]
