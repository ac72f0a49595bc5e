"""SAMBFC: drop what an approximate Markov blanket covers, then bring back what complements."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...core.cleaning import HIGH, LOW
from ...core.parameters import AUTO, Allowed, Limits
from ...core.preparation import Candidates, Prepared
from ...core.progress import stage
from ...core.ties import TOLERANCE, descending, first_best
from ...measures.information import Information
from ...measures.levels import Cuts
from ..base import Selector
from ..selection import Selection, Step, contest

_WHY_STRONG = "has the highest mean overlap of the features left"


class Role(IntEnum):
    SET_ASIDE = 0
    IRRELEVANT = 1
    COPY = 2
    REDUNDANT = 3
    STRONG = 4
    COMPLEMENTARY = 5


class Nomination(NamedTuple):
    """The strong feature that a redundant one helps, and the contest that it won."""

    helped: int
    contenders: np.ndarray
    gains: np.ndarray


@dataclass(frozen=True, eq=False, kw_only=True)
class SAMBFCSelection(Selection):
    roles: np.ndarray
    relevance: np.ndarray  # SU(x, D)
    mean_overlap: np.ndarray  # R(x)
    threshold: float
    visited: np.ndarray  # the strong features, in the order found
    blanket: np.ndarray  # the column that each one copies or is covered by, or -1
    overlap: np.ndarray  # its SU with that column
    nominations: dict[int, Nomination]
    scaled_cuts: Cuts

    score_name = "Relevance"

    @property
    def scores(self) -> np.ndarray:
        return self.relevance

    @cached_property
    def parts(self) -> dict[str, np.ndarray]:
        help_given = np.full(len(self.roles), np.nan)
        help_given[list(self.nominations)] = [won.gains[0] for won in self.nominations.values()]
        return {"Mean overlap": self.mean_overlap, "Complementarity": help_given}

    @property
    def chosen(self) -> dict[str, float]:
        return {"threshold": self.threshold}

    @property
    def stop(self) -> str:
        if self.size == len(self.preparation.usable):
            return "no feature was left"
        return "every other feature is irrelevant, or covered by one of them"

    def cuts(self, column: int) -> np.ndarray:
        """Where a numeric column was cut into intervals, in its own units."""
        shares, notes = self.scaled_cuts.of(column), self.preparation.notes[column]
        return notes[LOW] * (1 - shares) + notes[HIGH] * shares

    def covered_by(self, column: int) -> np.ndarray:
        """The features that a strong one removed, the closest first."""
        covered = np.flatnonzero((self.blanket == column) & (self.roles != Role.COPY))
        return covered[descending(self.overlap[covered])]

    def _why_kept(self, column: int, position: int) -> str:
        if self.roles[column] == Role.COMPLEMENTARY:
            helped = self.preparation.name(self.nominations[column].helped)
            return f"complementary: it makes {helped} more telling, and improves the kept set"
        covered = self.covered_by(column)
        if len(covered):
            return f"not redundant: it stands in for {self.preparation.listed(covered)}"
        return "not redundant: no earlier feature can stand in for it"

    def _why_dropped(self, column: int) -> str:
        if self.roles[column] == Role.IRRELEVANT:
            return "irrelevant: on its own it tells nothing about the target"
        blanket = self.preparation.name(self.blanket[column])
        if self.roles[column] == Role.COPY:
            return f"copy: it groups the rows exactly as {blanket} does"
        reason = (
            f"redundant: it overlaps with {blanket} ({self.overlap[column]:.0%} alike), "
            "which tells at least as much about the target"
        )
        if column in self.nominations:
            helped = self.preparation.name(self.nominations[column].helped)
            reason += f"; it helps {helped}, but not the kept set as a whole"
        return reason

    def step(self, position: int) -> Step:
        name = self.preparation.name
        if position >= len(self.visited):
            winner = int(self.order[position])
            sentence = f"{name(winner)} returns as {self._why_kept(winner, position)}."
            _, contenders, gains = self.nominations[winner]
            return Step(contenders, gains, "Complementarity", sentence)
        winner, earlier = int(self.visited[position]), self.visited[:position]
        gone = np.isin(self.blanket, earlier)
        gone[earlier] = True
        why = "is always kept" if winner in self.preparation.forced else _WHY_STRONG
        sentence = f"{name(winner)} {why}, so it is {self._why_kept(winner, position)}."
        contenders, overlaps = contest(winner, np.where(gone, np.nan, self.mean_overlap))
        return Step(contenders, overlaps, "Mean overlap", sentence)


@dataclass(repr=False, eq=False)
class SAMBFC(Selector):
    """Keep one feature from each group of overlapping ones, and those that complement them.

    After Liu and Jiang's two-stage selection by interaction information. It picks its own size.
    `Selector` describes the parameters and attributes that all selectors share.

    Parameters
    ----------
    penalty : float, default=0.1
        The share by which a redundant feature must raise a strong one's relevance to return.
    threshold : float or "auto", default="auto"
        The symmetric uncertainty above which one feature may cover another; "auto" is the mean.

    Attributes
    ----------
    scores_ : ndarray
        Each column's symmetric uncertainty with the target.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> SAMBFC().fit(*load_wine(return_X_y=True)).selected_[:3]
    array([ 6,  9, 12])
    """

    title = "SAMBFC"
    full_name = "two-stage selection by approximate Markov blankets and feature complementarity"
    citation = "Liu and Jiang"
    limits = Limits(features=200_000, skips_zeros=True)
    allowed = {"penalty": Allowed(0), "threshold": Allowed(0, 1, (AUTO,))}

    penalty: float = 0.1
    threshold: float | str = "auto"

    def _select(self, table: Prepared, reach: int) -> SAMBFCSelection:
        with stage(0, 0.15):
            information = Information(table.columns)
            if not table.forced:
                self._require(information.class_uncertainty)
        search = _Search(information, table)
        with stage(0.15, 0.8):
            search.measure_overlap()
        threshold = float(
            np.nanmean(search.mean_overlap) if self.threshold == AUTO else self.threshold
        )
        with stage(0.8, 0.9):
            visited = search.find_strong(threshold)
        with stage(0.9, 1):
            nominations = search.nominate(visited, self.penalty)
            complementary = search.admit(list(nominations))
        strong = np.sort(visited[len(table.forced) :])
        by_relevance = strong[descending(search.relevance[strong])]
        order = np.array([*table.forced, *by_relevance, *complementary], int)
        return SAMBFCSelection(
            preparation=table.record,
            order=order,
            size=len(order),
            roles=search.roles,
            relevance=search.relevance,
            mean_overlap=search.mean_overlap,
            threshold=threshold,
            visited=visited,
            blanket=search.blanket,
            overlap=search.overlap,
            nominations=nominations,
            scaled_cuts=information.cuts,
        )


class _Search:
    """The four steps of the method, which settle each column's role."""

    def __init__(self, information: Information, table: Candidates) -> None:
        self.information, self.relevance = information, information.class_uncertainty
        self.roles = np.full(information.n_columns, Role.SET_ASIDE)
        self.blanket = np.full(information.n_columns, -1)
        self.mean_overlap, self.overlap = np.full((2, information.n_columns), np.nan)
        self.overlap_with_kept = np.zeros(information.n_columns)
        self.roles[table.usable] = Role.IRRELEVANT
        self.forced = np.array(table.forced, int)
        relevant = np.setdiff1d(np.flatnonzero(self.relevance > TOLERANCE), self.forced)
        originals = information.originals(np.append(self.forced, relevant))[len(self.forced) :]
        is_copy = originals != relevant
        self.roles[relevant] = np.where(is_copy, Role.COPY, Role.REDUNDANT)
        self.blanket[relevant[is_copy]] = originals[is_copy]
        self.remaining = relevant[~is_copy]

    def measure_overlap(self) -> None:
        columns = np.union1d(self.forced, self.remaining)
        self.mean_overlap[columns] = self.information.mean_uncertainty(columns)

    def _keep(self, column: int, role: Role) -> np.ndarray:
        with stage(0, 0):
            overlap = self.information.uncertainty(column)
        self.roles[column] = role
        self.overlap_with_kept += overlap
        return overlap

    def find_strong(self, threshold: float) -> np.ndarray:
        by_overlap = self.remaining[descending(self.mean_overlap[self.remaining])]
        waiting, visited = np.append(self.forced, by_overlap), []
        while len(waiting):
            strong, waiting = waiting[0], waiting[1:]
            visited.append(strong)
            overlap, relevance = self._keep(strong, Role.STRONG)[waiting], self.relevance[waiting]
            covered = (overlap > threshold + TOLERANCE) & (
                np.minimum(overlap, self.relevance[strong]) >= relevance - TOLERANCE
            )
            covered[: max(0, len(self.forced) - len(visited))] = False
            self.blanket[waiting[covered]] = strong
            self.overlap[waiting[covered]] = overlap[covered]
            waiting = waiting[~covered]
        return np.array(visited)

    def nominate(self, visited: np.ndarray, penalty: float) -> dict[int, Nomination]:
        free, nominations = self.roles == Role.REDUNDANT, {}
        for strong in visited:
            if not free.any():
                break
            with stage(0, 0):
                helped = self.information.conditional_uncertainty(strong)
            gains = np.where(free, helped - (1 + penalty) * self.relevance[strong], np.nan)
            if gains[nominee := first_best(gains)] > TOLERANCE:
                nominations[nominee] = Nomination(int(strong), *contest(nominee, gains))
                free[nominee] = False
        return nominations

    def admit(self, nominees: list[int]) -> list[int]:
        """Add each nominee that raises the CFS merit."""
        kept, admitted = self.roles == Role.STRONG, []
        relevance = self.relevance[kept].sum()
        overlap = max(1.0, self.overlap_with_kept[kept].sum())  # a constant column has none
        for nominee in nominees:
            new_relevance = relevance + self.relevance[nominee]
            new_overlap = overlap + 2 * self.overlap_with_kept[nominee] + 1
            if new_relevance / np.sqrt(new_overlap) > relevance / np.sqrt(overlap) + TOLERANCE:
                relevance, overlap = new_relevance, new_overlap
                self._keep(nominee, Role.COMPLEMENTARY)
                admitted.append(nominee)
        return admitted
