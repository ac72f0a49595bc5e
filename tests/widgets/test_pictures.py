import re

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtGui import QColor, QImage, QPalette, QTextDocument
from AnyQt.QtWidgets import QGraphicsTextItem, QLabel
from Orange.data import ContinuousVariable, DiscreteVariable, Table, TimeVariable
from orangewidget.io import PngFormat, SvgFormat
from orangewidget.utils import getdeepattr

from orangecontrib.reduct import FNDFI
from orangecontrib.reduct.preprocess import SelectFeatures
from orangecontrib.reduct.widgets.owcompareselectors import OWCompareSelectors
from orangecontrib.reduct.widgets.owfisherscore import OWFisherScore
from orangecontrib.reduct.widgets.owfndfi import OWFNDFI
from orangecontrib.reduct.widgets.owrnrs import OWRNRS
from orangecontrib.reduct.widgets.owsambfc import OWSAMBFC
from orangecontrib.reduct.widgets.plots.canvas import Canvas
from orangecontrib.reduct.widgets.plots.fndfi import told_given_earlier, told_given_picks
from orangecontrib.reduct.widgets.views.table import ColumnsView
from tools.driver import SELECTOR_WIDGETS, WIDGETS, Driver

from ..awkward import arrays
from ..samples import as_table, feature_names, noise

HEART = Table("heart_disease")


def shown(widget_type, table=HEART):
    driver = Driver(
        widget_type, **({"show_curve": False} if widget_type in SELECTOR_WIDGETS else {})
    )
    recipes = (
        {"preprocessor": [SelectFeatures(FNDFI(2))]} if widget_type is OWCompareSelectors else {}
    )
    driver.send(data=table, **recipes)
    return driver


def rendered(html):
    document = QTextDocument()
    document.setHtml(html)
    return document.toPlainText()


@pytest.mark.parametrize(
    ("widget_type", "panel", "x", "y"),
    [(OWFisherScore, 0, 2, 0.1), (OWFNDFI, 0, 0.01, 1), (OWRNRS, 0, 0.01, 2), (OWSAMBFC, 1, 0, 1)],
)
def test_the_picture_and_the_table_are_linked(widget_type, panel, x, y):
    driver = shown(widget_type)
    explanation, selection = driver.widget.explanation, driver.widget.outcome.selection
    driver.click(explanation.picture, x, y, panel)
    assert explanation.table.view.current == selection.selected[1]
    assert selection.reason(selection.selected[1]) in explanation.table.reason.text()
    for row, column in enumerate(selection.ranking()):
        explanation.table.view.selectRow(row)
        assert explanation.picture.column == column


@pytest.mark.parametrize("widget_type", SELECTOR_WIDGETS)
def test_the_replay_goes_through_every_pick(widget_type):
    driver = shown(widget_type)
    explanation, winners = driver.widget.explanation, []
    explanation.tabs.setCurrentWidget(explanation.replay)
    for _ in driver["features"]:
        winners.append(explanation.replay.plot.names[0])
        assert winners[-1] in explanation.replay.sentence.text()
        explanation.replay.forward.click()
    assert sorted(winners) == sorted(feature_names(driver["reduced_data"]))


def axis_labels(panel, side):
    (ticks,) = panel.getAxis(side)._tickLevels
    return [label for _, label in ticks]


@pytest.fixture(scope="module")
def houses():
    """A numeric target, with a column of many categories, a constant one and a date."""
    table, random = Table("housing")[::4], np.random.default_rng(0)
    towns = np.clip(np.round(table.Y / 3 + random.normal(size=len(table))), 0, 19)
    dates = 1.6e9 + 1e6 * table.Y + random.normal(0, 1e7, len(table))
    table = table.add_column(DiscreteVariable("town", [f"t{i}" for i in range(20)]), towns)
    table = table.add_column(ContinuousVariable("constant"), np.ones(len(table)))
    return table.add_column(TimeVariable("sold", have_date=1, have_time=1), dates)


@pytest.mark.parametrize("widget_type", SELECTOR_WIDGETS)
def test_every_kind_of_column_is_drawn_against_a_numeric_target(widget_type, houses):
    driver = Driver(widget_type, show_curve=False, always_keep=["CHAS"], never_use=["RM"])
    explanation = driver.send(data=houses).explanation
    for name in ("CHAS", "RM", "LSTAT", "town", "constant", "sold"):
        explanation.highlight(houses.domain.index(name))
        panels = explanation.picture.panels
        assert panels[0].items
        assert panels[-1].items


def test_a_date_axis_has_days_and_headings_stay_in_their_panels(houses):
    widget = shown(OWSAMBFC, houses).widget
    widget.explanation.highlight(houses.domain.index("sold"))
    picture = widget.explanation.picture
    assert [len(label) for label in axis_labels(picture.panels[2], "bottom")] == [10, 10]
    picture.setFixedWidth(420)
    assert picture.graph is picture.scene()  # which lays it out
    for panel in picture.panels:
        assert panel.titleLabel.item.boundingRect().width() <= panel.size().width()


def test_missing_values_are_a_category_of_their_own():
    explanation = shown(OWFisherScore).widget.explanation
    explanation.highlight(HEART.domain.index("thal"))
    assert len(axis_labels(explanation.picture.panels[1], "bottom")) == 3 + 1


def test_the_tuning_map_gives_r2_as_a_fraction(houses):
    plot = shown(OWRNRS, houses).widget.explanation.tuning_plot
    texts = [i.toPlainText() for i in plot.graph.items() if isinstance(i, QGraphicsTextItem)]
    assert plot.panels[0].heading.startswith("R² while tuning")
    assert any(text.startswith(f"{plot.tuning.scores.max():.2f} (") for text in texts)


def test_fndfis_bars_tell_a_copy_from_a_partner():
    a, b = np.array([[0, 0, 0, 1, 1, 1, 1, 1], [0, 0, 1, 0, 1, 1, 1, 0]]).repeat(5, axis=1)
    y = a ^ b
    selection = FNDFI(2, always_keep=[0]).fit(np.column_stack([a, b, a]), y).selection_
    entropy_given_a = 3 / 8 * 0.9183 + 5 / 8 * 0.9710  # b settles the class once a is known
    assert selection.selected.tolist() == [0, 1]
    assert told_given_earlier(selection, 1) == pytest.approx(entropy_given_a, abs=1e-3)
    np.testing.assert_allclose(told_given_picks(selection, 1), [entropy_given_a, np.nan], atol=1e-3)
    np.testing.assert_allclose(told_given_picks(selection, 2), [0, np.nan], atol=1e-3)


def test_sorting_and_filtering_keep_each_row_its_feature():
    explanation = shown(OWFisherScore).widget.explanation
    view = explanation.table.view
    view.horizontalHeader().setSortIndicator(0, Qt.AscendingOrder)
    explanation.table.filter.setText("CH")
    assert [view.model().index(row, 0).data() for row in range(2)] == ["chest pain", "cholesterol"]
    view.selectRow(1)
    assert explanation.picture.column == HEART.domain.index("cholesterol")


@pytest.mark.parametrize("widget_type", WIDGETS)
def test_export(widget_type, tmp_path):
    widget = shown(widget_type).widget
    graph = getdeepattr(widget, widget.graph_name)
    PngFormat.write(str(tmp_path / "a.png"), graph)
    SvgFormat.write(str(tmp_path / "a.svg"), graph)
    image = QImage(str(tmp_path / "a.png"))
    grid = np.ndindex(image.width() // 5, image.height() // 5)
    assert len({image.pixel(5 * x, 5 * y) for x, y in grid}) > 5
    assert "<text" in (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_a_plot_that_was_never_shown_is_exported_with_room_for_its_labels():
    driver = Driver(OWRNRS)
    driver.widget.hide()
    widget = driver.send(data=Table("iris"))
    for plot in (widget.explanation.picture, widget.explanation.tuning_plot, widget.curve_plot):
        assert plot.graph.items()
        panel = plot.panels[0]
        area, whole = panel.vb.sceneBoundingRect(), panel.sceneBoundingRect()
        assert area.left() - whole.left() > 30
        assert whole.bottom() - area.bottom() > 30


@pytest.mark.parametrize("widget_type", WIDGETS)
def test_a_title_bar_is_on_the_screen(widget_type):
    widget = Driver(widget_type).widget
    screen = widget.screen().availableGeometry()
    assert widget.geometry().top() >= screen.top() + 30
    assert widget.height() <= screen.height() - 30


@pytest.mark.parametrize("widget_type", SELECTOR_WIDGETS)
def test_no_plot_gives_instructions(widget_type):
    widget = Driver(widget_type).send(data=Table("iris")[::3])
    items = [item for canvas in widget.findChildren(Canvas) for item in canvas.graph.items()]
    text = " ".join(i.toPlainText() for i in items if isinstance(i, QGraphicsTextItem)).lower()
    assert "features kept" in text
    assert not re.search("click|drag|check|point at", text)


@pytest.mark.parametrize("widget_type", WIDGETS)
def test_dark_mode(widget_type):
    driver = shown(widget_type)
    driver.widget.setPalette(QPalette(QColor("#202020"), QColor("#202020")))
    for canvas in (c for c in driver.wait().findChildren(Canvas) if c.isVisible()):
        assert canvas.grab().toImage().pixelColor(canvas.width() - 4, 4).lightness() < 80
        assert canvas.panels[0].ink.lightness() > 200


@pytest.mark.parametrize("widget_type", SELECTOR_WIDGETS)
def test_thousands_of_features_make_few_marks(widget_type):
    picture = shown(widget_type, as_table(*noise(0, 40, 3000))).widget.explanation.picture
    assert 0 < sum(len(panel.items) for panel in picture.panels) < 60


@pytest.mark.parametrize("widget_type", WIDGETS)
def test_markup_in_names_stays_text(widget_type):
    X, y = arrays()
    X[0, 0], y[:4] = np.nan, 2
    names = [f"<u>{letter}&lt;" for letter in "abcd"]
    driver = shown(widget_type, as_table(X, y, names, classes=["<u>p", "<u>q", "<U>Q"]))
    widget, texts = driver.widget, [rendered(driver.report())]
    assert "“<u>q” and “<U>Q”" in rendered(widget.Warning.doubts.formatted)
    assert "“<u>q” and “<U>Q”" in texts[0]
    for label in widget.findChildren(QLabel):
        assert "<u>" not in label.text() or label.textFormat() == Qt.PlainText
    for canvas in widget.findChildren(Canvas):
        items = canvas.graph.items()
        texts += [item.toPlainText() for item in items if isinstance(item, QGraphicsTextItem)]
    for model in (view.model() for view in widget.findChildren(ColumnsView)):
        for cell in np.ndindex(model.rowCount(), model.columnCount()):
            index = model.index(*cell)
            assert rendered(index.data(Qt.ToolTipRole) or "").startswith(index.data() or "")
    assert not any(f"{letter}<" in text for letter in "abcd" for text in texts)
    assert "<u>" not in driver.report().split("<img")[0]
