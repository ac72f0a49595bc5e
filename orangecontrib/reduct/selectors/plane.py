"""Neighborhoods in the plane of two numeric features, by the selectors' own measures."""

from typing import NamedTuple

import numpy as np

from ..core.dataset import Dataset
from ..core.notes import HIGH, LOW
from ..core.preparation import Rules, prepare
from ..core.progress import threads
from ..core.target import labelled_rows
from ..core.ties import TOLERANCE
from ..measures.centres import draw_centres
from ..measures.fuzzy import Granules
from ..measures.neighborhood import Neighborhoods
from ..measures.ranks import SortedColumns

MOST_ROWS = 50_000
WIDTH = 0.25  # FNDFI's default


class Regions(NamedTuple):
    boundary: np.ndarray  # a mask over the plane's points
    entropy: float  # of the class, given the neighborhood
    reach: float  # the radius of a disc, or half the side of a square
    fuzzy: bool
    dependency: float  # the share of the rows' weight outside the boundary


class Plane:
    """The rows that have a class, as points scaled to the unit square."""

    def __init__(self, dataset: Dataset) -> None:
        if len(dataset.y) > MOST_ROWS:
            raise ValueError(
                f"The data has {len(dataset.y):,} rows, and at most {MOST_ROWS:,} can be explored. "
                "Take a sample with Data Sampler."
            )
        table = prepare(dataset, Rules(always_keep=(0, 1)))  # even an identifier is drawn
        self.columns, self.preparation = table.columns, table.record
        self.rows = labelled_rows(dataset)[0]  # each point's row in the dataset
        is_binned = dataset.numeric_target
        self.classes = self.columns.labels if is_binned else dataset.y[self.rows].astype(int)
        self.points = self.columns.block(slice(0, 2))
        if not np.ptp(self.points, axis=1).any():
            raise ValueError("Neither of the two features varies. Choose others.")
        self.ranges = self.preparation.notes[:, [LOW, HIGH]]
        self._centres, self._sorted = draw_centres(self.columns, None), SortedColumns(self.columns)

    def crisp(self, radius: float) -> Regions:
        """As RNRS sees it."""
        neighborhoods = Neighborhoods(self._sorted, self._centres, radius)
        neighborhoods.choose(0)
        with threads(-1):
            entropy, mixed = neighborhoods.complete(1)
        return self._regions(mixed, entropy, radius, fuzzy=False)

    def fuzzy(self, delta: float) -> Regions:
        """As FNDFI sees it."""
        granules = Granules(self._sorted.lists, self._centres, delta, WIDTH)
        with threads(-1):
            alone, with_class = granules.paired(np.array([0]), 1)[:, 0]
            mixed = granules.mixed(0, 1)
        reach = float(granules.curve.reach) ** 0.5
        return self._regions(mixed, with_class - alone, reach, fuzzy=True)

    def _regions(self, mixed: np.ndarray, entropy: float, reach: float, fuzzy: bool) -> Regions:
        boundary = np.zeros(len(self.rows), bool)
        boundary[mixed] = True
        dependency = float(np.average(~boundary, weights=self.columns.weights))
        return Regions(boundary, max(0.0, float(entropy)), float(reach), fuzzy, dependency)

    def neighbors(self, point: int, regions: Regions) -> np.ndarray:
        gaps = np.abs(self.points - self.points[:, point, None])
        distances = gaps.max(axis=0) if regions.fuzzy else np.hypot(*gaps)
        return np.flatnonzero(distances <= regions.reach + TOLERANCE)
