import numpy as np
import pytest
from scipy import sparse

from orangecontrib.reduct import DataWarning, FisherScore

from .tables import dataset, prepared

N_ROWS = 100
RANDOM = np.random.default_rng(0)
Y = np.arange(N_ROWS) % 2
NOISE = RANDOM.normal(size=N_ROWS)
UNIQUE = RANDOM.choice(900_000, N_ROWS, replace=False) + 100_000
COUNTER = RANDOM.permutation(N_ROWS) + 1001


def reason(name, column, layout=np.asarray, rows=slice(None), **fields):
    data = dataset(layout(np.c_[column, NOISE][rows]), Y[rows], names=[name, "noise"], **fields)
    return prepared(data)[0].why_set_aside(0)


@pytest.mark.parametrize(
    "name",
    ["id", "ID", "customer_id", "CustomerID", "customerid", "Ticket No.", "Order #", "id_store"],
)
def test_named_identifiers(name):
    assert "identifier" in reason(name, UNIQUE)


@pytest.mark.parametrize(
    "name", ["price", "amount_paid", "lipid", "ID2", "platelet number", "price index", "U22376_at"]
)
def test_measurements_that_all_differ(name):
    assert reason(name, UNIQUE) is None


def test_the_name_is_not_enough():
    assert reason("store_id", UNIQUE % 8) is None
    assert reason("ID", UNIQUE / 7) is None


def test_an_identifier_is_copied_with_its_rows():
    assert "identifier" in reason("id", UNIQUE, rows=np.arange(3 * N_ROWS) % N_ROWS)


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_counters_need_no_name_and_may_have_gaps(layout):
    assert "numbers the rows" in reason("a", COUNTER, layout, slice(80))


def test_ranks_and_dates_are_no_counters():
    assert reason("World rank", COUNTER) is None
    assert reason("a", COUNTER, dates=frozenset("a")) is None
    ranks = RANDOM.normal(size=(N_ROWS, 6)).argsort(axis=0)
    assert len(prepared(dataset(ranks, Y))[0].usable) == 6


def test_a_column_that_the_table_is_sorted_by_is_kept_with_a_doubt():
    with pytest.warns(DataWarning, match="rising with every row: x0"):
        fisher = FisherScore(1).fit(np.c_[np.sort(UNIQUE), NOISE], np.sort(Y))
    assert fisher.selected_.tolist() == [0]
