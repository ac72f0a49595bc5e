import numpy as np
import pytest
from scipy import sparse

from orangecontrib.reduct import FisherScore

from .tables import dataset, prepared

N_ROWS = 300
RANDOM = np.random.default_rng(0)
Y = np.arange(N_ROWS) % 2
ANSWERS = RANDOM.integers(1, 6, N_ROWS)
AGES = RANDOM.integers(18, 66, N_ROWS)
NORMAL = RANDOM.normal(size=N_ROWS)


def with_cells(column, values, count=18):
    """The first rows take the values in turn, each in both classes alike."""
    column = column.astype(float)
    column[:count] = np.resize(np.repeat(values, 2), count)
    return column[:, None]


@pytest.mark.parametrize(
    ("column", "codes", "count"),
    [
        (ANSWERS, [98, 99], 18),
        (ANSWERS, [77, 88, 99], 18),
        (ANSWERS, [8, 9], 18),
        (ANSWERS, [-9, -8, 99], 18),
        (ANSWERS + 4, [99], 18),
        (ANSWERS % 2, [9], 18),
        (ANSWERS, [999], 1),
        (AGES, [99], 18),
        (AGES, [-1], 18),
        (AGES, [999], 260),
        (AGES + 1950, [0], 18),
        (AGES * 1500, [-999], 18),
        (NORMAL, [-999, -888], 18),
        (NORMAL, [-999, 999.9], 18),
    ],
)
def test_codes_score_as_empty_cells(column, codes, count):
    record, values = prepared(dataset(with_cells(column, codes, count), Y))
    assert np.array_equal(values, prepared(dataset(with_cells(column, [np.nan], count), Y))[1])
    assert record.codes[0].values.tolist() == codes
    assert all(f"{code:g}" in record.remarks()[0] for code in codes)


@pytest.mark.parametrize(
    ("column", "values", "count"),
    [
        (ANSWERS + 4, [9], 18),  # the top of a scale
        (ANSWERS - 1, [7], 18),  # days in a week
        (ANSWERS - 1, [-1], 18),
        (ANSWERS % 2 * 5, [-5], 100),  # levels in an experiment
        (AGES + 30, [99], 18),
        (AGES * 10 + 5000, [0], 120),  # amounts, of which many are zero
        (AGES * 10, [0], 18),
        (ANSWERS, [9], 2),
        (AGES, [99], 1),
        (ANSWERS, [250], 18),
    ],
)
def test_real_values_stay(column, values, count):
    assert prepared(dataset(with_cells(column, values, count), Y))[0].codes == {}


@pytest.mark.parametrize("value", [0, 999])
def test_a_value_that_marks_a_rare_class_is_its_signal(value):
    y = np.arange(N_ROWS) < 4
    fisher = FisherScore(1).fit(np.c_[NORMAL + y, with_cells(AGES + 200, [value], 4)], y)
    assert fisher.selected_.tolist() == [1]
    assert any("face value" in remark for remark in fisher.selection_.remarks())


def test_face_value_on_request():
    record, values = prepared(dataset(with_cells(ANSWERS, [99]), Y), codes_as_missing=False)
    assert (record.codes, values[0, 0], values[18:].max()) == ({}, 1, 4 / 98)


def test_new_rows_may_hold_another_code():
    record = prepared(dataset(sparse.csr_array(with_cells(ANSWERS, [99])), Y))[0]
    new = record.apply(sparse.csr_array([[98.0], [99], [6], [0]]))
    assert new.block(slice(None)).tolist() == [[0.5, 0.5, 1, 0]]
