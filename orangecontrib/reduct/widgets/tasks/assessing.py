"""What a selector widget works out after its selection: the curve."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from Orange.base import Learner

from ...core.errors import NothingToSelect
from ...core.progress import stage
from ...evaluation.curve import Curve, trace_curve
from ...evaluation.giveaways import Giveaway
from ...preprocess.bench import SEED, TableBench
from ...preprocess.listing import Listing
from ...preprocess.preprocessor import ruling_out, run_chain
from ...validation.estimate import Estimate
from ...validation.judges import Judge
from .selecting import Outcome, Request, giveaway_in

_LEAST_REACH = 20
_LEAST_ROWS, _RARE_ROWS = 2000, 200
# A sample that holds more than its share of a rare class would flatter a learner that ignores
# weights, so a connected one gets more rows instead.
_MOST_ROWS, _MOST_ROWS_FOR_LEARNER = 5000, 50_000
_MOST_GIVEAWAYS = 3


class Without(NamedTuple):
    """The score without the columns that give the target away."""

    names: list[str]
    estimate: Estimate


@dataclass(frozen=True, eq=False)
class Assessment:
    request: Request
    learner: Learner | None  # None for the built-in one
    scoring: str
    curve: Curve
    without: Without | None


def _sampled(bench: TableBench, learner: Learner | None) -> TableBench:
    truth = bench.study.truth
    outside_largest = 1 - truth.class_weights.max() / truth.class_weights.sum()
    most = _MOST_ROWS if learner is None else _MOST_ROWS_FOR_LEARNER
    n_rows = int(np.clip(_RARE_ROWS / outside_largest, _LEAST_ROWS, most))
    is_worth_sampling = len(truth) > 1.25 * n_rows
    return bench.on(bench.study.sampled(n_rows, SEED)) if is_worth_sampling else bench


def source_names(giveaway: Giveaway, listing: Listing) -> list[str]:
    """The input's columns behind it."""
    sources = (listing.sources[listing.names.index(name)] for name in giveaway.names)
    return list(dict.fromkeys(filter(None, sources)))


def _without_giveaways(outcome: Outcome, curve: Curve) -> Without | None:
    """Leaving one out may uncover a twin, which goes too."""
    if outcome.giveaway is None:
        return None
    request, names = outcome.request, source_names(outcome.giveaway, outcome.listing)
    for _ in range(_MOST_GIVEAWAYS - 1):
        try:
            picks = run_chain(ruling_out(request.recipe, names), request.data)[-1].result
        except NothingToSelect:
            break
        if (twin := giveaway_in(picks)) is None:
            break
        names += [name for name in twin.names if name in request.data.domain]
    recipe = ruling_out(request.recipe, names)
    return Without(names, trace_curve(curve.bench, curve.folds, recipe, curve.learner, 0).selection)


def assess(
    outcome: Outcome, learner: Learner | None, scoring: str, earlier: Assessment | None
) -> Assessment:
    request, size = outcome.request, outcome.selection.size
    is_same_judge = earlier and earlier.learner is learner and earlier.scoring == scoring
    share = 1.0 if outcome.giveaway is None else 0.5
    with stage(0, share):
        if (
            earlier
            and is_same_judge
            and request.new_size(earlier.request)
            and size <= earlier.curve.reach
        ):
            curve = earlier.curve.resized(size)
        else:
            bench, reach = (
                _sampled(outcome.bench, learner),
                max(_LEAST_REACH, min(2 * size, size + 100)),
            )
            judge = Judge.KNN if learner is None else learner
            curve = trace_curve(bench, bench.folds(scoring), request.recipe, judge, reach)
    with stage(share, 1):
        return Assessment(request, learner, scoring, curve, _without_giveaways(outcome, curve))
