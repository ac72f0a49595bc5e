"""The mark on a reduced table, and telling whether two tables hold the same rows."""

import warnings

import numpy as np
import pytest
from Orange.classification import NaiveBayesLearner
from Orange.data import Table
from Orange.ensembles.stack import StackedFitter
from Orange.evaluation import CA, CrossValidation
from Orange.preprocess import (
    Discretize,
    EntropyMDL,
    EqualFreq,
    EqualWidth,
    Normalize,
    PreprocessorList,
    RemoveNaNRows,
    SelectBestFeatures,
)

from orangecontrib.reduct import FNDFI, DataWarning, FisherScore
from orangecontrib.reduct.preprocess import SelectFeatures, SelectingLearner
from orangecontrib.reduct.preprocess.overlap import Overlap, overlap
from orangecontrib.reduct.preprocess.preprocessor import run_chain
from orangecontrib.reduct.preprocess.provenance import informed, leak_doubts, reduced_by
from orangecontrib.reduct.preprocess.supervised import is_cut_by_entropy

from ..samples import as_table, noise

HEART, TITANIC, IRIS = Table("heart_disease"), Table("titanic"), Table("iris")
FISHER, SECOND = SelectFeatures(FisherScore(8)), SelectFeatures(FNDFI(3))
LEAK = "Fisher Score has already chosen these features from 303 rows"


def reloaded(table, folder):
    path = str(folder / "saved.tab")
    table.save(path)
    return Table(path)


def with_new_ids(table):
    return Table.from_numpy(table.domain, table.X, table.Y, table.metas)


def test_a_chain_credits_every_step_also_in_a_file(tmp_path):
    steps = PreprocessorList([SelectBestFeatures(k=10), FISHER, SECOND])
    saved = reloaded(run_chain(steps, HEART)[-1].result, tmp_path)
    assert reduced_by(saved) == "Select Relevant Features → Fisher Score → FNDFI"
    assert len(str(saved.attributes)) < len(str(HEART.attributes)) + 1000
    assert not leak_doubts(saved)
    assert leak_doubts(saved[:200])


@pytest.mark.parametrize("selector", [FisherScore(13), FisherScore(13, never_use=["age"])])
def test_dropping_nothing_by_the_target_leaves_no_mark(selector):
    assert reduced_by(SelectFeatures(selector)(HEART)) is None


def test_folds_of_a_reduced_table_are_announced():
    reduced, validation = FISHER(HEART), CrossValidation(k=2)
    with pytest.warns(DataWarning, match=LEAK):
        validation(reduced, [NaiveBayesLearner()], SECOND)
    with pytest.warns(DataWarning, match=LEAK):
        validation(Normalize()(reduced), [SelectingLearner(SECOND, NaiveBayesLearner())])


def test_rows_that_repeat_and_a_bootstrap_of_full_size_are_known():
    assert leak_doubts(SelectFeatures(FisherScore(2))(TITANIC)[::2])
    assert leak_doubts(FISHER(HEART)[np.arange(303) // 2])


def test_cleaning_and_other_rows_raise_no_doubt():
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Fisher Score has already")
        assert len(PreprocessorList([FISHER, RemoveNaNRows(), SECOND])(HEART)) < len(HEART)
        SECOND(Normalize()(FISHER(HEART)))
        SECOND(HEART[150:].transform(FISHER(HEART[:150]).domain))


@pytest.mark.filterwarnings("ignore:Fisher Score has already")
def test_stacking_and_a_sample_of_a_reduced_table_work():
    stack = StackedFitter([SelectingLearner(SECOND, NaiveBayesLearner())], k=2)
    assert CA(CrossValidation(k=2)(HEART, [stack], FISHER, suppresses_exceptions=False))[0] > 0.7
    assert SECOND(FISHER(HEART)[:100]).X.shape == (100, 3)


def test_the_mark_of_the_first_release():
    old = HEART.copy()
    old.attributes = {"Features selected by": "RNRS", "Rows used to select features": "303"}
    assert not leak_doubts(old)
    assert leak_doubts(old[:200])
    assert reduced_by(FISHER(old)) == "RNRS → Fisher Score"


def test_a_mark_knows_its_rows_in_an_unmarked_file():
    marked = FISHER(HEART[:200])
    assert informed(marked[:100], with_new_ids(HEART[100:200]))
    assert not informed(marked[:100], with_new_ids(HEART[200:]))


@pytest.mark.parametrize("decimals", [2, 7, 15])
def test_saving_rounds_the_values_but_keeps_the_rows_known(tmp_path, decimals):
    X, y = noise(0, 80, 10)
    table = as_table(X.round(decimals), y)
    assert overlap(table, reloaded(table[::-1], tmp_path)) is Overlap.SAME
    assert overlap(table, reloaded(table[60:], tmp_path)) is Overlap.SOME
    assert overlap(table[:60], reloaded(table[60:], tmp_path)) is Overlap.NONE


@pytest.mark.parametrize("table", [TITANIC, IRIS, Table("zoo"), HEART], ids=lambda t: t.name)
def test_rows_that_are_equal_by_chance_are_not_the_same_rows(table):
    for seed in range(20):
        rows = np.random.default_rng(seed).permutation(len(table))
        train, test = table[rows[len(rows) // 3 :]], table[rows[: len(rows) // 3]]
        assert overlap(train, with_new_ids(test)) is Overlap.NONE
    assert overlap(table, test) is Overlap.SOME
    assert overlap(table, with_new_ids(table)) is Overlap.SAME


def test_sparse_rows_and_ids_from_another_session():
    X, y = noise(0, 100, 400)
    table = as_table(np.where(X > 1.5, X, 0), y)
    assert overlap(table.to_sparse(), with_new_ids(table[:30])) is Overlap.SOME
    first, second = table[:50], table[51:]
    second = Table.from_numpy(second.domain, second.X, second.Y, ids=first.ids[:49])
    assert overlap(first, second) is Overlap.NONE


@pytest.mark.parametrize(
    "table", [IRIS, HEART, as_table(*noise(0))], ids=["iris", "heart", "noise"]
)
def test_only_bins_by_entropy_count_as_fitted_to_the_target(table):
    assert is_cut_by_entropy(Discretize(EntropyMDL())(table))
    for method in (EqualFreq(2), EqualFreq(4), EqualWidth(3), EqualWidth(4)):
        assert not is_cut_by_entropy(Discretize(method)(table))
