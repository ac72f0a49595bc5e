"""The leak guard: warnings on the node, and buttons to rewire and to undo."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from AnyQt.QtCore import QTimer
from AnyQt.QtWidgets import QHBoxLayout, QPushButton, QWidget
from Orange.widgets.widget import OWWidget

from ...preprocess.provenance import reduced_by
from ..views.text import TextLabel, as_html
from .belonging import Belongings
from .leaks import informed_choices, shown_by
from .review import Review, Warnings
from .rewiring import describe
from .workflow import Rewiring

if TYPE_CHECKING:
    from .adapter import Canvas

_POLL_MS = 300  # Test and Score announces no change of its sampling method
_SELECT_INSIDE, _KEEP_TOGETHER = "Rewire to Select Inside the Folds", "Rewire to Keep Rows Together"
_CHAIN = "A selector's Reduced Data feeds another, so the second one's score may flatter."


class LeakGuard(QWidget):
    """Watches the workflow of a widget that has `data`, and GuardWarnings among its warnings."""

    def __init__(self, widget: OWWidget) -> None:
        super().__init__(widget, visible=False)
        self.widget = widget
        self._adapter: Canvas | None = None
        self._shown: Warnings = {}
        self._belongings = Belongings(self, self.check)
        self.rewire_button = QPushButton(_SELECT_INSIDE, autoDefault=False)
        self.undo_button, self.hint = QPushButton("Undo Rewiring", autoDefault=False), TextLabel()
        self.rewire_button.clicked.connect(self.rewire)
        self.undo_button.clicked.connect(self.undo)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.rewire_button)
        layout.addWidget(self.undo_button)
        layout.addWidget(self.hint, 1)
        layout.addStretch()
        self._timer = QTimer(self, interval=_POLL_MS, timeout=self.check)
        self._timer.start()

    @property
    def is_working(self) -> bool:
        """Whether it is still finding out which rows belong together."""
        return self._belongings.job.is_running

    def stop(self) -> None:
        self._timer.stop()
        self._belongings.job.cancel()

    def _canvas(self) -> "Canvas":
        if self._adapter is None:
            from .adapter import Canvas

            self._adapter = Canvas(self.widget)
        return self._adapter

    @contextmanager
    def _failing_safely(self) -> Iterator[None]:
        """Whatever has changed in Orange, the widget goes on selecting."""
        try:
            yield
        except Exception as error:
            warnings: Warnings = {"unchecked_wiring": (f"{type(error).__name__}: {error}",)}
            if warnings != self._shown:
                logging.getLogger(__name__).exception("Could not check the wiring.")
            self._show(warnings, [], can_undo=False)

    def earlier_selector(self) -> str | None:
        """What has already used the target of the widget's rows to prepare its data."""
        data = self.widget.data
        if marked := reduced_by(data):
            return marked
        with self._failing_safely():
            workflow = self._canvas().read()
            if workflow is not None and (link := workflow.own.data_link) is not None:
                names = [choice.name for choice in reversed(informed_choices(link, link))]
                return " → ".join(dict.fromkeys(names)) or None
        return shown_by(data)

    def _review(self) -> tuple[Warnings, Rewiring]:
        if (workflow := self._canvas().read()) is None:
            return {}, []
        review = Review(workflow, self._belongings)
        return review.warnings, review.rewiring

    def check(self) -> None:
        with self._failing_safely():
            self._show(*self._review(), self._canvas().can_undo())

    def _show(self, warnings: Warnings, rewiring: Rewiring, can_undo: bool) -> None:
        for name in self._shown.keys() - warnings.keys():
            getattr(self.widget.Warning, name).clear()
        for name, arguments in warnings.items() - self._shown.items():
            getattr(self.widget.Warning, name)(*arguments)
        self._shown = warnings
        if rewiring:
            is_for_groups = warnings.keys() == {"split_groups"}
            self.rewire_button.setText(_KEEP_TOGETHER if is_for_groups else _SELECT_INSIDE)
            self.rewire_button.setToolTip(as_html("\n".join(map(describe, rewiring))))
        self.hint.setText(_CHAIN if rewiring and not warnings else "")
        self.rewire_button.setVisible(bool(rewiring))
        self.undo_button.setVisible(can_undo)
        self.setVisible(bool(rewiring) or can_undo)

    def rewire(self) -> None:
        """Cure all that has one cure, as one step of the canvas's Undo."""
        with self._failing_safely():
            if rewiring := self._review()[1]:
                self._canvas().rewire(rewiring)
            self.check()

    def undo(self) -> None:
        with self._failing_safely():
            self._canvas().undo()
            self.check()
