"""A quick version of the simulation in docs/validation.md."""

import pytest

from benchmarks.honesty import DESIGNS, simulate
from orangecontrib.reduct import FisherScore


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_the_estimate_matches_the_truth(design):
    found = simulate(FisherScore(5), design, n_seeds=12)
    # Fitting noise can only add error to a numeric prediction, so R² falls below 0.
    least = -0.15 if design.positive_share is None else -0.05
    assert least < found.above_chance < 0.05
    assert found.false_claims < 0.1
    assert found.estimate == pytest.approx(found.fresh, abs=0.05)
    assert found.coverage > 0.8
