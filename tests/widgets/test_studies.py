"""The selector widgets on patients, rare classes, leaks and numeric targets."""

import pickle
import re
from html import unescape

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from Orange.data import Table
from Orange.evaluation import AUC, CA, R2
from Orange.preprocess import Continuize, PreprocessorList
from Orange.regression import LinearRegressionLearner

from orangecontrib.reduct import FisherScore
from orangecontrib.reduct.preprocess import SelectFeatures
from orangecontrib.reduct.widgets.owcompareselectors import OWCompareSelectors
from orangecontrib.reduct.widgets.owfisherscore import OWFisherScore
from orangecontrib.reduct.widgets.owfndfi import OWFNDFI
from tools.driver import SELECTOR_WIDGETS, Driver

from ..samples import SHARED, as_table, feature_names, needs_shared, noise
from ..studies import churn, patients, to_table

HEART, HOUSING = Table("heart_disease"), Table("housing")[::2]


def patient_table(**options):
    X, y, patient = patients(**options)
    return to_table(X.assign(patient_no=patient), y)


def tick(driver, title, name):
    model = driver.widget.explanation.table.view.model()
    row = [model.index(row, 0).data() for row in range(model.rowCount())].index(name)
    column = [column.title for column in model.columns].index(title)
    model.setData(model.index(row, column), Qt.Checked, Qt.CheckStateRole)
    return driver.wait()


def test_patients_stay_together():
    driver = Driver(OWFNDFI)
    widget = driver.send(data=patient_table())
    assert "no better than chance" in widget.headline.text()
    assert "same patient_no seem to be one subject's" in widget.details.text()
    folded = driver["data_with_folds"]
    pairs = set(zip(folded.get_column("patient_no"), folded.get_column("Fold"), strict=True))
    assert len(pairs) == 40
    assert "patient_no" not in feature_names(folded) + feature_names(driver["reduced_data"])
    assert driver.set(keep_together="None").assessment.curve.selection.mean > 0.9
    assert driver["preprocessor"].groups is False


def test_the_choice_of_groups_travels_down_a_chain():
    X, y, patient = patients()
    table = to_table(X.assign(site=patient // 5), y)
    first, second, compare = Driver(OWFisherScore), Driver(OWFNDFI), Driver(OWCompareSelectors)
    first.send(data=table)
    first.set(keep_together="site")
    widget = second.send(data=table, preprocessor=first["preprocessor"])
    assert len(widget.assessment.curve.folds) == 8
    assert widget.outcome.selection.preparation.grouping.groups.max() == 7
    assert len(second["learner"](table)(table)) == len(table)
    widget = compare.send(data=table, preprocessor=[first["preprocessor"]])
    assert "same site are kept together (8 groups)" in widget.details.text()
    assert "no column site" in first.send(data=HEART).notices.text()


def test_evaluation_results_are_behind_the_headline():
    driver = Driver(OWFNDFI)
    widget = driver.send(data=HEART)
    assert (
        f"Accuracy {CA(driver['evaluation_results'])[0]:.0%} (95% interval"
        in widget.headline.text()
    )
    assert re.match(r"AUC 0.\d\d; for “1”, sensitivity", widget.details.text())
    driver.set(scoring="AUC")
    assert f"AUC {AUC(driver['evaluation_results'])[0]:.2f} (" in widget.headline.text()


def test_without_a_learner_the_model_is_the_judge():
    driver, fresh = Driver(OWFisherScore, n_features_to_select=3), to_table(*churn(1, share=0.5))
    widget = driver.send(data=to_table(*churn()))
    model = pickle.loads(pickle.dumps(driver["model"]))
    low, high = widget.assessment.curve.selection.interval
    assert 0.65 < low < np.mean(model(fresh) == fresh.Y) < high


def test_a_column_that_gives_the_target_away_and_its_twin():
    X, y = churn(share=0.3, n_rows=300)
    driver = Driver(OWFNDFI, n_features_to_select=3)
    widget = driver.send(data=to_table(X.assign(flag=3 * y, closed=np.where(y, X.m7, np.nan)), y))
    assert re.search(
        r"100%.*gives the target away.* Without \w+ and \w+: [67]\d%", widget.headline.text()
    )
    widget.leave_out_button.click()
    assert "away" not in driver.wait().headline.text()
    assert sorted(widget.never_use) == ["closed", "flag"]
    assert widget.assessment.curve.all_features.mean < 0.85
    assert widget.leave_out_button.isHidden()


@pytest.mark.parametrize("widget_type", SELECTOR_WIDGETS)
def test_always_and_never_hold_in_every_fold_of_a_chain(widget_type):
    driver = Driver(widget_type)
    upstream = PreprocessorList([Continuize(), SelectFeatures(FisherScore(8))])
    driver.send(data=HEART[::2], preprocessor=upstream)
    tick(driver, "Always", "cholesterol")
    widget = tick(driver, "Never", "thal=normal")
    assert (widget.always_keep, widget.never_use) == (["cholesterol"], ["thal"])
    picks, chosen = feature_names(driver["preprocessor"](HEART)), widget.assessment.curve.chosen
    assert picks[0] == feature_names(driver["reduced_data"])[0] == "cholesterol"
    assert chosen["cholesterol"] == 10
    assert not any(name.startswith("thal") for name in [*picks, *chosen])
    assert tick(driver, "Always", "cholesterol").always_keep == []


def test_a_stored_name_that_the_data_lacks_is_kept_for_later():
    driver = Driver(OWFNDFI, always_keep=["age"], never_use=["thal"], show_curve=False)
    assert "Cannot always keep age" in driver.send(data=Table("iris")).notices.text()
    driver.send(data=HEART)
    assert feature_names(driver["reduced_data"])[0] == "age"
    driver.widget.say.clear_button.click()
    assert feature_names(driver.wait().outcome.reduced)[0] == "thal"


@pytest.mark.parametrize("widget_type", SELECTOR_WIDGETS)
def test_a_numeric_target(widget_type):
    driver = Driver(widget_type)
    widget = driver.send(data=HOUSING)
    assert f"R² {R2(driver['evaluation_results'])[0]:.2f} (95% interval" in widget.headline.text()
    assert ("cut into 5 bins" in widget.details.text()) == widget.selector().bins_numbers
    assert np.corrcoef(driver["model"](HOUSING), HOUSING.Y)[0, 1] > 0.8
    assert driver["scorer"].score_data(HOUSING).max() >= 2
    assert "a number from" in driver.report()


def test_a_connected_regressor_and_an_error_metric():
    driver = Driver(OWFNDFI, scoring="mae")
    widget = driver.send(data=HOUSING, learner=LinearRegressionLearner())
    assert re.search(r"MAE 3\.\d+ \(95%", widget.headline.text())
    assert "Accuracy" in driver.send(data=HEART, learner=None).headline.text()


def test_the_report_and_scores_cover_a_whole_chain():
    X, y = noise(0, 80, 60)
    X[:, :4] += 1.5 * y[:, None]
    driver = Driver(OWFNDFI, n_features_to_select=4, auto_delta=True)
    widget = driver.send(data=as_table(X, y), preprocessor=SelectFeatures(FisherScore(20)))
    assert widget.headline.text().startswith("4 of 60 features kept")
    scores = driver["scores"]
    assert scores.get_column("Feature").tolist() == [f"x{c}" for c in range(60)]
    assert sum(r.startswith("dropped by Fisher Score") for r in scores.get_column("Reason")) == 40
    assert scores.get_column("Beats chance")[:4].all()
    assert scores.get_column("Beats chance").sum() <= 6
    paragraph = unescape(re.search("<p>(.*?)</p>", driver.report(), re.DOTALL)[1])
    for phrase in (
        "80 rows and 60 features",
        "c0 (40) and c1 (40)",
        "2025] with features to keep = 20, which kept 20 of 60",
        "Xu",
        "chosen automatically",
        "10-fold cross-validation (seed 0)",
        "95% interval",
        "Orange3-Reduct 0.",
    ):
        assert phrase in paragraph


def test_an_unstable_selection_is_called_so():
    assert "unstable" not in Driver(OWFNDFI).send(data=HEART).details.text()
    assert "unstable" in Driver(OWFNDFI).send(data=as_table(*noise(1, 40, 2000))).details.text()


def test_save_image_offers_every_plot(monkeypatch):
    widget, saved = Driver(OWFNDFI).send(data=HEART), []
    monkeypatch.setattr(
        "orangewidget.utils.saveplot.save_plot", lambda graph, *_: saved.append(graph)
    )
    widget.save_graph()
    for action in widget.image_menu.actions():
        action.trigger()
    widget.image_menu.close()
    assert saved == [
        widget.explanation.picture.graph,
        widget.explanation.replay.graph,
        widget.curve_plot.graph,
    ]


def test_the_widget_says_why_rank_has_no_scores():
    driver = Driver(OWFNDFI)
    with pytest.warns(UserWarning, match="scored every feature 0"):
        assert not driver["scorer"].score_data(Table("iris")[:50]).any()
    assert "Rank shows 0" in driver.wait().notices.text()
    assert "only one class" in driver.widget.notices.text()


# The range of the headline's score, and what the window must say.
STUDIES = {
    "patients-no-signal": (0.35, 0.6, "no better than chance"),
    "recordings-no-signal": (0.35, 0.6, "no better than chance"),
    "oversampled-noise": (0.35, 0.6, "no better than chance"),
    "patients": (0.7, 0.8, "patient_no (grouping)"),
    "churn": (0.69, 0.75, "AUC 0.7"),
    "copy-of-target": (0.98, 1, "Without order_flag"),
}


@needs_shared
@pytest.mark.parametrize("name", STUDIES)
def test_checking_files(name):
    low, high, phrase = STUDIES[name]
    widget = Driver(OWFNDFI).send(data=Table(str(SHARED / "inputs" / "studies" / f"{name}.csv")))
    assert low <= widget.assessment.curve.selection.mean <= high
    assert phrase in widget.headline.text() + widget.details.text()
    assert widget.notices.text() == ""
