"""A selector widget's work, as plain functions that run off the GUI thread."""

from dataclasses import dataclass, replace
from typing import Any

from Orange.data import Table

from ...core.parameters import AUTO
from ...core.progress import stage
from ...core.wording import counted
from ...evaluation.curve import Curve, trace_curve
from ...preprocess import SelectFeatures
from ...preprocess.outputs import scores_table
from ...preprocess.preprocessor import apply_quietly, chain, reduce_table
from ...preprocess.problem import TableProblem
from ...preprocess.tables import check_table, misread_columns, table_doubts
from ...selectors.base import Selector
from ...selectors.selection import Selection
from ...validation.judges import Standard

SIZE = "n_features_to_select"
_LEAST_REACH = 20


@dataclass(frozen=True, eq=False)
class Request:
    data: Table
    upstream: Any  # a preprocessor, or None
    selector: Selector
    reduced_by: str | None  # the selector that has already chosen the data's features

    @property
    def recipe(self) -> Any:
        return chain(self.upstream, SelectFeatures(self.selector))

    def new_size(self, earlier: "Request") -> int | None:
        """The size asked for, if nothing else can make the search differ from the earlier one."""
        if self.data is not earlier.data or self.upstream is not earlier.upstream:
            return None
        now, before = self.selector.get_params(), earlier.selector.get_params()
        size, _ = now.pop(SIZE, AUTO), before.pop(SIZE, None)
        same = type(self.selector) is type(earlier.selector) and now == before
        return size if same and size != AUTO and now.get("delta") != AUTO else None


@dataclass(frozen=True, eq=False)
class Outcome:
    request: Request
    table: Table  # what the selector saw, after the upstream preprocessor
    selection: Selection
    reduced: Table
    scores: Table
    table_doubts: list[str]


def select(request: Request, earlier: Outcome | None) -> Outcome:
    size = earlier and request.new_size(earlier.request)
    if earlier and size and earlier.selection.reaches(size):
        table, doubts = earlier.table, earlier.table_doubts
        selection = earlier.selection.resized(size)
    else:
        check_table(request.data)
        doubts, share = table_doubts(request.data), 0.0 if request.upstream is None else 0.3
        try:
            with stage(0, share):
                table = apply_quietly(request.upstream, request.data)
            with stage(share, 0.95):
                selection = SelectFeatures(request.selector).select(table)
        except ValueError as error:
            raise ValueError(" ".join([*misread_columns(request.data), str(error)])) from error
    reduced = reduce_table(table, selection.selected, request.selector.title)
    return Outcome(request, table, selection, reduced, scores_table(selection), doubts)


@dataclass(frozen=True, eq=False)
class Assessment:
    request: Request
    learner: Any  # None for the standard one
    curve: Curve

    def sentence(self) -> str:
        curve, folds = self.curve, self.curve.folds
        if selector := self.request.reduced_by:
            return (
                f"The curve is optimistic: {selector} has already chosen its input from all rows. "
                f"Connect the original data, and chain {selector}'s Preprocessor output."
            )
        learner = "scaled kNN" if self.learner is None else self.learner.name
        everything = (
            "" if curve.all_features is None else f"all features {curve.all_features.mean:.0%}, "
        )
        sampled = f" on a sample of {len(folds.labels):,} rows" if curve.sampled else ""
        return (
            f"Cross-validated {folds.metric} of {learner}{sampled}, selecting inside each of "
            f"{counted(len(folds.tests), 'fold')}: {curve.selection.mean:.0%} "
            f"({everything}majority class {curve.chance:.0%})."
        )


def assess(outcome: Outcome, learner: Any, earlier: Assessment | None) -> Assessment:
    request, size = outcome.request, outcome.selection.size
    same_search = earlier and earlier.learner is learner and request.new_size(earlier.request)
    if earlier and same_search and size <= earlier.curve.reach:
        return replace(earlier, request=request, curve=earlier.curve.resized(size))
    reach = max(_LEAST_REACH, min(2 * size, size + 100))
    judge = Standard.KNN if learner is None else learner
    return Assessment(
        request, learner, trace_curve(TableProblem(request.data), request.recipe, judge, reach)
    )
