"""A selector as an Orange preprocessor."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from Orange.data import Table
from Orange.preprocess.preprocess import Preprocess, PreprocessorList

from ..core.errors import DataWarning
from ..core.progress import stage
from ..selectors.base import Selector
from ..selectors.selection import Selection
from . import provenance
from .tables import check_table, in_memory, keep_features, table_doubts, to_dataset


class SelectFeatures(Preprocess):
    """Fits the selector on each table that it is given, and keeps no state.

    Examples
    --------
    >>> from orangecontrib.reduct import FNDFI
    >>> SelectFeatures(FNDFI(2))(Table("iris")).domain
    [petal width, sepal width | iris]
    """

    def __init__(self, selector: Selector) -> None:
        if not isinstance(selector, Selector):
            raise TypeError(f"SelectFeatures needs a selector, such as FNDFI(), not {selector!r}.")
        self.selector = selector

    def __call__(self, data: Table) -> Table:
        data = in_memory(data)
        check_table(data)
        provenance.refuse_leak(data)
        selection = self.select(data)
        for doubt in table_doubts(data) + selection.doubts():
            warnings.warn(doubt, DataWarning, stacklevel=2)
        return reduce_table(data, selection.selected, self.selector.title)

    def select(self, data: Table, reach: int = 0) -> Selection:
        """The whole record: scores, reasons and steps."""
        check_table(data)
        return self.selector.select(to_dataset(data), reach)


def reduce_table(data: Table, columns: Sequence[int] | np.ndarray, selector: str) -> Table:
    """These features in this order, marked as selected; all else is as it was."""
    reduced = keep_features(data, [data.domain.attributes[column] for column in columns])
    provenance.mark(reduced, selector)
    return reduced


def steps_of(recipe: Any) -> list[Any]:
    """The single preprocessors in a chain, which may be nested or None."""
    if isinstance(recipe, PreprocessorList):
        return [step for part in recipe.preprocessors for step in steps_of(part)]
    return [] if recipe is None else [recipe]


def chain(first: Any, last: Any) -> Preprocess:
    steps = steps_of(first) + steps_of(last)
    return steps[0] if len(steps) == 1 else PreprocessorList(steps)


def recipe_name(recipe: Any) -> str:
    names = (
        step.selector.title if isinstance(step, SelectFeatures) else type(step).__name__
        for step in steps_of(recipe)
    )
    return " → ".join(names) or "No preprocessing"


def apply_quietly(recipe: Any, data: Table) -> Table:
    """Run a chain for a caller that reports leaks and doubts in its own way."""
    steps = steps_of(recipe)
    for number, step in enumerate(steps):
        with stage(number / len(steps), (number + 1) / len(steps)):
            if isinstance(step, SelectFeatures):
                data = reduce_table(data, step.select(data).selected, step.selector.title)
            else:
                data = step(data)
    return data
