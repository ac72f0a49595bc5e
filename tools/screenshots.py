"""Pictures of the running widgets and canvas."""

from pathlib import Path

from AnyQt.QtCore import QPoint, QRect, Qt
from AnyQt.QtGui import QColor, QPainter, QPixmap
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QGroupBox, QWidget
from Orange.canvas.config import Config
from Orange.canvas.mainwindow import MainWindow
from Orange.data import Table
from Orange.widgets.widget import OWWidget
from orangecanvas import config
from orangecanvas.registry import WidgetRegistry

from orangecontrib.reduct import FNDFI, MRMR, RNRS, BestFeatures, FisherScore
from orangecontrib.reduct.preprocess import SelectFeatures

from .driver import SELECTOR_WIDGETS, Driver
from .headless import is_working, registry, wait_until

TUTORIALS = Path(__file__).parents[1] / "tutorials"
_BADGE = 24
_TABLES = {"Relevant Features": "simulated-plants"}  # which has noise and a pair; else the tumors


def _staged(widget_type: type[OWWidget]) -> tuple[QWidget, list[QWidget]]:
    """The widget at work on a table of the tutorials, and the parts that its page numbers."""
    data = Table(str(TUTORIALS / "data" / f"{_TABLES.get(widget_type.name, 'tumors')}.csv"))
    driver = Driver(widget_type, n_features_to_select=8)
    widget = driver.widget
    widget.resize(widget.first_size)
    boxes = widget.controlArea.findChildren(QGroupBox)
    if widget_type in SELECTOR_WIDGETS:
        explanation = driver.send(data=data).explanation
        return widget, [*boxes, widget.headline, explanation.table, explanation.tabs]
    if hasattr(widget, "box_plot"):
        selectors = (BestFeatures(), FisherScore(5), FNDFI(5), RNRS(), MRMR(5))
        driver.send(data=data, preprocessor=list(map(SelectFeatures, selectors)))
        return widget, [*boxes, widget.headline, widget.results_view, widget.tabs]
    driver.send(data=data).plot.hover(7)
    return widget, [*boxes, widget.headline, widget.plot]


def numbered(widget_type: type[OWWidget]) -> QPixmap:
    widget, parts = _staged(widget_type)
    QTest.qWait(200)
    window, margin = widget.grab(), _BADGE + 4  # in the margins, the numbers hide nothing
    image = QPixmap(window.width() + 2 * margin, window.height())
    image.fill(Qt.white)
    with QPainter(image) as painter:
        painter.drawPixmap(margin, 0, window)
        painter.setRenderHint(QPainter.Antialiasing)
        font = painter.font()
        font.setBold(True)
        painter.setFont(font)
        for number, part in enumerate(parts, 1):
            left = 1 if widget.controlArea.isAncestorOf(part) else image.width() - _BADGE - 2
            badge = QRect(left, part.mapTo(widget, QPoint()).y(), _BADGE, _BADGE)
            painter.setPen(Qt.white)
            painter.setBrush(QColor("#b00020"))
            painter.drawEllipse(badge)
            painter.drawText(badge, Qt.AlignCenter, str(number))
    Driver.close_all()
    return image


def canvas() -> QPixmap:
    """The first tutorial, with the window of Best Features under it."""
    config.set_default(Config())
    window = MainWindow()
    window.set_widget_registry(WidgetRegistry(registry()))
    window.resize(1600, 600)
    window.show()
    window.load_scheme(str(TUTORIALS / "10-first-steps.ows"))
    scheme = window.current_document().scheme()
    best = scheme.widget_for_node(scheme.nodes[-1])
    wait_until(lambda: best.assessment and not is_working(best))
    best.resize(best.first_size)
    best.show()
    QTest.qWait(1500)
    workflow = window.current_document().view()
    height = round(workflow.scene().itemsBoundingRect().bottom()) + 8
    top, bottom = workflow.grab(QRect(0, 0, best.width(), height)), best.grab()
    image = QPixmap(top.width(), top.height() + bottom.height() + 8)
    image.fill(Qt.darkGray)
    with QPainter(image) as painter:
        painter.drawPixmap(0, 0, top)
        painter.drawPixmap(0, top.height() + 8, bottom)
    scheme.clear()
    return image
