import pickle

import numpy as np
import pytest
from Orange import classification
from Orange.data import Domain, Table
from Orange.data.table import DomainTransformationError
from Orange.evaluation import CA, CrossValidation
from Orange.preprocess import Continuize, Impute, PreprocessorList

from orangecontrib.reduct import FNDFI, DataWarning, FisherScore
from orangecontrib.reduct.preprocess import SelectFeatures, SelectingLearner, SelectorScorer

from ..samples import as_table, each_selector, feature_names, noise, sql_table

HEART = Table("heart_disease")
LEARNERS = [
    classification.KNNLearner(),
    classification.TreeLearner(),
    classification.SVMLearner(),
    classification.NaiveBayesLearner(),
    classification.LogisticRegressionLearner(),
]


def accuracy(table, learner, **options):
    return CA(CrossValidation(k=5)(table, [learner], suppresses_exceptions=False, **options))[0]


def without(table, name):
    kept = [variable for variable in table.domain.attributes if variable.name != name]
    return table.transform(Domain(kept, table.domain.class_var))


def test_all_but_the_features_stays():
    zoo = Table("zoo")
    reduced = SelectFeatures(FNDFI(3))(zoo)
    assert feature_names(reduced) == [
        feature_names(zoo)[column]
        for column in FNDFI(3, categorical_features=np.ones(16, bool)).fit(zoo.X, zoo.Y).selected_
    ]
    assert reduced.domain.metas == zoo.domain.metas
    assert np.array_equal(reduced.metas, zoo.metas)
    assert reduced.name == zoo.name
    assert "Features selected by" not in zoo.attributes


def test_a_chain_gives_the_same_as_two_steps():
    first, second = SelectFeatures(FisherScore(6)), SelectFeatures(FNDFI(3))
    assert PreprocessorList([first, second])(HEART).domain == second(first(HEART)).domain


@pytest.mark.parametrize("learner", LEARNERS, ids=lambda learner: learner.name)
def test_a_learner_keeps_its_own_preprocessing(learner):
    recipe = SelectFeatures(FNDFI(5))
    selecting = SelectingLearner(recipe, learner)
    model = pickle.loads(pickle.dumps(selecting(HEART)))
    assert selecting.name == f"FNDFI + {learner.name}"
    assert np.array_equal(model(HEART), learner(recipe(HEART))(HEART))
    assert np.array_equal(model(HEART.X[:9]), model(HEART[:9]))
    assert model(HEART[0]) == model(HEART[:1])[0]
    assert accuracy(HEART, selecting) == accuracy(HEART, learner, preprocessor=recipe) > 0.7


@pytest.mark.parametrize("first", [None, Continuize()], ids=["alone", "after Continuize"])
def test_a_saved_model_names_the_column_that_new_data_lacks(first):
    recipe = PreprocessorList([*filter(None, [first]), SelectFeatures(FisherScore(2))])
    model = pickle.loads(pickle.dumps(SelectingLearner(recipe, LEARNERS[0])(HEART)))
    assert np.array_equal(model(without(HEART, "age")), model(HEART))
    with pytest.raises(DomainTransformationError, match=r"lacks thal, which the model needs"):
        model(without(HEART, "thal"))


def test_imputing_first_does_not_hide_a_missing_column():
    model = SelectingLearner(SelectFeatures(FisherScore(2)), LEARNERS[0])(Impute()(HEART))
    assert len(model(HEART)) == len(HEART)
    with pytest.raises(DomainTransformationError, match="lacks thal,"):
        model(without(HEART, "thal"))


def test_a_model_notices_categories_spelled_differently():
    model = SelectingLearner(SelectFeatures(FisherScore(2)), LEARNERS[0])(HEART)
    shouting = [
        type(v)(v.name, [value.upper() for value in v.values]) if v.name == "thal" else v
        for v in HEART.domain.attributes
    ]
    with pytest.raises(DomainTransformationError, match=r"thal .*spelled differently"):
        model(Table.from_numpy(Domain(shouting), HEART.X))


def test_selecting_inside_the_folds_scores_chance_on_noise():
    recipe, svm = SelectFeatures(FisherScore(20)), classification.SVMLearner()
    tables = [as_table(*noise(seed)) for seed in range(10)]
    assert np.mean([accuracy(recipe(table), svm) for table in tables]) > 0.75
    honest = [accuracy(table, svm, preprocessor=recipe) for table in tables]
    assert np.mean(honest) == pytest.approx(0.5, abs=0.05)


def test_doubts_reach_a_script():
    X, y = noise(0, 30, 3)
    with pytest.warns(DataWarning, match="“low” and “LOW” are separate classes"):
        SelectFeatures(FisherScore())(as_table(X, y, classes=["low", "LOW"]))


@each_selector
def test_sorting_by_the_scorer_gives_the_order_of_the_picks(selector_type):
    recipe = PreprocessorList([SelectFeatures(FisherScore(11)), SelectFeatures(selector_type())])
    picks = feature_names(recipe(HEART))
    (scores,) = SelectorScorer(recipe).score_data(HEART)
    assert [feature_names(HEART)[c] for c in np.argsort(-scores)[: len(picks)]] == picks
    assert np.sum(scores == 0) == 2


def test_sql_tables():
    iris, recipe = Table("iris"), SelectFeatures(FNDFI(2))
    assert np.array_equal(recipe(sql_table(iris, 150)).X, recipe(iris).X)
    with pytest.raises(ValueError, match="Too many rows to download"):
        recipe(sql_table(iris, 1_000_000))
