"""A selector as an Orange preprocessor."""

import warnings
from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np
from Orange.data import Table, Variable
from Orange.preprocess.preprocess import Preprocess, PreprocessorList

from ..core.errors import DataWarning, NothingToSelect
from ..core.groups.grouping import GroupChoice, grouped_by
from ..core.notes import STATUS, SetAside
from ..core.progress import stage
from ..core.wording import listed
from ..evaluation.bench import Recipe, Step
from ..selectors.base import Selector
from ..selectors.selection import Selection
from . import provenance
from .supervised import supervised_name
from .tables import (
    check_table,
    features_by_source,
    in_memory,
    keep_features,
    table_doubts,
    to_dataset,
)

_SAY = ("always_keep", "never_use")


class SelectFeatures(Preprocess):
    """Fits the selector on each table that it is given, and keeps no state.

    Parameters
    ----------
    selector : Selector
        Its `always_keep` and `never_use` may name the columns that features were computed from.
    groups : str, False or None, default=None
        The column whose rows belong together, or a date that orders them. None looks for such a
        column, and False does not.

    Examples
    --------
    >>> from orangecontrib.reduct import FNDFI
    >>> SelectFeatures(FNDFI(2))(Table("iris")).domain
    [petal width, sepal width | iris]
    """

    def __init__(self, selector: Selector, groups: GroupChoice = None) -> None:
        if not isinstance(selector, Selector):
            raise TypeError(f"SelectFeatures needs a selector, such as FNDFI(), not {selector!r}.")
        self.selector, self.groups = selector, groups

    def __call__(self, data: Table) -> Table:
        data = in_memory(data)
        check_table(data)
        selection = self.select(data)
        for doubt in provenance.leak_doubts(data) + table_doubts(data) + selection.doubts():
            warnings.warn(doubt, DataWarning, stacklevel=2)
        if not selection.size:
            raise NothingToSelect(f"{self.selector.title} kept no feature. {selection.summary()}")
        return self.reduce(data, selection)

    def selector_for(self, features: Sequence[Variable]) -> Selector:
        """The selector, its named columns replaced by those of `features` that come from them."""
        selector = copy(self.selector)
        for parameter in _SAY:
            if names := named_columns(selector, parameter):
                by_source = features_by_source(features)
                found = [by_source.get(name, []) for name in names]
                absent = [name for name, own in zip(names, found, strict=True) if not own]
                if absent and parameter == "always_keep":
                    raise ValueError(
                        f"{listed(absent, len(absent))} must always be kept, but the data that "
                        f"reaches {selector.title} has no such feature. "
                        "Restore it, or stop keeping it."
                    )
                setattr(selector, parameter, [name for own in found for name in own])
        return selector

    def select(self, data: Table, reach: int = 0) -> Selection:
        """The whole record: scores, reasons and steps."""
        check_table(data)
        selector = self.selector_for(data.domain.attributes)
        dataset = selector.with_categories(grouped_by(to_dataset(data), self.groups))
        return selector.select(dataset, reach)

    def reduce(self, data: Table, selection: Selection) -> Table:
        """A feature that groups or orders the rows becomes a meta, for the steps that follow."""
        moved = [c for c in selection.preparation.grouping.columns if c not in selection.selected]
        credit = self.selector.title if _has_chosen(selection) else None
        return reduce_table(data, selection.selected, credit, moved)


def _has_chosen(selection: Selection) -> bool:
    """Whether the target decided against any feature. Setting aside an empty one is no choice."""
    preparation = selection.preparation
    failed_a_test = np.any(preparation.notes[:, STATUS] == SetAside.MANY_CATEGORIES)
    return bool(selection.size < len(preparation.usable) or failed_a_test)


def named_columns(selector: Selector, parameter: str) -> list[str]:
    """The columns in `always_keep` or `never_use`, if they are given by name."""
    given = getattr(selector, parameter)
    if given is None or isinstance(given, str):
        return [] if given is None else [given]
    return [str(name) for name in given if isinstance(name, str)]


def reduce_table(
    data: Table,
    columns: Sequence[int] | np.ndarray,
    selector: str | None,
    new_metas: Sequence[int] = (),
) -> Table:
    """These features in this order, marked if a selector chose them from more; all else stays."""
    features = data.domain.attributes
    reduced = keep_features(data, [features[c] for c in columns], [features[c] for c in new_metas])
    if selector and len(columns) + len(new_metas) < len(features):
        provenance.mark(reduced, selector)
    return reduced


def steps_of(recipe: Recipe) -> list[Step]:
    """The single preprocessors in a chain, which may be nested or None."""
    if isinstance(recipe, PreprocessorList):
        return [step for part in recipe.preprocessors for step in steps_of(part)]
    return [] if recipe is None else [recipe]


def group_choice(recipe: Recipe) -> GroupChoice:
    """The last choice of groups in a chain that is not Auto."""
    choices = [step.groups for step in steps_of(recipe) if isinstance(step, SelectFeatures)]
    return next((choice for choice in reversed(choices) if choice is not None), None)


def chain(first: Recipe, last: Recipe) -> Preprocess:
    """One recipe after the other. What any of its selectors was told about groups, and about
    columns to keep or not to use, holds for all; the later one has the last word."""
    steps = steps_of(first) + steps_of(last)
    if len(steps) == 1:
        return steps[0]
    say: dict[str, str] = {}
    for step in (step for step in steps if isinstance(step, SelectFeatures)):
        say |= {name: kind for kind in _SAY for name in named_columns(step.selector, kind)}
    lists = {kind: [name for name in say if say[name] == kind] for kind in _SAY if say}
    groups = group_choice(PreprocessorList(steps))

    def informed(step: SelectFeatures) -> SelectFeatures:
        step = copy(step)
        step.selector, step.groups = copy(step.selector).set_params(**lists), groups
        return step

    return PreprocessorList([informed(s) if isinstance(s, SelectFeatures) else s for s in steps])


def recipe_name(recipe: Recipe) -> str:
    names = (
        step.selector.title if isinstance(step, SelectFeatures) else type(step).__name__
        for step in steps_of(recipe)
    )
    return " → ".join(names) or "No preprocessing"


def ruling_out(recipe: Recipe, names: Sequence[str]) -> Recipe:
    """The chain with more columns never to use. It must end in a SelectFeatures."""
    *earlier, last = steps_of(recipe)
    selector = copy(last.selector).set_params(
        always_keep=[n for n in named_columns(last.selector, "always_keep") if n not in names],
        never_use=[*named_columns(last.selector, "never_use"), *names],
    )
    return chain(PreprocessorList(earlier), SelectFeatures(selector, last.groups))


class Stage(NamedTuple):
    """One step of a chain, as it ran."""

    step: Step
    given: Table
    selection: Selection | None  # if the step is one of ours
    result: Table


def run_chain(recipe: Recipe, data: Table) -> list[Stage]:
    """For a caller that reports leaks and doubts in its own way."""
    steps, stages = steps_of(recipe), []
    for number, step in enumerate(steps):
        with stage(number / len(steps), (number + 1) / len(steps)):
            selection = step.select(data) if isinstance(step, SelectFeatures) else None
            result = step(data) if selection is None else step.reduce(data, selection)
        if selection is not None and not selection.size and step is not steps[-1]:
            raise NothingToSelect(f"{step.selector.title} kept no feature. {selection.summary()}")
        if name := supervised_name(step, result):
            provenance.mark(result, name)
        stages.append(Stage(step, data, selection, result))
        data = result
    return stages
