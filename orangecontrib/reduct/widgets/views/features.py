"""The table of features, with its filter and the clicked feature's reason."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from AnyQt.QtGui import QPalette
from AnyQt.QtWidgets import QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from ...evaluation.curve import Curve
from ...preprocess.listing import Listing
from ...preprocess.outputs import BEATS_CHANCE
from ...validation.relevance import DEFAULT_RATE, p_text
from ..plots.colors import GRAY
from ..tasks.screening import Screening
from .table import Column, ColumnsView, number_column, text_column
from .text import TextLabel

_MEANINGS = {
    "Fisher score": "The spread between the class means, divided by the spread within classes.",
    "Between classes": "The variance of the class means, on a scale from 0 to 1.",
    "Within classes": "The mean variance inside a class, on a scale from 0 to 1.",
    "Merit": "The method's score, in the last round in which the feature was a candidate.",
    "Gain": "What the feature would add, in the last round in which it was a candidate.",
    "Relevance": "How much the feature alone tells about the target.",
    "Redundancy": "How much it repeats the earlier picks, on average. This lowers its merit.",
    "Interaction": "What it and an earlier pick each still tell once the other is known.",
    "Dependency": "How far rows that are close in this feature share a class, from 0 to 1.",
    "Mean overlap": "How much it shares with the other features, from 0 to 1: the mean SU.",
    "Complementarity": "How much more a strong feature tells once this one is known.",
    "Gain alone": "How much the feature alone lowers the entropy of the class.",
    "Entropy left": "How mixed the classes still are among neighbors after this pick, in bits.",
    "Adds (%)": "How much more of the target it explains than the picks before it do.",
    "Alone (%)": "How much of the target it explains on its own. Blank if not on the short list.",
    "Evidence": "How unlikely its link to the target is by chance: 2 is 1 in 100, 3 is 1 in 1,000.",
    "Effect": "How strong its link to the target is, from 0 to 1, like a correlation.",
    "Adjusted p": "The lowest false discovery rate at which it would be kept.",
    "Correlation": "Its rank correlation with the pick that barred it.",
}
_FOLDS = (
    "In how many cross-validation folds it was chosen. This shows only how repeatable the choice "
    "is: folds share their rows, so pure noise can be chosen in all of them."
)
_CHANCE = (
    "Whether it is related to the target more than luck would allow, alone or in a pair. "
    "Of the features marked yes, about 10% may be false."
)
ALWAYS, NEVER, CHOSEN_IN, ADJUSTED_P = "Always", "Never", "Chosen in", "Adjusted p"


class Findings(NamedTuple):
    """What is learnt in the background about each row of a listing; NaN until then."""

    n_folds: int
    chosen: np.ndarray
    p_values: np.ndarray | None  # None if the selector shows its own
    beats_chance: np.ndarray

    @classmethod
    def of(cls, listing: Listing, curve: Curve | None, test: Screening | None) -> "Findings":
        chosen, p_values = np.full((2, len(listing.names)), np.nan)
        if curve is not None:
            chosen[:] = [curve.chosen.get(name, 0) for name in listing.names]
        if test is not None:
            p_values[:] = [test.p_values.get(source or "", np.nan) for source in listing.sources]
        beats_chance = np.where(np.isnan(p_values), np.nan, p_values <= DEFAULT_RATE)
        n_folds = 0 if curve is None else len(curve.folds)
        return cls(n_folds, chosen, None if ADJUSTED_P in listing.parts else p_values, beats_chance)

    def numbers(self) -> dict[str, np.ndarray]:
        """For the Scores output."""
        if self.p_values is None:
            return {CHOSEN_IN: self.chosen}
        return {BEATS_CHANCE: self.beats_chance, ADJUSTED_P: self.p_values, CHOSEN_IN: self.chosen}


def _box_column(title: str, tooltip: str, listing: Listing, names: Collection[str]) -> Column:
    def is_checked(row: int) -> bool | None:
        return None if listing.sources[row] is None else listing.sources[row] in names

    keys = np.full(len(listing.names), np.nan)
    if names:
        keys[[source in names for source in listing.sources]] = 0
    return Column(title, lambda _row: "", keys, tooltip, width=2, is_checked=is_checked)


def _chance_column(findings: Findings, p_values: np.ndarray) -> Column:
    def answer(row: int) -> str:
        if np.isnan(p_values[row]):
            return ""
        return "yes" if findings.beats_chance[row] else "no"

    def in_full(row: int) -> str:
        return answer(row) and f"{answer(row)} (adjusted p {p_text(p_values[row])})"

    return Column(BEATS_CHANCE, answer, p_values, _CHANCE, in_full=in_full)


def _part_column(title: str, values: np.ndarray) -> Column:
    meaning = _MEANINGS.get(title, "")
    if title != ADJUSTED_P:
        return number_column(title, values, meaning)
    column = number_column(title, values, meaning, lambda p: p_text(p).removeprefix("= "))
    return column._replace(full_bar=np.inf)  # a long bar would suggest that a large p is good


def _columns(
    listing: Listing, findings: Findings, always: Collection[str], never: Collection[str]
) -> list[Column]:
    names, ranks, reasons, n_folds = listing.names, listing.ranks, listing.reasons, findings.n_folds
    numbers = {listing.score_name: listing.scores, **listing.parts}
    score, *parts = (_part_column(title, values) for title, values in numbers.items())
    folds = number_column(
        CHOSEN_IN, findings.chosen, _FOLDS, lambda n: f"{n:.0f} of {n_folds} folds"
    )
    short = Column(
        "Reason",
        lambda row: short_reason(reasons[row]),
        reasons,
        "Click a row to read the whole reason below the table.",
        width=23,
        in_full=reasons.__getitem__,
    )
    return [
        text_column("Feature", names, min(22, max(map(len, names)))),
        Column(
            "Kept",
            lambda row: "" if np.isnan(ranks[row]) else f"✓ {ranks[row]:.0f}",
            ranks,
            width=4,
        ),
        short,
        _box_column(
            ALWAYS,
            "Always keep it: it comes first, and the search goes on from it.",
            listing,
            always,
        ),
        _box_column(
            NEVER, "Never use it, for instance if it is costly or known too late.", listing, never
        ),
        *([] if findings.p_values is None else [_chance_column(findings, findings.p_values)]),
        score,
        folds._replace(width=11, full_bar=n_folds),
        *parts,
    ]


def short_reason(reason: str) -> str:
    """A reason opens with its verdict, as in 'barred: rank correlation 0.69 with hue'."""
    return reason.partition(": ")[0]


class FeatureTable(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.view, self.reason = ColumnsView(), TextLabel()
        self.filter = QLineEdit(placeholderText="Filter by name…", clearButtonEnabled=True)
        self.filter.setFixedWidth(150)
        hint = QPalette()  # Orange's dark palette leaves it black
        hint.setColor(QPalette.PlaceholderText, GRAY)
        self.filter.setPalette(hint)
        self.filter.textChanged.connect(self.view.set_filter)
        footer = QHBoxLayout()
        footer.addWidget(self.filter)
        footer.addWidget(self.reason, 1)
        footer.addStretch()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.view, 1)
        layout.addLayout(footer)
        self._listing: Listing | None = None

    def clear(self) -> None:
        self._listing = None
        self.view.clear()
        self.reason.setText("")

    def show_listing(
        self, listing: Listing, findings: Findings, always: Collection[str], never: Collection[str]
    ) -> None:
        self._listing = listing
        self.view.set_columns(
            _columns(listing, findings, always, never), listing.by_merit, listing.kept
        )

    def highlight(self, row: int) -> None:
        if (listing := self._listing) is not None:
            self.view.select(row)
            self.reason.setText(f"{listing.names[row]} – {listing.reasons[row]}")
