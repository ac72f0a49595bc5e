import numpy as np
import pandas as pd
import pytest
from Orange.data import Table
from sklearn.datasets import load_breast_cancer, load_diabetes, load_wine

from orangecontrib.reduct import FNDFI, RNRS, BestFeatures, DataWarning, FisherScore
from orangecontrib.reduct.core.reading import read_arrays
from orangecontrib.reduct.evaluation import accuracy_curve
from orangecontrib.reduct.evaluation.giveaways import find_giveaway

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.normal(size=(500, 6)), columns=list("abcdef"))
CLASSES = RANDOM.integers(3, size=500)


def named(X, y, selector=None):
    picks = (selector or FNDFI()).fit(X, y).selected_
    found = find_giveaway(read_arrays(X, y)[0].take_columns(picks))
    return found and sorted(found.names)


@pytest.mark.parametrize(
    ("column", "y"),
    [
        (np.array([7, 1, 4])[CLASSES], CLASSES),
        (pd.Categorical(np.array(["x", "y", "z"])[CLASSES]), CLASSES),
        (np.where(CLASSES == 0, RANDOM.random(500), np.nan), CLASSES),
        (np.where(CLASSES == 0, 1 + RANDOM.random(500), 0), CLASSES == 0),
        (np.where((CLASSES == 0) & (X.a > -0.8), 1 + RANDOM.random(500), 0), CLASSES == 0),
        ((CLASSES == 0) ^ (np.arange(500) % 30 == 0), CLASSES == 0),
        (1.2 * (X.a + X.b + X.c + X.d), X.a + X.b + X.c + X.d),
    ],
    ids=[
        "recoded",
        "renamed",
        "filled for one class",
        "zero for the others",
        "a refund for most",
        "a copy with slips",
        "in other units",
    ],
)
def test_one_column(column, y):
    assert named(X.assign(leak=column), y) == ["leak"]


@pytest.mark.parametrize(
    ("y", "names"),
    [
        ((X.b > 0) & (X.e > -0.5), ["b", "e"]),
        (X.b + X.c - X.e > 0, ["b", "c", "e"]),
        ((5 + X.b) * (5 + X.e), ["b", "e"]),
        ((X.b > 0) ^ (X.e > 0), ["b", "e"]),
    ],
    ids=["a rule", "a sum", "a product", "one or the other"],
)
def test_columns_that_define_the_target(y, names):
    assert named(X, y, BestFeatures(6)) == names


@pytest.mark.parametrize("selector", [FisherScore(), FNDFI(), RNRS(), BestFeatures()], ids=repr)
def test_good_predictors_draw_no_remark(selector):
    tables = [(table.X, table.Y) for table in map(Table, ("iris", "heart_disease", "titanic"))]
    tables += [load(return_X_y=True) for load in (load_wine, load_breast_cancer, load_diabetes)]
    assert [named(X, y, selector) for X, y in tables] == [None] * 6


def test_a_script_is_warned():
    with pytest.warns(DataWarning, match="leak gives the target away.*never_use"):
        accuracy_curve(FisherScore(2), X.assign(leak=CLASSES), CLASSES)
