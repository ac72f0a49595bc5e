"""Every selector, through every interface, on every awkward table."""

import re
from functools import cache

import numpy as np
import pytest
from Orange.classification import NaiveBayesLearner
from Orange.regression import KNNRegressionLearner
from scipy import sparse

from orangecontrib.reduct import NothingToSelect, RelevantFeatures
from orangecontrib.reduct.preprocess import SelectFeatures, SelectingLearner
from tools.driver import Driver, driver_for

from .awkward import CASES
from .samples import MAIN, each_selector, feature_names

pytestmark = [
    pytest.mark.parametrize("case", CASES.values(), ids=CASES),
    pytest.mark.filterwarnings("error::RuntimeWarning:orangecontrib"),
]
NO_EVIDENCE = ("fewer rows than folds", "nothing worth selecting")


def dense(X):
    return X.toarray() if sparse.issparse(X) else np.array(X)


def hold_to_contract(selector_type, case, select):
    """`select` takes a table, and returns the names picked or raises a ValueError."""
    table = case.table
    before = dense(table.X), dense(table.Y)
    if selector_type is RelevantFeatures and any(case is CASES[name] for name in NO_EVIDENCE):
        try:
            assert select(table) == []
        except NothingToSelect as error:  # no learner could use an empty table
            assert "kept no feature" in str(error)
    elif case.error:
        with pytest.raises(ValueError, match=case.error):
            select(table)
    else:
        picks = select(table)
        assert picks[0] == "strong"
        assert case.never not in picks
        assert len(set(picks)) == len(picks)
    np.testing.assert_array_equal(dense(table.X), before[0])
    np.testing.assert_array_equal(dense(table.Y), before[1])


def picks_of(reduced, table):
    """Checks that all but the choice of columns is as it was."""
    columns = [table.domain.index(variable) for variable in reduced.domain.attributes]
    np.testing.assert_array_equal(dense(reduced.X), dense(table.X)[:, columns])
    for part in ("Y", "W", "ids"):
        np.testing.assert_array_equal(getattr(reduced, part), getattr(table, part))
    assert reduced.is_sparse() == table.is_sparse()
    return feature_names(reduced)


@each_selector
def test_estimator(selector_type, case):
    def select(table):
        categorical = [variable.is_discrete for variable in table.domain.attributes]
        selector = selector_type(categorical_features=categorical)
        selector.fit(table.X, table.Y if table.domain.class_vars else None)
        assert np.isfinite(selector.scores_).all()
        return [feature_names(table)[column] for column in selector.selected_]

    hold_to_contract(selector_type, case, select)


@each_selector
def test_preprocessor(selector_type, case):
    hold_to_contract(
        selector_type, case, lambda table: picks_of(SelectFeatures(selector_type())(table), table)
    )


@each_selector
@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # from Orange's own discretization
def test_learner(selector_type, case):
    def select(table):
        learner = (
            KNNRegressionLearner() if table.domain.has_continuous_class else NaiveBayesLearner()
        )
        model = SelectingLearner(SelectFeatures(selector_type()), learner)(table)
        assert len(model(table)) == len(table)
        return [variable.name for variable in model.required]

    hold_to_contract(selector_type, case, select)


@pytest.fixture(scope="module")
def drivers():
    """One widget for each selector, which also shows that no table leaves a trace."""
    yield cache(lambda selector_type: driver_for(selector_type, show_curve=selector_type in MAIN))
    Driver.close_all()


@each_selector
def test_widget(selector_type, case, drivers):
    driver = drivers(selector_type)

    def select(table):
        widget = driver.send(data=table)
        if widget.Error.active:
            assert [driver[name] for name in ("reduced_data", "scores", "features")] == [None] * 3
            raise ValueError(widget.notices.text())
        assert not widget.Warning.active
        assert case.remark in widget.details.text()
        assert re.match(r"\d of \d features", widget.headline.text())
        if case.remark:
            assert case.remark in driver.report()
        return picks_of(driver["reduced_data"], table)

    hold_to_contract(selector_type, case, select)
