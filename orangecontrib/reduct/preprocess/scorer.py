"""A selector as a scorer for Orange's Rank."""

import warnings
from collections.abc import Callable

import numpy as np
from Orange.data import Table, Variable
from Orange.preprocess.score import Scorer

from ..core.errors import DataWarning
from ..evaluation.bench import Recipe
from .preprocessor import recipe_name, run_chain
from .tables import in_memory, source_columns


class SelectorScorer(Scorer):
    """Scores whose descending order is the selector's own.

    Of k picks the first scores k and the last 1. The other features score below 1, in the order of
    their own scores, and those set aside or removed earlier in the chain score 0.
    """

    feature_type = Variable
    class_type = Variable
    supports_sparse_data = True

    def __init__(
        self, preprocessor: Recipe, on_scored: Callable[[str], None] | None = None
    ) -> None:
        """`preprocessor` is a SelectFeatures, or a chain that ends in one.

        `on_scored` is told why Rank's data could not be scored, or "" if it could.
        """
        self.on_scored = on_scored
        self.preprocessor, self.name = preprocessor, recipe_name(preprocessor)

    def __call__(self, data: Table, feature: Variable | str | int | None = None) -> np.ndarray:
        scores = self._scores(data)
        return scores if feature is None else scores[data.domain.index(feature)]

    def score_data(self, data: Table, feature: None = None) -> np.ndarray:
        """For Rank, which would hide an error and send −1.8e308. Here every score is then 0."""
        try:
            scores, problem = self._scores(data), ""
        except ValueError as error:
            scores, problem = np.zeros(len(data.domain.attributes)), str(error)
            warnings.warn(
                f"{self.name} scored every feature 0. {problem}", DataWarning, stacklevel=2
            )
        if self.on_scored is not None:
            self.on_scored(problem)
        return scores[None]

    def _scores(self, data: Table) -> np.ndarray:
        data = in_memory(data)
        _, table, selection, _ = run_chain(self.preprocessor, data)[-1]
        assert selection is not None
        ranking = selection.ranking()[: len(selection.preparation.usable)]
        n_rest = len(ranking) - selection.size
        points = [*range(selection.size, 0, -1), *(np.arange(n_rest, 0, -1) / (n_rest + 1))]
        # Worst first, so that a column that the chain split up gets its best part's score.
        by_name = {
            source.name: score
            for column, score in zip(ranking[::-1], points[::-1], strict=True)
            for source in source_columns(table.domain.attributes[column], data.domain)
        }
        return np.array([by_name.get(v.name, 0.0) for v in data.domain.attributes])
