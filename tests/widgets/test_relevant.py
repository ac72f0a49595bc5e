"""What the Relevant Features widget adds to the other selectors'."""

import numpy as np
import pytest
from Orange.data import ContinuousVariable, Domain, Table

from orangecontrib.reduct import FisherScore
from orangecontrib.reduct.preprocess import SelectFeatures
from orangecontrib.reduct.widgets.owrelevantfeatures import OWRelevantFeatures
from tools.driver import Driver

from ..samples import as_table, feature_names, noise


@pytest.fixture
def driver():
    yield Driver(OWRelevantFeatures, show_curve=False, false_discovery_rate=0.01)
    Driver.close_all()


def two_pairs():
    """x0 with x1 is the stronger, and x2 with x3 the weaker; x4 matters alone."""
    X = np.random.default_rng(0).normal(size=(600, 8))
    return X, 1.5 * X[:, 0] * X[:, 1] + X[:, 2] * X[:, 3] + X[:, 4]


def pair_sent(driver):
    return [variable.name for variable in driver["selected_pair"]]


def test_pairs_are_sent_and_can_be_clicked(driver):
    X, target = two_pairs()
    widget = driver.send(data=as_table(X, target > 0))
    assert driver["pairs"].metas.tolist() == [["x0", "x1"], ["x2", "x3"]]
    assert pair_sent(driver) == ["x0", "x1"]
    driver.click(widget.explanation.picture, 1, 2.5, panel=1)
    assert pair_sent(driver) == ["x2", "x3"]
    assert "together with x3" in widget.explanation.table.reason.text()
    widget.explanation.highlight(4)
    assert pair_sent(driver) == ["x2", "x3"]
    driver.send(data=None)
    assert driver["pairs"] is driver["selected_pair"] is None


def test_a_numeric_target(driver):
    X, target = two_pairs()
    domain = Domain([ContinuousVariable(f"x{c}") for c in range(8)], ContinuousVariable("size"))
    widget = driver.send(data=Table.from_numpy(domain, X, target))
    assert sorted(feature_names(driver["reduced_data"])) == ["x0", "x1", "x2", "x3", "x4"]
    widget.explanation.highlight(0)
    assert "middle" in widget.explanation.picture.panels[2].titleLabel.text


def test_finding_nothing_is_no_error(driver):
    widget = driver.send(data=as_table(*noise(0)))
    assert not widget.Error.active
    assert "none beats chance" in widget.headline.text()
    assert "none beats chance" in driver.report()
    assert len(driver["pairs"]) == 0
    assert driver["selected_pair"] is None


def test_no_rate_is_promised_after_another_selector(driver):
    widget = driver.send(data=as_table(*noise(0)), preprocessor=SelectFeatures(FisherScore(5)))
    assert widget.Warning.chosen_before.is_shown()
    assert not driver.send(preprocessor=None).Warning.chosen_before.is_shown()
    driver.send(preprocessor=SelectFeatures(FisherScore(5)))
    assert "rate" not in driver.set(false_discovery_rate=0.2).headline.text()
