import numpy as np
import pytest
from AnyQt.QtCore import QPointF
from Orange.data import Table

from orangecontrib.reduct import RNRS
from orangecontrib.reduct.widgets.owneighborhoodexplorer import OWNeighborhoodExplorer
from tools.driver import Driver

from ..awkward import CASES
from ..samples import as_table

# Two corners, a mixed pair 0.15 apart in both features, and a row without a class.
POINTS = as_table(
    np.array([[0, 0], [1, 1], [0.4, 0.4], [0.55, 0.55], [0.1, 0.1]]), [0, 1, 0, 1, np.nan]
)


@pytest.mark.parametrize(
    ("settings", "n_boundary"),
    [
        ({"radius": 0.2}, 0),
        ({"radius": 0.22}, 2),
        ({"fuzzy": 1, "delta": 0.92}, 0),  # exp(-0.15² / 0.25) is 0.914
        ({"fuzzy": 1, "delta": 0.91}, 2),
    ],
)
def test_regions(settings, n_boundary):
    driver = Driver(OWNeighborhoodExplorer, **settings)
    widget, mixed = driver.send(data=POINTS), n_boundary / 2
    np.testing.assert_array_equal(
        driver["annotated_data"].get_column("Region"), [0, 0, mixed, mixed, np.nan]
    )
    assert len(driver["boundary"] or []) == n_boundary
    assert widget.headline.text().startswith(f"{4 - n_boundary} of 4 rows")
    assert f"dependency {1 - n_boundary / 4:.0%}" in widget.headline.text()


def test_the_slider_and_the_pointer():
    driver = Driver(OWNeighborhoodExplorer)
    widget = driver.send(data=POINTS)
    widget.slider.setValue(50)
    assert driver.wait().headline.text().endswith("neighbors is 0.500 bits.")
    position = widget.plot.panels[0].vb.mapViewToScene(QPointF(0.4, 0.4))
    widget.plot.scene().sigMouseMoved.emit(position)
    assert "1 neighbor, 1 of another class" in widget.pointer_text.text()


def test_dragging_ends_at_the_last_position():
    driver = Driver(OWNeighborhoodExplorer)
    widget = driver.send(data=POINTS)
    widget.slider.setSliderDown(True)
    for position in range(21, 51):
        widget.slider.setValue(position)
    widget.slider.setSliderDown(False)
    assert driver.wait().outcome.regions.reach == 0.25
    assert len(driver["boundary"]) == 2


def test_the_entropy_is_the_selectors():
    iris = Table("iris")
    selection = RNRS(0.1, 1, 1).fit(iris.X, iris.Y).selection_
    x, y = (iris.domain[int(column)].name for column in selection.selected[:2])
    widget = Driver(OWNeighborhoodExplorer, x_name=x, y_name=y).send(data=iris)
    assert widget.outcome.regions.entropy == pytest.approx(selection.entropies[2])


def test_a_numeric_target_is_cut_into_ranges():
    housing, driver = Table("housing"), Driver(OWNeighborhoodExplorer, x_name="RM", y_name="LSTAT")
    widget = driver.send(data=housing)
    plane = widget.outcome.plane
    assert "MEDV was cut into 5 ranges" in widget.details.text()
    assert np.all(np.diff(plane.classes[np.argsort(housing.Y[plane.rows])]) >= 0)
    assert "28.4 to 50" in widget.plot.panels[0].titleLabel.text
    assert 0 < len(driver["boundary"]) < len(housing)


def test_an_identifier_is_drawn_as_it_is():
    X = np.column_stack([np.arange(1, 41), np.random.default_rng(0).normal(size=40)])
    table = as_table(X, np.arange(40) % 2, ["id", "size"])
    plane = Driver(OWNeighborhoodExplorer).send(data=table).outcome.plane
    np.testing.assert_allclose(plane.points[0], plane.rows / 39)


def test_awkward_tables_give_regions_or_a_message():
    driver = Driver(OWNeighborhoodExplorer)
    for name, case in CASES.items():
        widget = driver.send(data=case.table)
        refused = bool(case.error) and name != "nothing worth selecting"
        assert bool(widget.Error.active) == (driver["annotated_data"] is None) == refused, name
