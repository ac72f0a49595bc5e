"""The selectors as scikit-learn sees them."""

import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

from orangecontrib.reduct import FNDFI, MIFS, RNRS, SAMBFC, DataWarning, FisherScore

from ..samples import each_main_selector, each_selector, fixed

X, y = load_wine(return_X_y=True, as_frame=True)


def test_grid_search_and_pickle():
    grid = {"fndfi__n_features_to_select": [1, 5]}
    search = GridSearchCV(make_pipeline(FisherScore(10), FNDFI(), GaussianNB()), grid).fit(X, y)
    assert search.best_params_ == {"fndfi__n_features_to_select": 5}
    assert np.array_equal(pickle.loads(pickle.dumps(search)).predict(X), search.predict(X))


@each_selector
def test_every_column_has_a_reason_and_every_pick_a_step(selector_type):
    selector = pickle.loads(pickle.dumps(selector_type().fit(X, y)))
    assert len(selector.reasons_) == len(selector.scores_) == X.shape[1]
    assert all(": " in reason and "nan" not in reason for reason in selector.reasons_)
    steps = [selector.selection_.step(i) for i in range(len(selector.selected_))]
    assert sorted(step.contenders[0] for step in steps) == sorted(selector.selected_)
    assert all(X.columns[step.contenders[0]] in step.sentence for step in steps)


def test_dataframe_dtypes():
    labels = np.array(["a", "b", "c"])[y]
    frame = pd.DataFrame(
        {
            "text": np.where(np.arange(len(y)) % 9, labels, None),
            "category": pd.Categorical(y),
            "flag": y == 0,
            "nullable": pd.array(y, "Int64"),
            "when": pd.Timestamp("2020-01-01") + pd.to_timedelta(y, "D"),
        }
    )
    selector = FisherScore().fit(frame, labels)
    assert selector.scores_[[1, 2, 3, 4]] == pytest.approx([1e12] * 4)
    assert "20 missing values filled for scoring, in text." in selector.selection_.remarks()
    assert selector.transform(frame).equals(frame)
    assert selector.set_output(transform="pandas").transform(frame).equals(frame)


def test_categories_survive_a_chain():
    codes = np.arange(60) % 3
    frame = pd.DataFrame({"weak": (codes == 1) + np.sin(np.arange(60)), "k": pd.Categorical(codes)})
    chain = make_pipeline(FisherScore(2), FisherScore(1))
    assert list(chain.fit_transform(frame, codes == 1)) == ["k"]


@pytest.mark.parametrize("declared", [["code"], [1], [False, True]])
def test_ways_to_declare_categories(declared):
    frame = pd.DataFrame({"size": np.arange(40) % 7, "code": np.arange(40) % 3})
    classes = frame["code"] == 1  # the middle code, so the class means hardly differ
    assert FisherScore(1).fit(frame, classes).scores_[1] < 0.01
    assert FisherScore(1, categorical_features=declared).fit(frame, classes).scores_[1] > 0.9


def test_text_in_an_array():
    rows = np.array([["a", 1], ["a", 2], ["b", 1], ["b", 3]], object)
    assert FisherScore(1, categorical_features=[0]).fit(rows, [0, 0, 1, 1]).selected_ == [0]


def test_an_index_unlike_that_of_y():
    expected = FNDFI().fit(X, y).selected_
    assert np.array_equal(FNDFI().fit(X.set_axis(X.index + 500), y).selected_, expected)
    with pytest.warns(DataWarning, match="matched by position"):
        FNDFI().fit(X, y.sample(frac=1, random_state=0))


def test_numbers_read_as_text():
    frame = X.astype({"proline": str})
    frame.loc[17, "proline"] = "#DIV/0!"
    with pytest.warns(DataWarning, match="proline was read as text.*row 18 holds “#DIV/0!”"):
        FisherScore().fit(frame, y)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (0 * X["hue"] + 0.5, "only one value"),
        (np.c_[y, y], "2 targets"),
        (y[:5], "178 rows but y has 5"),
    ],
)
def test_unusable_targets(labels, message):
    with pytest.raises(ValueError, match=message):
        FisherScore().fit(X, labels)


@pytest.mark.parametrize(
    "selector",
    [
        *(FisherScore(size) for size in (0, -1, 2.5, True, "all", None)),
        *(FNDFI(delta=delta) for delta in (0, 1.1, np.nan)),
        FNDFI(width=0),
        FNDFI(dependency="soft"),
        FNDFI(n_centers=0),
        SAMBFC(penalty=-1),
        SAMBFC(threshold=2),
        RNRS(radius=-0.1),
        RNRS(radius=np.inf),
        RNRS(max_correlation=1.5),
        RNRS(coverage=0),
        MIFS(beta=-1),
        FisherScore(clip_outliers="no"),
        FisherScore(n_jobs=0),
        FisherScore(categorical_features=[99]),
        FisherScore(categorical_features=["colour"]),
    ],
    ids=repr,
)
def test_parameters_out_of_range(selector):
    defaults = type(selector)().get_params()
    (name,) = (n for n, value in selector.get_params().items() if repr(value) != repr(defaults[n]))
    with pytest.raises(ValueError, match=f"^{name} "):
        selector.fit(X, y)


@each_main_selector
def test_sparse_data_is_never_dense_as_a_whole(selector_type):
    matrix = sparse.random_array((400, 20_000), density=0.002, random_state=0, format="csr")
    classes, selector = np.arange(400) % 2, fixed(selector_type, n_jobs=1)
    if selector_type is FNDFI:
        selector.set_params(n_features_to_select=2)
    matrix = sparse.hstack([matrix, sparse.csr_array(classes[:, None])], format="csr")
    selector.fit(matrix[:, -50:], classes)  # compiling takes memory too
    tracemalloc.start()
    selector.fit(matrix, classes)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert selector.selected_[0] == 20_000
    assert peak < 400 * 20_000 * 8 / 2


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS")
def test_oversized_tables_are_refused_under_a_memory_cap():
    program = """
import resource, numpy as np, orangecontrib.reduct as reduct
selectors = [getattr(reduct, name)() for name in ("FisherScore", "FNDFI", "SAMBFC", "RNRS")]
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 100_000_000,) * 2)
for selector in selectors:
    try:
        selector.fit(np.broadcast_to(np.int8(1), (100_000, 100_000)), np.arange(100_000) % 2)
    except ValueError as error:
        print(error)
"""
    lines = subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()
    assert ["too large" in line and "Data Sampler" in line for line in lines] == [True] * 4
    assert all("Fisher Score first" in line for line in lines[1:])
