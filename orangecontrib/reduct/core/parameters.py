"""The values that parameters may take, and the sizes of table that selectors accept."""

from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

AUTO = "auto"
MOST_ROWS = 20_000_000
MOST_FEATURES = 5_000_000
MOST_CELLS = 250_000_000


class Allowed(NamedTuple):
    """Numbers from low to high, if those are given, and these words."""

    low: float | None = None
    high: float = np.inf
    words: tuple[Any, ...] = ()
    whole: bool = False

    def check(self, name: str, value: Any) -> None:
        if isinstance(value, bool | np.bool_):
            value = bool(value)
        if any(value is word or (isinstance(value, str) and value == word) for word in self.words):
            return
        options = [repr(word) for word in self.words]
        if self.low is not None:
            is_number = (
                isinstance(value, Integral if self.whole else Real) and type(value) is not bool
            )
            if is_number and self.low <= value <= self.high and value < np.inf:
                return
            limit = "up" if self.high == np.inf else f"to {self.high:g}"
            options.insert(0, f"a {'whole ' * self.whole}number from {self.low:g} {limit}")
        raise ValueError(f"{name} must be {' or '.join(options)}, not {value!r}.")


SIZE = Allowed(1, words=(AUTO,), whole=True)
CENTRES = Allowed(1, words=(AUTO, None), whole=True)


class Limits(NamedTuple):
    features: int = MOST_FEATURES
    cells: int = MOST_CELLS
    skips_zeros: bool = False  # only the stored cells of a sparse table count

    def check(self, method: str, X: Any) -> None:
        n_rows, n_features = X.shape
        n_cells = X.nnz if self.skips_zeros and sparse.issparse(X) else n_rows * n_features
        fewer_rows = "take a sample of the rows (in Orange, with Data Sampler)"
        fewer_features = (
            "split the features into groups" if self.skips_zeros else "run Fisher Score first"
        )
        for count, most, unit, cure in (
            (n_rows, MOST_ROWS, "rows", fewer_rows),
            (n_features, self.features, "features", fewer_features),
            (n_cells, self.cells, "values", f"{fewer_features}, or {fewer_rows}"),
        ):
            if count > most:
                raise ValueError(
                    f"The data is too large for {method}: it has {count:,} {unit}, and the limit "
                    f"is {most:,}. To go on, {cure}."
                )
