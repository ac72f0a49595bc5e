"""What the Best Features widget adds to the other selectors'."""

import numpy as np
import pytest
from Orange.classification import LogisticRegressionLearner
from Orange.data import Table
from Orange.modelling import TreeLearner

from orangecontrib.reduct import BestFeatures
from orangecontrib.reduct.preprocess import SelectFeatures
from orangecontrib.reduct.preprocess.refining import OrangePredictor
from orangecontrib.reduct.widgets.owbestfeatures import OWBestFeatures
from tools.driver import Driver

from ..samples import as_table, feature_names, noise


@pytest.fixture
def driver():
    return Driver(OWBestFeatures, show_curve=False)


def test_one_click_swaps_a_stand_in(driver):
    X, y = noise(0, 200, 4)
    X[:, :2] += np.outer(y, [2, 1.5])
    X[:, 2] = X[:, 0] + 0.1 * X[:, 2]
    widget = driver.send(data=as_table(X, y, ["a & b", "c", "d & e", "f"]))
    pick, second = feature_names(driver["reduced_data"])
    (stand_in,) = {"a & b", "d & e"} - {pick}
    button = widget.stand_ins.buttons[0]
    assert button.text() == stand_in.replace("&", "&&")
    button.click()
    driver.wait()
    assert feature_names(driver["reduced_data"]) == [stand_in, second]
    assert (widget.always_keep, widget.never_use) == ([stand_in], [pick])
    widget.explanation.highlight(1)
    assert widget.stand_ins.label.text() == "c has no stand-in."
    assert not button.isVisible()
    driver.send(data=None)
    assert not widget.stand_ins.isVisible()


def test_noise(driver):
    widget = driver.send(data=as_table(*noise(1, 60, 20)))
    assert "nothing predicts the target" in widget.headline.text()
    assert len(driver["features"]) == 1


def test_a_click_on_a_bar_shows_that_pick(driver):
    widget = driver.send(data=Table("housing")[::3])
    driver.click(widget.explanation.picture, 10, 2)
    third = driver["features"][2].name
    assert widget.explanation.table.reason.text().startswith(third)
    assert widget.explanation.picture.panels[1].getAxis("left").labelText == third


def test_refining_needs_a_learner_and_the_check_box(driver):
    X, _ = noise(0, 200, 3)
    table = as_table(X, 2 * X[:, 0] ** 2 + X[:, 1] > 1.2)  # no line can use x0
    widget = driver.send(data=table)
    assert not widget.controls.refine.isVisible()
    driver.send(learner=LogisticRegressionLearner())
    assert feature_names(driver["reduced_data"]) == ["x0", "x1"]
    driver.set(refine=True)
    assert feature_names(driver["reduced_data"])[0] == "x1"
    assert feature_names(driver["preprocessor"](table))[0] == "x1"
    driver.send(learner=None)
    assert feature_names(driver["reduced_data"]) == ["x0", "x1"]


def test_an_orange_learner_is_told_which_features_are_categories():
    X, _ = noise(0, 90, 2)
    X[:, 1], X[0, 1] = np.arange(90) % 3, np.nan
    seen = set()

    class Spy(TreeLearner):
        def __call__(self, data):
            seen.update((v.name, v.is_discrete) for v in data.domain.attributes)
            return super().__call__(data)

    selector = BestFeatures(learner=OrangePredictor(Spy()))
    reduced = SelectFeatures(selector)(as_table(X, X[:, 1] == 1, categorical=[1]))
    assert feature_names(reduced) == ["x1"]
    assert seen == {("x0", False), ("x1", True)}
