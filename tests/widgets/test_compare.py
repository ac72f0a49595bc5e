import numpy as np
from Orange.classification import KNNLearner, NaiveBayesLearner
from Orange.data import Table
from Orange.evaluation import CA
from Orange.preprocess import Continuize, PreprocessorList, SelectBestFeatures

from orangecontrib.reduct import FNDFI, RNRS, FisherScore
from orangecontrib.reduct.preprocess import SelectFeatures
from orangecontrib.reduct.widgets.owcompareselectors import OWCompareSelectors
from tools.driver import Driver

from ..samples import as_table, feature_names, noise

IRIS = Table("iris")
RECIPES = [SelectFeatures(selector) for selector in (FisherScore(1), FisherScore(2), FNDFI(2))]


def test_outputs():
    driver = Driver(OWCompareSelectors, n_folds=5)
    widget = driver.send(data=IRIS, preprocessor=RECIPES)
    table, results = driver["results"], driver["evaluation_results"]
    names = ["All features", "Fisher Score (k=1)", "Fisher Score (k=2)", "FNDFI"]
    assert table.get_column("Selector").tolist() == names
    assert table.get_column("Features").tolist() == [4, 1, 2, 2]
    assert results.learner_names[3:6] == [f"{names[1]} + {n}" for n in ("kNN", "Tree", "SVM")]
    np.testing.assert_allclose(CA(results).reshape(4, 3).mean(axis=1), table.get_column("Accuracy"))
    assert feature_names(driver["reduced_data"]) == ["petal length", "petal width"]
    assert driver["preprocessor"] is None
    driver.click(widget.box_plot, 95, 3)
    assert driver["preprocessor"] is RECIPES[2]
    assert all(f"<td>{name}</td>" in driver.report() for name in [*names, "petal length"])
    driver.set(consensus_percent=100)
    assert driver["features"] is None
    driver.send(data=None)
    assert not any(driver.manager.outputs.values())


def test_one_failure_loses_no_other_row():
    driver = Driver(OWCompareSelectors, n_folds=3)
    recipes = [SelectFeatures(RNRS(-1)), SelectBestFeatures(k=2), RECIPES[2]]
    widget = driver.send(
        data=IRIS, preprocessor=recipes, learner=[KNNLearner(), NaiveBayesLearner()]
    )
    assert "RNRS failed: radius must be" in widget.notices.text()
    assert np.isnan(driver["results"].get_column("With knn")).tolist() == [
        False,
        True,
        False,
        False,
    ]


def test_derived_features_join_the_consensus_as_their_source_columns():
    driver, recipe = Driver(OWCompareSelectors), PreprocessorList([Continuize(), RECIPES[0]])
    driver.send(data=Table("titanic")[::10], preprocessor=[recipe])
    assert feature_names(driver["reduced_data"]) == ["sex"]


def test_noise_and_shuffled_classes():
    driver = Driver(OWCompareSelectors, n_folds=3, shuffle=True, n_shuffles=3)
    widget = driver.send(data=as_table(*noise(0)), preprocessor=RECIPES[1:2])
    assert widget.headline.text() == "Every row does no better than chance."
    driver.send(data=IRIS)
    assert driver["results"].get_column("p").tolist() == [0.25, 0.25]
    assert driver["results"].get_column("Shuffled").max() < 0.45


def test_reduced_input_is_called_optimistic():
    widget = Driver(OWCompareSelectors).send(data=RECIPES[1](IRIS), preprocessor=RECIPES[:1])
    assert "optimistic: Fisher Score has already" in widget.notices.text()


def test_alone_it_tries_best_features_and_recommends_the_smallest():
    driver = Driver(OWCompareSelectors)
    widget = driver.send(data=IRIS)
    assert driver["results"].get_column("Selector").tolist() == ["All features", "Best Features"]
    assert widget.headline.text().startswith("Recommended: Best Features")
    assert "The data had 150 rows" in driver.report()


def test_stability_counts_the_features_after_preprocessing():
    driver, recipe = (
        Driver(OWCompareSelectors),
        PreprocessorList([Continuize(), SelectFeatures(FisherScore(3))]),
    )
    driver.send(data=Table("titanic")[::3], preprocessor=[recipe])
    assert 0.3 < driver["results"].get_column("Stability")[1] <= 1
