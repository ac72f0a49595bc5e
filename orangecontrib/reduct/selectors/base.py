"""What every selector has in common."""

import warnings
from copy import copy
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from ..core.dataset import Dataset, column_name
from ..core.errors import DataWarning, NothingToSelect
from ..core.parameters import AUTO, SIZE, Allowed, Limits, size_grid
from ..core.preparation import Candidates, Prepared, Rules, prepare
from ..core.progress import stage, threads
from ..core.reading import (
    ArrayLike,
    ColumnChoice,
    Groups,
    column_indices,
    declared_categorical,
    is_number,
    read_arrays,
)
from ..core.versions import SelectorTags, track_columns
from ..core.wording import listed
from ..validation.tuning import Grid, Subsets, Tuning, tune
from .selection import Selection

_MOST_CELLS_TRIED = 9
_MOST_PICKS_UNTIED = 30  # among more, some tie cannot be avoided
_SHARED = {
    "clip_outliers": Allowed(words=(True, False)),
    "codes_as_missing": Allowed(words=(True, False)),
    "n_jobs": Allowed(-4096, 4096, words=(None,), whole=True),
}


@dataclass(repr=False, eq=False, kw_only=True)
class Selector(SelectorTags, SelectorMixin, BaseEstimator):
    """A scikit-learn selector that can explain itself.

    A method is a dataclass of its parameters. It declares the values that are `allowed`, and
    implements `_select` and, if any parameter has a grid for "auto", `_search_grid`.

    Parameters
    ----------
    categorical_features : mask, indices or names, default=None
        Columns of categories, besides those that a DataFrame's dtypes mark.
    always_keep : mask, indices or names, default=None
        Columns that come first whatever their merit; the search goes on from them.
    never_use : mask, indices or names, default=None
        Columns that are no candidates.
    target_type : "auto", "classes" or "numeric", default="auto"
        "auto" takes fractions, and many whole numbers that seldom recur, as numeric.
    codes_as_missing : bool, default=True
        Score codes for "unknown", such as 99 among answers from 1 to 5, as missing values.
    clip_outliers : bool, default=True
        Keep a few far outliers from flattening a column's scale.
    n_jobs : int, default=-1
        The number of threads; -1 is every core. It never changes the result.

    Attributes
    ----------
    selected_ : ndarray
        Column indices, in the order picked.
    scores_ : ndarray
        One per column: a pick's score, or the one that the column had when last considered.
    reasons_ : list of str
        Why each column was kept or dropped.
    tuning_ : Tuning or None
        The search behind the parameters set to "auto".
    selection_ : Selection
        The whole record, with `summary()`, `remarks()` and `parts`.
    """

    title: ClassVar[str]
    full_name: ClassVar[str] = ""  # what an abbreviated title stands for
    citation: ClassVar[str] = ""
    bins_numbers: ClassVar[bool] = True  # whether it sees a numeric target as classes
    tests_against_chance: ClassVar[bool] = False
    limits: ClassVar[Limits] = Limits()
    allowed: ClassVar[dict[str, Allowed]] = {}

    categorical_features: ColumnChoice = None
    always_keep: ColumnChoice = None
    never_use: ColumnChoice = None
    target_type: str = "auto"
    clip_outliers: bool = True
    codes_as_missing: bool = True
    n_jobs: int | None = -1

    def _select(self, table: Prepared, reach: int) -> Selection:
        """The method itself. No parameter with a grid is "auto" any more."""
        raise NotImplementedError

    def _search_grid(self, table: Candidates, grid: Grid) -> Subsets:
        """The picks for every cell of the grid, whose axes are in the order of `allowed`."""
        raise NotImplementedError

    def select(self, dataset: Dataset, reach: int = 0) -> Selection:
        """Run the method and leave the selector as it is, so that runs may overlap.

        A method that is given its size goes on to order `reach` features, if that is more.
        """
        for name, allowed in (_SHARED | self.allowed).items():
            allowed.check(name, getattr(self, name))
        if self.n_jobs == 0:
            raise ValueError("n_jobs must not be 0. Use 1 for one thread, or -1 for every core.")
        self.limits.check(self.title, dataset.X)
        with threads(self.n_jobs):
            with stage(0, 0.05):
                table = prepare(dataset, self.rules(dataset))
            with stage(0.05, 1):
                if (grid := self._grid(table)) is None:
                    selection = self._select(table, reach)
                else:
                    selection = self._tune_and_select(table, grid, reach)
        if dataset.numeric_target and self.bins_numbers:
            return replace(selection, n_bins=len(table.columns.class_weights))
        return selection

    def with_categories(self, dataset: Dataset) -> Dataset:
        """The dataset with `categorical_features` added to the categories that it knows of."""
        declared = declared_categorical(
            self.categorical_features, dataset.X.shape[1], dataset.names
        )
        return replace(dataset, categorical=dataset.categorical | declared)

    def rules(self, dataset: Dataset) -> Rules:
        """What the parameters ask of preparation, for this dataset's columns."""
        n_columns, names = dataset.X.shape[1], dataset.names
        always = column_indices("always_keep", self.always_keep, n_columns, names)
        never = column_indices("never_use", self.never_use, n_columns, names)
        if both := [column_name(names, column) for column in always if column in never]:
            raise ValueError(
                f"always_keep and never_use both hold {listed(both, len(both))}. Choose one."
            )
        counts_cases = self.tests_against_chance or AUTO in self._tunable().values()
        return Rules(self.clip_outliers, self.codes_as_missing, always, never, counts_cases)

    def _tunable(self) -> dict[str, object]:
        return {name: getattr(self, name) for name, rule in self.allowed.items() if rule.grid}

    def _grid(self, table: Prepared) -> Grid | None:
        """The values to try for each tunable parameter, if any is "auto"."""
        tunable = self._tunable()
        if AUTO not in tunable.values():
            return None
        grid = {
            name: self.allowed[name].grid if value == AUTO else (value,)
            for name, value in tunable.items()
        }
        if SIZE in grid:
            least = len(table.forced)
            largest = min(max(grid[SIZE][-1], least), len(table.usable))
            sizes = size_grid(largest) if tunable[SIZE] == AUTO else (largest,)
            grid[SIZE] = tuple(dict.fromkeys(max(size, least) for size in sizes))
        return grid

    def _tune_and_select(self, table: Prepared, grid: Grid, reach: int) -> Selection:
        """With the first preferred cell whose picks do not rest on the order of the columns."""
        with stage(0, 0.7):
            tuning = tune(table, grid, self._search_grid)
        tried: list[Selection] = []
        for cell in tuning.preferred_cells()[:_MOST_CELLS_TRIED]:
            try:
                with stage(0.7, 1):
                    selection = (
                        copy(self).set_params(**tuning.parameters_at(cell))._select(table, reach)
                    )
            except NothingToSelect:
                if not tried:
                    raise
                continue
            selection = replace(selection, tuning=replace(tuning, cell=cell))
            if selection.size > _MOST_PICKS_UNTIED or not selection.rests_on_ties:
                return selection
            if tried and np.array_equal(selection.scores, tried[-1].scores):
                break  # the parameters change nothing here
            tried.append(selection)
        return tried[0]

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike = None,
        groups: Groups = None,
        sample_weight: ArrayLike = None,
    ) -> "Selector":
        """Select from the columns of X by the target y.

        `groups` says which rows belong together, as a value for each row or the name of a column.
        With None they are looked for, and with False they are not.
        """
        if len(getattr(X, "shape", ())) == 2:  # before anything is converted or copied
            self.limits.check(self.title, X)
        dataset, doubts = read_arrays(
            X, y, self.categorical_features, self.target_type, groups, sample_weight
        )
        _warn(doubts)  # first, as they may explain an error
        selection = self.select(dataset)
        _warn(selection.doubts())
        track_columns(self, X, reset=True)
        self.n_features_in_ = dataset.X.shape[1]
        self.selection_, self.selected_ = selection, selection.selected
        return self

    def transform(self, X: ArrayLike) -> ArrayLike:
        """The selected columns. A DataFrame that holds more than numbers stays one."""
        if not isinstance(X, pd.DataFrame) or all(is_number(dtype) for dtype in set(X.dtypes)):
            return super().transform(X)
        kept = self.get_support()
        track_columns(self, X, reset=False)
        return X.iloc[:, kept]

    @property
    def scores_(self) -> np.ndarray:
        return self.selection_.scores

    @property
    def reasons_(self) -> list[str]:
        return self.selection_.reasons

    @property
    def tuning_(self) -> Tuning | None:
        return self.selection_.tuning

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        mask = np.zeros(self.n_features_in_, bool)
        mask[self.selected_] = True
        return mask

    def _require(self, scores: np.ndarray | int, advice: str = "") -> None:
        """Refuse to select by the order of the columns alone."""
        if not np.any(scores > 1e-9):
            raise NothingToSelect(
                f"{self.title} found nothing worth selecting: no feature predicts the target. "
                f"{advice or 'Check that the target is the right column.'}"
            )


def _warn(doubts: list[str]) -> None:
    for doubt in doubts:
        warnings.warn(doubt, DataWarning, stacklevel=3)
