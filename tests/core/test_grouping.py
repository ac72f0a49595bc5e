import numpy as np
import pandas as pd
import pytest
from Orange.data import Table
from scipy import sparse

from orangecontrib.reduct import FisherScore, RelevantFeatures
from orangecontrib.reduct.core.reading import read_arrays
from orangecontrib.reduct.core.target import is_numeric_target
from orangecontrib.reduct.evaluation.study import settle
from orangecontrib.reduct.preprocess.bench import TableBench

from ..samples import SHARED, needs_shared
from ..studies import patients, to_table


def study_of(X, y, **options):
    return settle(read_arrays(X, y, **options)[0])


def same_groups(first, second):
    return len(set(zip(first, second, strict=True))) == len(set(first)) == len(set(second))


def named(pattern):
    def names(patient):
        visits = pd.Series(patient).groupby(patient).cumcount()
        return [pattern.format(p, v, "abcd"[v]) for p, v in zip(patient, visits, strict=True)]

    return names


FORMS = {
    "a number": ("patient_no", lambda patient: 100 + patient),
    "a number under any name": ("code7", lambda patient: patient * 7919 % 10007),
    "a scaled number": ("patient_id", lambda patient: (patient - 19.5) / 11.5),
    "a number with the visit": (
        "sample",
        lambda patient: np.array(named("1{:02}0{}")(patient), int),
    ),
    "a decimal": ("sample_id", lambda patient: np.array(named("{}.{}")(patient), float)),
    "a birth date": ("born", lambda patient: pd.to_datetime(patient * 7919 % 10007, unit="D")),
    "text": ("who", named("P{}")),
    "a stem": ("name", named("rec_S{:02}_{}")),
    "a stem after the visit": ("file", named("v{1}-subj{0}.wav")),
    "a stem and a letter": ("tube", named("T{0}{2}")),
}


@pytest.mark.parametrize("changing", [0, 0.25])
@pytest.mark.parametrize(("name", "form"), FORMS.values(), ids=FORMS)
def test_subjects_are_found(name, form, changing):
    X, y, patient = patients(changing=changing)
    X[name] = form(patient)
    assert same_groups(study_of(X, y).truth.units, patient)
    assert same_groups(TableBench(to_table(X, y)).study.truth.units, patient)
    assert X.shape[1] - 1 not in FisherScore().fit(X, y).selected_


def test_a_subject_named_in_its_first_row_only():
    X, y, patient = patients()
    order = np.argsort(patient)
    names = [f"P{p}" if row % 4 == 0 else None for row, p in enumerate(patient[order])]
    study = study_of(X.iloc[order].assign(patient=pd.array(names, "string")), y[order])
    assert same_groups(study.truth.units, patient[order])


def test_an_unnamed_id_needs_no_fingerprint():
    X, y, patient = patients(fingerprint=0)
    assert same_groups(study_of(X.assign(Tier=patient + 1), y).truth.units, patient)


@pytest.mark.parametrize("form", ["age and height", "two names"])
def test_subjects_that_no_one_column_names(form):
    X, y, patient = patients(n_patients=60, fingerprint=0)
    if form == "two names":
        shuffled = np.random.default_rng(0).permutation(60)[patient]
        X = X.assign(first=pd.Categorical(shuffled % 6), last=pd.Categorical(shuffled // 6))
    else:
        age, height, weight = np.random.default_rng(0).normal(size=(3, 60))[:, patient]
        X = X.assign(
            age=(50 + 12 * age).round(), height=(170 + 9 * height).round(1), kg=70 + weight
        )
    study = study_of(X, y)
    assert same_groups(study.truth.units, patient)
    assert study.grouping.names == ()
    assert len(RelevantFeatures().fit(X, y).selected_) <= 1


def test_a_code_that_really_predicts_is_no_subject():
    random = np.random.default_rng(1)
    product = random.integers(20, size=600)
    y = 4 * random.normal(size=20)[product] + random.logistic(size=600) > 0
    X = pd.DataFrame(random.normal(size=(600, 6))).assign(product_code=pd.Categorical(product))
    assert study_of(X, y).grouping.groups is None


def test_columns_that_wander_order_the_folds():
    walks = np.random.default_rng(1).normal(size=(500, 9)).cumsum(axis=0)
    X = pd.DataFrame(walks[:, 1:]).assign(day=pd.date_range("2020", periods=500))
    assert study_of(X, walks[:, 0]).grouping.ordered_by == "day"
    assert (
        study_of(X.assign(day=X.day.sample(frac=1, random_state=0).values), walks[:, 0]).truth.time
        is None
    )
    assert study_of(X, walks[:, 0], groups=False).truth.time is None


def test_oversampled_answers_are_copies():
    random = np.random.default_rng(4)
    X, y = random.integers(2, size=(300, 8)), random.random(300) < 0.12
    assert study_of(X, y).n_copies == 0
    rows = np.r_[np.arange(300), random.choice(np.flatnonzero(y), 230)]
    assert study_of(X[rows], y[rows]).n_copies >= 230


def test_survey_weights_make_no_more_cases():
    random = np.random.default_rng(0)
    X, y, weights = (
        random.integers(3, size=(300, 3)),
        np.arange(300) % 2,
        random.integers(1, 10, 300),
    )
    assert len(study_of(X, y, sample_weight=weights).truth) == 300


def test_a_meta_needs_no_fingerprint():
    X, y, patient = patients(fingerprint=0)
    study = TableBench(to_table(X.assign(donor=patient), y, metas=["donor"])).study
    assert "same donor seem to be one subject's" in study.grouping.sentence()


def test_the_patient_wins_over_the_visit_and_the_age():
    X, y, patient = patients(n_visits=6)
    visit = 3 * patient + pd.Series(patient).groupby(patient).cumcount() // 2
    X = X.assign(visit_id=visit, age=20 + patient * 7 % 41, patient_id=patient)
    assert same_groups(study_of(X, y).truth.units, patient)
    assert set(X.columns[FisherScore().fit(X, y).selected_]) == set(X) - {"visit_id", "patient_id"}


def test_an_id_among_many_counts():
    X, y, patient = patients()
    counts = pd.concat([(10 * X).round().add_prefix(p) for p in "abc"], axis=1)
    counts.insert(30, "Subject", patient)
    assert same_groups(study_of(counts, y).truth.units, patient)


def test_columns_that_merely_predict_group_nothing():
    random = np.random.default_rng(0)
    score, postcode = random.integers(60, size=(2, 600))
    X = pd.DataFrame(random.normal(size=(600, 5))).assign(score=score, zip=pd.Categorical(postcode))
    for y in (score > 30, random.random(600) < postcode / 60):
        assert study_of(X, y).grouping.groups is None


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("values", ["numbers", "answers"])
def test_copies_are_a_group(layout, values):
    random = np.random.default_rng(0)
    X = random.normal(size=(100, 12))
    X = np.maximum(X, 0) if values == "numbers" else X.round()
    for rows in (random.integers(100, size=100), np.tile(np.arange(100), 2)):
        study = study_of(layout(X[rows]), rows % 2)
        assert same_groups(study.truth.units, rows)
        assert study.n_copies == len(rows) - len(set(rows))


def test_copies_under_new_ids_and_new_subjects():
    X, y, patient = patients()
    twice = pd.concat([X, X]).assign(row_id=np.arange(320))
    study = study_of(twice, np.tile(y, 2), groups=np.r_[patient, patient + 100])
    assert same_groups(study.truth.units, np.tile(patient, 2))


@pytest.mark.parametrize("name", ["titanic", "zoo", "iris", "heart_disease", "housing"])
def test_nothing_is_found_in_oranges_tables(name):
    study = TableBench(Table(name)).study
    assert (study.grouping.groups, study.n_copies) == (None, 0)


@needs_shared
def test_nothing_is_found_in_the_public_sets_but_real_copies():
    paths = (SHARED / "data").rglob("*.xz")
    small = [path for path in paths if path.stat().st_size < 300_000]
    studies = {path.name.split(".")[0]: TableBench(Table(str(path))).study for path in small}
    assert [name for name, study in studies.items() if study.grouping.groups is not None] == []
    assert {name for name, study in studies.items() if study.n_copies} <= {"spambase", "splice"}


def test_weighted_counts_are_as_many_cases():
    titanic = Table("titanic")
    cells, counts = np.unique(np.c_[titanic.X, titanic.Y], axis=0, return_counts=True)
    truth = study_of(cells[:, :3], cells[:, 3], sample_weight=counts).truth
    assert truth.n_effective(0) == pytest.approx(2201)


@pytest.mark.parametrize(
    ("y", "is_numeric"),
    [
        (np.arange(50) % 5 + 0.5, True),
        (np.random.default_rng(0).integers(25, 346, 442), True),
        (np.arange(100), True),
        (np.arange(60) % 3 * 10.0, False),
        (np.random.default_rng(0).integers(100, size=1000), False),
        (np.arange(500) % 50 * 101, False),
        (np.array(["a", "b"] * 30), False),
    ],
)
def test_the_kind_of_target(y, is_numeric):
    assert is_numeric_target(y, "auto") is is_numeric
