import ast
import threading

import numpy as np
import pytest
from Orange.classification import KNNLearner
from Orange.data import Table

from orangecontrib.reduct import FNDFI, FisherScore
from orangecontrib.reduct.core.progress import checkpoint
from orangecontrib.reduct.preprocess import SelectFeatures
from orangecontrib.reduct.widgets.owclassicselectors import OWClassicSelectors
from orangecontrib.reduct.widgets.owfisherscore import OWFisherScore
from orangecontrib.reduct.widgets.owfndfi import OWFNDFI
from orangecontrib.reduct.widgets.owrnrs import OWRNRS
from tools.driver import SELECTOR_WIDGETS, WIDGETS, Driver
from tools.headless import busy_threads, wait_until

from ..samples import as_table, feature_names, noise, sql_table

HEART, IRIS = Table("heart_disease"), Table("iris")
each_selector_widget = pytest.mark.parametrize("widget_type", SELECTOR_WIDGETS)


class Gate(SelectFeatures):
    """A preprocessor that holds the work until it is cancelled or opened."""

    def __init__(self):
        super().__init__(FisherScore())
        self.opened = threading.Event()

    def select(self, data, reach=0):
        while not self.opened.wait(0.005):
            checkpoint()
        return super().select(data, reach)


def first_row(widget):
    return dict(
        zip(
            *widget.explanation.table.view.texts(widget.outcome.selection.selected[:1]), strict=True
        )
    )


@each_selector_widget
def test_outputs(widget_type):
    driver = Driver(widget_type)
    widget = driver.send(data=HEART, learner=KNNLearner())
    picks, scores = feature_names(driver["reduced_data"]), driver["scores"]
    assert picks == feature_names(driver["preprocessor"](HEART))
    assert picks == [variable.name for variable in driver["features"]]
    ranks = scores.get_column("Rank")
    assert scores.get_column("Feature")[np.argsort(ranks)[: len(picks)]].tolist() == picks
    assert scores.get_column("Selected").sum() == len(picks)
    assert all(scores.get_column("Reason"))
    assert driver["learner"].name == f"{widget.selector().title} + knn"
    assert np.array_equal(driver["model"](HEART), driver["learner"](HEART)(HEART))
    assert "accuracy of knn" in widget.details.text()
    driver.send(data=None)
    assert [driver[name] for name in ("reduced_data", "scores", "features", "model")] == [None] * 4
    assert driver["preprocessor"] is not None


@each_selector_widget
def test_the_defaults_are_the_selectors(widget_type):
    selector = Driver(widget_type)["preprocessor"].selector
    assert selector.get_params() == type(selector)().get_params()


@each_selector_widget
def test_the_report_lists_parameters_and_picks(widget_type):
    driver = Driver(widget_type)
    driver.send(data=HEART)
    report = driver.report().replace("&gt;", ">")
    assert "Clip far outliers" in report
    assert all(f"<td>{name}</td>" in report for name in feature_names(driver["reduced_data"]))
    assert report.count("<img") + report.count("<svg") >= 2


@pytest.mark.parametrize("widget_type", WIDGETS)
def test_settings_are_plain_literals(widget_type):
    widget = Driver(widget_type).send(data=IRIS)
    stored = widget.settingsHandler.pack_data(widget)
    assert ast.literal_eval(repr(stored)) == stored


def test_fisher_score_chains_as_data_and_as_a_preprocessor():
    fisher, chained, fed = (
        Driver(OWFisherScore, n_features_to_select=6),
        Driver(OWFNDFI),
        Driver(OWFNDFI),
    )
    fisher.send(data=HEART)
    chained.send(data=HEART, preprocessor=fisher["preprocessor"])
    fed.send(data=fisher["reduced_data"])
    assert chained["reduced_data"].domain == fed["reduced_data"].domain
    assert chained["preprocessor"](HEART).domain == fed["reduced_data"].domain
    assert "optimistic" not in chained.widget.details.text()
    assert "optimistic" in fed.widget.details.text()
    assert "Fisher Score has already" in fed.widget.details.text()


def test_a_renamed_learner_is_sent_again():
    driver, learner = Driver(OWFNDFI), KNNLearner()
    driver.send(learner=learner)
    learner.name = "mine"
    driver.send(learner=learner)
    assert driver["learner"].name == "FNDFI + mine"


def test_fewer_features_refit_nothing(monkeypatch):
    driver = Driver(OWFNDFI)
    driver.send(data=HEART)
    picks = feature_names(driver["reduced_data"])
    monkeypatch.delattr(FNDFI, "_select")
    widget = driver.set(n_features_to_select=4)
    assert feature_names(driver["reduced_data"]) == picks[:4]
    assert driver["preprocessor"].selector.n_features_to_select == 4
    assert widget.assessment.curve.chosen.total() == 40
    widget.curve_plot.cut.setValue(6.8)
    widget.curve_plot.cut.sigPositionChangeFinished.emit(widget.curve_plot.cut)
    driver.wait()
    assert widget.controls.n_features_to_select.value() == 7
    assert feature_names(driver["reduced_data"]) == picks[:7]


def test_nothing_is_sent_until_apply():
    driver = Driver(OWFNDFI, auto_apply=False)
    driver.send(data=HEART)
    widget = driver.set(n_features_to_select=3)
    assert widget.headline.text().startswith("3 of 13")
    assert len(driver["features"]) == driver["preprocessor"].selector.n_features_to_select == 10
    widget.commit.now()
    assert len(driver["features"]) == driver["preprocessor"].selector.n_features_to_select == 3


def test_the_selection_is_sent_before_the_curve():
    driver = Driver(OWFNDFI)
    widget = driver.start(data=HEART)
    wait_until(lambda: driver["reduced_data"])
    assert widget.assessment is None
    driver.wait()
    assert first_row(widget)["Chosen in"] == "10 of 10 folds"
    assert first_row(widget)["Beats chance"] == "yes (adjusted p < 0.0001)"
    assert first_row(driver.set(show_curve=False))["Chosen in"] == ""
    assert driver["evaluation_results"] is None


def test_cancelling_and_running_again():
    driver, gate = Driver(OWFNDFI), Gate()
    driver.send(data=IRIS)
    widget = driver.start(data=HEART, preprocessor=gate)
    assert widget.isInvalidated()
    widget.cancel_button.click()
    assert driver["reduced_data"] is None
    assert "Cancelled" in widget.notices.text()
    wait_until(lambda: not busy_threads())
    gate.opened.set()
    widget.cancel_button.click()
    assert driver.wait().notices.text() == ""
    assert len(driver["reduced_data"]) == len(HEART)


def test_cancel_stops_the_curve_and_keeps_the_selection():
    class Endless(KNNLearner):
        def __call__(self, data, progress_callback=None):
            while len(data) < len(HEART):
                checkpoint()
            return super().__call__(data)

    driver = Driver(OWFNDFI)
    widget = driver.start(data=HEART, learner=Endless())
    wait_until(lambda: driver["model"] and widget.assessor.curve_job.is_running)
    widget.cancel_button.click()
    wait_until(lambda: not busy_threads(), 20)
    assert widget.cancel_button.text() == "Run Again"
    assert widget.headline.text().startswith("10 of 13")
    assert len(driver["features"]) == 10


def test_closing_does_not_wait_for_the_work():
    Driver(OWFNDFI).start(data=HEART, preprocessor=Gate())
    assert busy_threads()
    Driver.close_all()
    wait_until(lambda: not busy_threads())


def test_noise_is_called_noise():
    widget = Driver(OWFisherScore, n_features_to_select=20).send(data=as_table(*noise(0)))
    assert widget.headline.text().endswith("That is no better than chance.")


def test_auto_shows_its_choice_and_the_map_takes_a_click():
    driver = Driver(OWRNRS, auto_max_correlation=True, show_curve=False)
    widget = driver.send(data=IRIS)
    chosen = widget.outcome.selection.chosen
    assert widget.controls.radius.value() == chosen["radius"]
    assert f"Auto chose: neighborhood radius {chosen['radius']}" in widget.details.text()
    plot = widget.explanation.tuning_plot
    widget.explanation.tabs.setCurrentWidget(plot)
    assert "the best is optimistic" in plot.panels[0].heading
    for x, radius in ((8, 0.35), (3, 0.1)):
        driver.click(plot, x, 2)
        selector = driver["preprocessor"].selector
        assert (selector.radius, selector.max_correlation) == (radius, 0.8)


def test_a_tall_table_is_sampled_unless_the_user_objects():
    driver = Driver(OWFNDFI, n_features_to_select=2, show_curve=False)
    assert "“Never sample”" in driver.send(data=as_table(*noise(0, 10_500, 3))).details.text()
    assert "sample" not in driver.set(exact=True).details.text()


def test_each_classic_method_shows_its_own_controls():
    driver = Driver(OWClassicSelectors, show_curve=False)
    widget = driver.send(data=IRIS)
    widget.parameters.advanced_button.click()
    for method, shown in (
        ("MIFS", ["n_features_to_select", "beta"]),
        ("DNRS", ["radius"]),
        ("CFS", []),
    ):
        driver.set(method=method)
        names = ("n_features_to_select", "beta", "radius")
        assert [name for name in names if getattr(widget.controls, name).isVisible()] == shown
        assert driver["preprocessor"].selector.title == method
        assert widget.purpose.text().startswith(method)


@pytest.mark.parametrize("widget_type", WIDGETS)
def test_a_small_sql_table_is_downloaded_and_a_large_one_refused(widget_type):
    driver = Driver(widget_type)
    assert driver.send(data=sql_table(IRIS, 150)).outcome is not None
    widget = driver.send(data=sql_table(IRIS, 1_000_000))
    assert "Download (and sample if necessary) the SQL data first" in widget.notices.text()
    assert widget.outcome is None
