import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtGui import QColor, QImage, QPalette, QTextDocument
from AnyQt.QtWidgets import QGraphicsTextItem, QLabel
from Orange.data import Table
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
        assert explanation.replay.sentence.text().startswith(winners[-1])
        explanation.replay.forward.click()
    assert sorted(winners) == sorted(feature_names(driver["reduced_data"]))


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
            assert rendered(index.data(Qt.ToolTipRole) or "") == index.data()
    assert not any(f"{letter}<" in text for letter in "abcd" for text in texts)
    assert "<u>" not in driver.report().split("<img")[0]
