"""FRFS: fuzzy-rough QuickReduct."""

from dataclasses import dataclass

from ...core.parameters import CENTRES
from ...core.preparation import Candidates, Prepared
from ...measures.approximation import Approximation
from ...measures.centres import draw_centres, needs_shortlists
from ...measures.fisher import fisher_scores
from ..base import Selector
from ..gains import Goal, Reduct, search_gains
from ..rare import Favourites, ReductSelection

_LEAST_GAIN = 5e-6


@dataclass(repr=False, eq=False)
class FRFS(Selector):
    """Add the feature that moves rows furthest from other classes' rows, while any does.

    As in the R package RoughSets, which credits Jensen and Shen (2009).
    It picks its own size. `Selector` describes the parameters and attributes that all share.

    Parameters
    ----------
    n_centers : int, "auto" or None, default="auto"
        The rows averaged over: "auto" samples above 10,000 rows. On a large, wide table, most
        picks are made among a shortlist of the features. None is always exact.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> FRFS().fit(*load_wine(return_X_y=True)).selected_
    array([12,  9,  6, 10,  0])
    """

    title = "FRFS"
    full_name = "fuzzy-rough feature selection"
    citation = "Jensen and Shen, 2009"
    allowed = {"n_centers": CENTRES}

    n_centers: int | str | None = "auto"

    def _select(self, table: Prepared, reach: int) -> ReductSelection:
        centres = draw_centres(table.columns, self.n_centers)
        shortlists = needs_shortlists(table.columns, self.n_centers)
        promise = fisher_scores(table.columns)

        def search(candidates: Candidates) -> Reduct:
            region = Approximation(table.columns, centres)
            goal = Goal(
                start=0.0,
                measure=lambda rated: -region.dependency(rated),
                choose=region.choose,
                promise=promise,
                least_gain=_LEAST_GAIN,
                is_slow=region.is_crowded,
            )
            return search_gains(candidates, goal, shortlists)

        found = search(Favourites(table).first(lambda favoured: search(favoured).order))
        self._require(len(found.order))
        return ReductSelection(
            preparation=table.record,
            order=found.order,
            size=len(found.order),
            n_centres=centres.n_sampled,
            merits=found.early_rounds,
            reduct=found,
            n_first=found.n_first,
        )
