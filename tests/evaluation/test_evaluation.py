import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.metrics import accuracy_score
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from orangecontrib.reduct import FNDFI, RNRS, SAMBFC, FisherScore
from orangecontrib.reduct.evaluation import accuracy_curve, compare_selectors

from ..samples import mixed_table, noise

X, y = load_wine(return_X_y=True, as_frame=True)


def test_the_curve_equals_a_cross_validated_pipeline():
    X, y = load_breast_cancer(return_X_y=True)
    curve = accuracy_curve(make_pipeline(FisherScore(12), FNDFI(3)), X, y, scoring="accuracy")
    splits = curve.folds.splits

    def score(*steps):
        model = make_pipeline(*steps, StandardScaler(), KNeighborsClassifier())
        return accuracy_score(y, cross_val_predict(model, X, y, cv=splits))

    assert curve.selection.mean == pytest.approx(score(FisherScore(12), FNDFI(3)))
    assert curve.points[7].mean == pytest.approx(score(FisherScore(12), FNDFI(7)), abs=0.002)
    assert curve.resized(9).selection.mean == pytest.approx(score(FisherScore(12), FNDFI(9)))
    assert curve.all_features.mean == pytest.approx(score(), abs=0.002)
    assert curve.chance == pytest.approx(357 / 569)
    assert curve.beats_chance
    assert curve.chosen.total() == 30


@pytest.mark.parametrize(
    "selector",
    [FisherScore(20), FisherScore("auto"), FNDFI("auto", "auto"), SAMBFC(), RNRS()],
    ids=repr,
)
def test_noise_scores_chance(selector):
    curves = [accuracy_curve(selector, *noise(seed, 60, 100), n_folds=5) for seed in range(10)]
    assert np.mean([curve.selection.mean for curve in curves]) == pytest.approx(0.5, abs=0.05)
    assert sum(curve.beats_chance for curve in curves) <= 1


def test_comparison_on_noise():
    selectors = {"Fisher": FisherScore(20), "FNDFI": FNDFI()}
    frames = [
        compare_selectors(selectors, *noise(seed), n_folds=5).to_frame() for seed in range(10)
    ]
    assert np.mean([frame["Accuracy"] for frame in frames], axis=0) == pytest.approx(0.5, abs=0.05)


def test_comparison():
    selectors = {
        "one": FisherScore(1),
        "five": FNDFI(5),
        "broken": RNRS(radius=-1),
        "foreign": SelectKBest(k=5),
        "projected": make_pipeline(StandardScaler(), PCA(4), FisherScore(2)),
    }
    learners = {"Bayes": GaussianNB(), "unfit": KNeighborsClassifier(9999)}
    comparison = compare_selectors(selectors, X, y, learners, n_shuffles=4)
    frame = comparison.to_frame()
    assert frame["Features"].dropna().tolist() == [13, 1, 5, 5, 2]
    assert frame.loc["broken", "Error"].startswith("radius must be")
    assert frame.loc["five", "Error"].startswith("unfit: ")
    assert frame.loc["one", ["Wins", "Ties", "Losses"]].tolist() == [0, 0, 4]
    assert frame.loc["one", "Mean reciprocal rank"] == 1 / 5
    assert frame.loc["five", "p"] == 1 / 5
    assert frame.loc["five", "Shuffled"] < 0.45
    assert comparison.consensus(0.7) == ["flavanoids"]


@pytest.mark.parametrize("seed", range(3))
def test_standard_learners_take_awkward_columns(seed):
    X, y, categorical = mixed_table(seed)
    X[:, 1] *= 1e300
    X[3, 2] = np.inf
    frame = compare_selectors(
        {"FNDFI": FNDFI(3)}, X, y, categorical_features=categorical
    ).to_frame()
    assert frame["Error"].tolist() == ["", ""]


def test_ties_between_neighbors_do_not_go_by_row_order():
    y = np.repeat([0, 1], 100)
    feature = y ^ (np.arange(200) % 10 == 0)
    assert accuracy_curve(FisherScore(), feature[:, None], y).selection.mean == pytest.approx(0.9)


def test_other_estimators_see_the_names_of_classes_and_columns():
    classes = np.array(["c", "b", "a"])[y]
    by_name = make_column_transformer((StandardScaler(), ["hue", "proline"]))
    learner = DummyClassifier(strategy="constant", constant="a")
    entry = compare_selectors({"two": by_name}, X, classes, {"biased": learner}).entries[1]
    assert entry.errors == []
    assert entry.overall.mean == pytest.approx(np.mean(classes == "a"))


def test_a_dask_cluster_gives_the_same_results():
    def study():
        frame = compare_selectors({"FNDFI": FNDFI(4)}, X, y, n_folds=4).to_frame()
        return frame.drop(columns="Seconds"), accuracy_curve(RNRS(), X, y, n_folds=3).selection.mean

    local_frame, local_score = study()
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        with joblib.parallel_backend("dask"):
            frame, score = study()
        n_run = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert frame.equals(local_frame)
    assert score == local_score
    assert sum(n_run.values()) > 0
