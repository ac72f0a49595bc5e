"""One widget on screen, outside any workflow."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any, ClassVar

from AnyQt.QtCore import QCoreApplication, QEvent, QPointF, Qt
from AnyQt.QtTest import QTest
from orangecanvas.utils import name_lookup
from orangewidget.tests.base import DummySignalManager
from orangewidget.workflow.discovery import widget_desc_from_module

from orangecontrib.reduct import widgets
from orangecontrib.reduct.widgets.bases.selector import SelectorWidget
from orangecontrib.reduct.widgets.owclassicselectors import METHODS, OWClassicSelectors

from .headless import is_working, wait_until

_MODULES = [
    import_module(f"{widgets.__name__}.{found.name}")
    for found in iter_modules(widgets.__path__)
    if found.name.startswith("ow")
]
WIDGETS = sorted(
    (name_lookup(widget_desc_from_module(module).qualified_name) for module in _MODULES),
    key=lambda widget: widget.priority,
)
SELECTOR_WIDGETS = [widget for widget in WIDGETS if issubclass(widget, SelectorWidget)]


class Driver:
    _open: ClassVar[list["Driver"]] = []

    def __init__(self, widget_type: Any, **settings: Any) -> None:
        self.manager = DummySignalManager()
        self.widget = widget_type.__new__(
            widget_type, signal_manager=self.manager, stored_settings=settings
        )
        self.widget.__init__()
        self.widget.show()
        self._open.append(self)

    def __getitem__(self, output: str) -> Any:
        return self.manager.outputs.get((self.widget, getattr(self.widget.Outputs, output).name))

    def start(self, **inputs: Any) -> Any:
        """Hand over inputs; a list goes to an input that takes many."""
        for name, value in inputs.items():
            signal = getattr(self.widget.Inputs, name)
            if isinstance(value, list):
                for index, item in enumerate(value):
                    getattr(self.widget, signal.insert_handler)(index, item)
            else:
                getattr(self.widget, signal.handler)(value)
        self.widget.handleNewSignals()
        return self.widget

    def wait(self) -> Any:
        wait_until(lambda: not is_working(self.widget))
        QCoreApplication.processEvents()  # so that it is painted
        return self.widget

    def send(self, **inputs: Any) -> Any:
        self.start(**inputs)
        return self.wait()

    def set(self, **values: Any) -> Any:
        """Operate the controls as a user does."""
        for name, value in values.items():
            control = getattr(self.widget.controls, name)
            if isinstance(value, bool):
                control.setChecked(value)
            elif isinstance(value, str):
                control.activated.emit(control.findText(value))
            else:
                control.setValue(value)
        return self.wait()

    def click(self, canvas: Any, x: float, y: float, panel: int = 0) -> Any:
        """At a point of the plot's own coordinates."""
        QCoreApplication.processEvents()
        point = canvas.mapFromScene(canvas.panels[panel].vb.mapViewToScene(QPointF(x, y)))
        QTest.mouseClick(canvas.viewport(), Qt.LeftButton, pos=point)
        return self.wait()

    def report(self) -> str:
        self.widget.create_report_html()
        return self.widget.report_html

    @classmethod
    def close_all(cls) -> None:
        while cls._open:
            widget = cls._open.pop().widget
            widget.close()
            widget.onDeleteWidget()
            widget.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.DeferredDelete)


def driver_for(selector_type: Any, **settings: Any) -> Driver:
    if selector_type.title in METHODS:
        return Driver(OWClassicSelectors, method=selector_type.title, **settings)
    (widget_type,) = (w for w in WIDGETS if getattr(w, "selector_type", None) is selector_type)
    return Driver(widget_type, **settings)
