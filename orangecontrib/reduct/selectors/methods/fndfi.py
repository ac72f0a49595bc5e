"""FNDFI: relevance, redundancy and interaction of fuzzy neighborhood granules."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypedDict

import numpy as np

from ...core.parameters import CENTRES, SIZE, Allowed, sizes_up_to
from ...core.preparation import Candidates, Prepared
from ...core.progress import stage
from ...core.ties import TOLERANCE, descending
from ...core.wording import number
from ...measures.centres import draw_centres
from ...measures.fuzzy import Granules
from ...measures.information import class_entropy
from ...measures.value_lists import ValueLists
from ...validation.tuning import Grid, Subsets
from ..base import Selector
from ..forward import search_forward
from ..rare import FavouringSelection, Favourites

DELTAS = (0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95)
_CLEAR_SYNERGY = 0.05  # in bits; less is often noise


@dataclass(frozen=True, eq=False, kw_only=True)
class FNDFISelection(FavouringSelection):
    relevance: np.ndarray  # I(c;D)
    dependency: np.ndarray
    mutual: np.ndarray  # picks x columns: I(c;s), for the columns c still unpicked after pick s
    synergy: np.ndarray  # likewise: I(c;D|s) - I(c;D), which is the same with c and s swapped

    def _mean_over_earlier_picks(self, values: np.ndarray) -> np.ndarray:
        counts = np.where(self.last_round > 0, self.last_round, np.nan)
        return np.nansum(values[: self.size - 1], axis=0) / counts

    @cached_property
    def parts(self) -> dict[str, np.ndarray]:
        earlier = self.relevance[self.order[: len(self.synergy)], None]
        return {
            "Relevance": self.relevance,
            "Redundancy": self._mean_over_earlier_picks(self.mutual),
            "Interaction": self._mean_over_earlier_picks(
                _interaction(self.synergy, self.relevance, earlier)
            ),
            "Dependency": self.dependency,
        }

    def pair_synergy(self, count: int) -> np.ndarray:
        """Among the first picks: how much more each tells once the other is known."""
        picks = self.selected[:count]
        pairs = np.zeros((len(picks), len(picks)))
        pairs[:-1] = np.nan_to_num(self.synergy[: len(picks) - 1, picks])
        return pairs + pairs.T

    def _won_by_column_order(self, position: int) -> bool:
        return position == 0 and super()._won_by_column_order(0)  # later, relevance breaks ties

    def _merit(self, column: int, round_: int) -> str:
        if round_ == 0:
            return f"relevance {number(self.relevance[column])}"
        return super()._merit(column, round_)

    def _relations(self, column: int, n_picks: int) -> str:
        if n_picks == 0:
            return ""
        name, synergy = self.preparation.name, self.synergy[:n_picks, column]
        closest = self.order[np.argmax(self.mutual[:n_picks, column])]
        partner = self.order[np.argmax(synergy)]
        relations = f"; it overlaps most with {name(closest)}"
        if synergy.max() > _CLEAR_SYNERGY:
            relations += f", and tells more once {name(partner)} is known"
        return relations

    def _why_kept(self, column: int, position: int) -> str:
        return super()._why_kept(column, position) + self._relations(column, position)

    def _why_dropped(self, column: int) -> str:
        if self.size == len(self.preparation.forced):
            return super()._why_dropped(column)
        last = self.size - 1
        if self.merits[last, column] > self.merits[last, self.order[last]] + TOLERANCE:
            return (
                "passed over: the target is nearly always the same, so features that beat "
                "chance more clearly on their own went first"
            )
        return super()._why_dropped(column) + self._relations(column, self.size - 1)


class _Found(TypedDict):
    """The fields of FNDFISelection that a search fills."""

    order: np.ndarray
    merits: np.ndarray
    n_first: int
    relevance: np.ndarray
    dependency: np.ndarray
    mutual: np.ndarray
    synergy: np.ndarray


def _interaction(
    synergy: np.ndarray, relevance: np.ndarray, pick_relevance: np.ndarray
) -> np.ndarray:
    """| I(c;D|s) + I(s;D|c) |."""
    return np.abs(2 * synergy + relevance + pick_relevance)


@dataclass(repr=False, eq=False)
class FNDFI(Selector):
    """Pick features that are relevant, repeat the earlier picks little, and interact with them.

    After Xu, Niu, Duan, Zhang and Bai (2025), doi:10.16152/j.cnki.xdxbzr.2025-02-009.
    `Selector` describes the parameters and attributes that all selectors share.

    Parameters
    ----------
    n_features_to_select : int or "auto", default=10
    delta : float or "auto", default=0.8
        The least similarity of two neighbors.
    width : float, default=0.25
        Similarity is exp(-gap² / width), on features scaled to [0, 1].
    dependency : "graded" or "crisp", default="graded"
        "crisp" is the paper's, and is 0 for most single features.
    n_centers : int, "auto" or None, default="auto"
        The rows averaged over: "auto" samples above 10,000 rows, and None is always exact.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> FNDFI(3).fit(*load_wine(return_X_y=True)).selected_
    array([ 6,  0, 12])
    """

    title = "FNDFI"
    full_name = "fuzzy neighborhood dynamic feature interaction"
    citation = "Xu et al., 2025"
    allowed = {
        "delta": Allowed(0.001, 1, grid=DELTAS),
        SIZE: sizes_up_to(20),
        "width": Allowed(1e-6, 1e6),
        "dependency": Allowed(words=("graded", "crisp")),
        "n_centers": CENTRES,
    }

    n_features_to_select: Any = 10
    delta: Any = 0.8
    width: float = 0.25
    dependency: str = "graded"
    n_centers: int | str | None = "auto"

    def _select(self, table: Prepared, reach: int) -> FNDFISelection:
        size = min(max(self.n_features_to_select, len(table.forced)), len(table.usable))
        centres = draw_centres(table.columns, self.n_centers)
        granules = Granules(ValueLists(table.columns), centres, self.delta, self.width)
        found = self._search(Favourites(table), granules, max(size, reach))
        selection = FNDFISelection(
            preparation=table.record, size=size, n_centres=centres.n_sampled, **found
        )
        if not selection.n_first:
            self._require(selection.scores[selection.selected])
        return selection

    def _search_grid(self, table: Candidates, grid: Grid) -> Subsets:
        centres, sizes = draw_centres(table.columns, None), grid[SIZE]
        lists, favourites = ValueLists(table.columns), Favourites(table)
        for delta in grid["delta"]:
            found = self._search(favourites, Granules(lists, centres, delta, self.width), sizes[-1])
            yield found["order"], sizes

    def _search(self, favourites: Favourites, granules: Granules, size: int) -> _Found:
        started = favourites.first(lambda table: self._search_table(table, granules, size)["order"])
        return self._search_table(started, granules, size)

    def _search_table(self, table: Candidates, granules: Granules, size: int) -> _Found:
        columns, usable = table.columns, table.usable
        n_columns = columns.n_columns
        alone = np.zeros((4, n_columns))
        with stage(0, 1 / size):
            alone[:, usable] = granules.alone(usable)
        entropy, with_class, graded, crisp = alone
        relevance = np.zeros(n_columns)
        relevance[usable] = (entropy - with_class)[usable] + class_entropy(columns)
        dependency = graded if self.dependency == "graded" else crisp
        mutual, synergy, balance = [], [], np.zeros(n_columns)

        def merit(chosen: tuple[int, ...], candidates: np.ndarray) -> np.ndarray:
            if not chosen:
                return relevance[candidates]
            pick = chosen[-1]  # the earlier picks are already in the balance
            joint, joint_with_class = np.full((2, n_columns), np.nan)
            joint[candidates], joint_with_class[candidates] = granules.paired(candidates, pick)
            mutual.append(entropy + entropy[pick] - joint)
            synergy.append(joint + with_class[pick] - joint_with_class - entropy[pick] - relevance)
            balance[:] += _interaction(synergy[-1], relevance, relevance[pick]) - mutual[-1]
            return (dependency * (relevance + balance / len(chosen)))[candidates]

        by_relevance = usable[descending(relevance[usable])]
        order, merits = search_forward(merit, by_relevance, n_columns, size, forced=table.forced)
        return {
            "order": order,
            "merits": merits,
            "n_first": len(table.forced),
            "relevance": relevance,
            "dependency": dependency,
            "mutual": np.reshape(mutual, (-1, n_columns)),
            "synergy": np.reshape(synergy, (-1, n_columns)),
        }
