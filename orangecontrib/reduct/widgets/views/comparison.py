"""A comparison as table columns and sentences."""

from collections import Counter
from functools import partial

import numpy as np

from ...core.wording import counted, listed
from ...evaluation.comparison import Comparison, Entry
from ...preprocess.preprocessor import steps_of
from ...validation.folds import Verdict
from ..tasks.comparing import Contest
from . import methods, sentences
from .table import Column, number_column, text_column

_WHOLE, _DECIMAL = "{:.0f}".format, "{:.2f}".format
_DUELS = "by a paired test at 5% that counts subjects."
# By the frame's title: the heading, the tooltip, and the format unless it is the metric's.
_COLUMNS = {
    "Low": ("From", "The lower end of the score's 95% interval.", None),
    "High": ("To", "The upper end of the score's 95% interval.", None),
    "Features": ("Features", "The mean number of features kept.", "{:,.1f}".format),
    "Stability": (
        "Stability",
        "Whether two halves of the rows choose the same features: 1 if always, 0 if only by luck.",
        _DECIMAL,
    ),
    "Wins": ("Wins", f"The rows that it clearly beats, {_DUELS}", _WHOLE),
    "Ties": ("Ties", f"The rows from which it does not clearly differ, {_DUELS}", _WHOLE),
    "Losses": ("Losses", f"The rows that clearly beat it, {_DUELS}", _WHOLE),
    "Shuffled": ("Shuffled", "The mean score with the target shuffled.", None),
    "p": ("p", "How often a shuffled target scored as well. Small is good.", "{:.3f}".format),
    "Spread": ("Spread", "The standard deviation of the score over the folds.", None),
    "Mean reciprocal rank": (
        "Placing",
        "1 if it is first with every learner, 0.5 if always second: the mean reciprocal rank, MRR.",
        _DECIMAL,
    ),
    "Seconds": ("Seconds", "The time for one selection.", "{:.3f}".format),
}


def result_columns(comparison: Comparison) -> list[Column]:
    frame, metric = comparison.to_frame(), comparison.folds.metric
    errors, names = frame.pop("Error").tolist(), frame.index.tolist()
    columns = [text_column("Selector", names, min(30, max(map(len, names))))]
    score = f"Cross-validated {metric.name}, selecting inside each fold."
    titles = dict.fromkeys([metric.title, *_COLUMNS, *frame])
    for title in (title for title in titles if title in frame):
        heading, tooltip, show = _COLUMNS.get(title, (title, score, None))
        as_score = partial(sentences.figure, metric, decimals=1)
        column = number_column(heading, frame[title].to_numpy(), tooltip, show or as_score)
        columns.append(column._replace(width=3) if show is _WHOLE else column)
    return [*columns, text_column("Error", errors, 60)] if any(errors) else columns


def vote_columns(comparison: Comparison, consensus: list[str]) -> list[Column]:
    """A row for each feature that was ever chosen, the most often chosen first."""
    entries, n_folds = [e for e in comparison.entries[1:] if e.subsets], len(comparison.folds)
    counts = [entry.chosen for entry in entries]
    names = [name for name, _ in sum(counts, Counter()).most_common()]
    agreed = np.arange(len(names)) < len(consensus)
    columns = [
        text_column("Feature", names, 24),
        Column(
            "Consensus",
            lambda row: "✓" if agreed[row] else "",
            np.where(agreed, 0, np.nan),
            width=3,
        ),
    ]
    for entry, chosen in zip(entries, counts, strict=True):
        folds = np.array([chosen[name] or np.nan for name in names])
        tooltip = f"In how many folds {entry.name} chose the feature."
        column = number_column(entry.name, folds, tooltip, lambda n: f"{n:.0f} of {n_folds}")
        columns.append(column._replace(full_bar=n_folds, width=8))
    return columns


def _entry_in_words(entry: Entry) -> str:
    assert entry.overall is not None
    score = f"{entry.overall.metric.name} {sentences.with_interval(entry.overall)}"
    return f"{entry.name}, with {counted(round(entry.size), 'feature')} and {score}"


def headline(contest: Contest) -> str:
    comparison = contest.comparison
    best, recommended = comparison.best, comparison.recommended
    if best is None or best.overall is None or recommended is None:
        return "No learner worked with every selector, so there is nothing to compare."
    if comparison.verdict is Verdict.CHANCE:
        return "Every row does no better than chance."
    if comparison.verdict is Verdict.TOO_FEW:
        return "There are too few cases to tell whether any row beats chance."
    parts = [f"Recommended: {_entry_in_words(recommended)}."]
    if recommended is not best:
        score = sentences.figure(comparison.folds.metric, best.overall.mean)
        parts.append(
            f"It is the smallest selection that is not clearly worse than the best, {best.name} "
            f"({score})."
        )
    else:
        parts.append("It scores best, and every smaller selection is clearly worse.")
    if contest.giveaway is not None:
        parts.append(contest.giveaway.sentence())
    return " ".join(parts)


def details(contest: Contest) -> str:
    comparison, study, folds = (
        contest.comparison,
        contest.comparison.study,
        contest.comparison.folds,
    )
    shared = comparison.shared_learners
    parts = [
        f"Mean {folds.metric.name} of {listed(shared, len(shared))}, "
        f"{sentences.how_split(study, folds)}; guessing scores "
        f"{sentences.figure(folds.metric, folds.chance)}."
    ]
    if failed := [name for name in comparison.learners if name not in shared]:
        parts.append(
            f"{listed(failed, len(failed))} failed somewhere, and so counts in no row's mean."
        )
    together = [
        *study.sentences(),
        sentences.about_auto(study),
    ]
    return " ".join(filter(None, [*parts, *together])) if shared else ""


def methods_paragraph(contest: Contest) -> str:
    comparison, study = contest.comparison, contest.comparison.study
    chains = [", then ".join(map(methods.describe_step, steps_of(r))) for r in contest.recipes]
    learners = listed(comparison.shared_learners, len(comparison.shared_learners), most=20)
    parts = [
        methods.describe_data(contest.data, contest.study),
        *study.sentences(),
        "Beside all features, we compared these selections.",
        *(f"({number}) {chain}." for number, chain in enumerate(chains, 1)),
        methods.describe_validation(study, comparison.folds, learners, not contest.reduced_by),
        headline(contest),
        methods.describe_software(),
    ]
    return " ".join(filter(None, parts))
