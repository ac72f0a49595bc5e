"""A selector widget's selection, which runs off the GUI thread."""

from dataclasses import dataclass, replace

from Orange.data import Table

from ...core.groups.grouping import GroupChoice
from ...core.parameters import AUTO, SIZE
from ...core.progress import stage
from ...evaluation.bench import Recipe
from ...evaluation.giveaways import Giveaway, find_giveaway
from ...preprocess import SelectFeatures
from ...preprocess.bench import TableBench
from ...preprocess.listing import Listing, list_features
from ...preprocess.outputs import with_folds
from ...preprocess.preprocessor import Stage, chain, group_choice, run_chain
from ...preprocess.tables import check_table, misread_columns, table_doubts, to_dataset
from ...selectors.base import Selector
from ...selectors.selection import Selection


@dataclass(frozen=True, eq=False)
class Request:
    data: Table
    upstream: Recipe
    selector: Selector
    groups: GroupChoice
    reduced_by: str | None  # what has already chosen the data's features by its target

    @property
    def recipe(self) -> Recipe:
        return chain(self.upstream, SelectFeatures(self.selector, self.groups))

    def has_rows_of(self, other: "Request") -> bool:
        """Whether the data and its groups are the same."""
        return self.data is other.data and group_choice(self.recipe) == group_choice(other.recipe)

    def new_size(self, earlier: "Request") -> int | None:
        """The size asked for, if nothing else can make the search differ from the earlier one."""
        if not self.has_rows_of(earlier) or self.upstream is not earlier.upstream:
            return None
        now, before = self.selector.get_params(deep=False), earlier.selector.get_params(deep=False)
        size, _ = now.pop(SIZE, AUTO), before.pop(SIZE, None)
        is_same = type(self.selector) is type(earlier.selector) and now == before
        is_tuned = any(
            rule.grid and now.get(n) == AUTO for n, rule in self.selector.allowed.items()
        )
        return size if is_same and size != AUTO and not is_tuned else None


@dataclass(frozen=True, eq=False)
class Outcome:
    request: Request
    stages: list[Stage]
    selection: Selection
    listing: Listing
    giveaway: Giveaway | None
    table_doubts: list[str]
    bench: TableBench
    data_with_folds: Table | None

    @property
    def table(self) -> Table:
        """What the selector saw, after the upstream preprocessor."""
        return self.stages[-1].given

    @property
    def reduced(self) -> Table:
        return self.stages[-1].result


def _run(request: Request, earlier: Outcome | None) -> list[Stage]:
    size = earlier and request.new_size(earlier.request)
    if earlier and size and earlier.selection.reaches(size):
        *stages, (step, given, _, _) = earlier.stages
        step = SelectFeatures(replace(step.selector, **{SIZE: size}), step.groups)
        selection = earlier.selection.resized(size)
        return [*stages, Stage(step, given, selection, step.reduce(given, selection))]
    check_table(request.data)
    try:
        return run_chain(request.recipe, request.data)
    except ValueError as error:
        raise ValueError(" ".join([*misread_columns(request.data), str(error)])) from error


def _folded(bench: TableBench) -> Table | None:
    try:
        return with_folds(bench.table, bench.study)
    except ValueError:  # the rows cannot be split, which the curve's message explains
        return None


def giveaway_in(reduced: Table) -> Giveaway | None:
    return find_giveaway(to_dataset(reduced))


def select(request: Request, earlier: Outcome | None) -> Outcome:
    with stage(0, 0.85):
        stages = _run(request, earlier)
    selection = stages[-1].selection
    assert selection is not None
    if any(each.selection is not None for each in stages[:-1]):
        first = next(each for each in stages if each.selection is not None)
        selection = replace(selection, n_offered=len(first.given.domain.attributes))
    with stage(0.85, 1):
        if earlier is not None and request.has_rows_of(earlier.request):
            doubts, bench, folded = earlier.table_doubts, earlier.bench, earlier.data_with_folds
        else:
            bench = TableBench(request.data, group_choice(request.recipe))
            doubts, folded = table_doubts(request.data), _folded(bench)
        listing, giveaway = list_features(stages), giveaway_in(stages[-1].result)
    return Outcome(request, stages, selection, listing, giveaway, doubts, bench, folded)
