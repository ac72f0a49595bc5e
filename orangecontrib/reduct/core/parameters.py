"""The values that parameters may take, and the sizes of table that selectors accept."""

from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

AUTO = "auto"
SIZE = "n_features_to_select"
MOST_ROWS = 20_000_000
MOST_FEATURES = 5_000_000
MOST_CELLS = 250_000_000
_SIZES = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 70, 100, 150, 200)


class Allowed(NamedTuple):
    """Numbers from low to high, if those are given, and these words.

    A parameter with a `grid` may also be "auto", which tries those values.
    """

    low: float | None = None
    high: float = np.inf
    words: tuple[Any, ...] = ()
    whole: bool = False
    grid: tuple[Any, ...] = ()

    def check(self, name: str, value: Any) -> None:
        if isinstance(value, bool | np.bool_):
            value = bool(value)
        words = (*self.words, AUTO) if self.grid else self.words
        if any(value is word or (isinstance(value, str) and value == word) for word in words):
            return
        options = [repr(word) for word in words]
        if self.low is not None:
            is_number = (
                isinstance(value, Integral if self.whole else Real) and type(value) is not bool
            )
            if is_number and self.low <= value <= self.high and value < np.inf:
                return
            limit = "up" if self.high == np.inf else f"to {self.high:g}"
            kind = "whole number" if self.whole else "number"
            options.insert(0, f"a {kind} from {self.low:g} {limit}")
        raise ValueError(f"{name} must be {' or '.join(options)}, not {value!r}.")


def size_grid(most: int) -> tuple[int, ...]:
    """Numbers of features up to `most`, further apart as they grow."""
    return (*(size for size in _SIZES if size < most), most)


def sizes_up_to(most: int) -> Allowed:
    """Any number of features, where "auto" tries up to `most`."""
    return Allowed(1, whole=True, grid=size_grid(most))


RADIUS = Allowed(0, grid=(0.02, 0.04, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35))
CENTRES = Allowed(1, words=(AUTO, None), whole=True)


class Limits(NamedTuple):
    features: int = MOST_FEATURES
    cells: int = MOST_CELLS
    skips_zeros: bool = False  # only the stored cells of a sparse table count
    to_narrow: str = "run Fisher Score first"

    def check(self, method: str, X: Any) -> None:
        n_rows, n_features = X.shape
        n_cells = X.nnz if self.skips_zeros and sparse.issparse(X) else n_rows * n_features
        fewer_rows = "take a sample of the rows (in Orange, with Data Sampler)"
        for count, most, unit, cure in (
            (n_rows, MOST_ROWS, "rows", fewer_rows),
            (n_features, self.features, "features", self.to_narrow),
            (n_cells, self.cells, "values", f"{self.to_narrow}, or {fewer_rows}"),
        ):
            if count > most:
                raise ValueError(
                    f"The data is too large for {method}: it has {count:,} {unit}, and the limit "
                    f"is {most:,}. To go on, {cure}."
                )
