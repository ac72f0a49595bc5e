"""The leak guard: a warning on the node, and buttons to rewire and to undo."""

from typing import Any, NamedTuple

from AnyQt.QtCore import QTimer
from AnyQt.QtWidgets import QApplication, QHBoxLayout, QPushButton, QUndoStack, QWidget
from orangecanvas.document import commands
from orangecanvas.document.schemeedit import SchemeEditWidget
from orangecanvas.scheme.signalmanager import SignalManager

from ...preprocess.provenance import reduced_by
from ..views.text import as_html
from . import wiring

_POLL_MS = 250  # Test and Score announces no change of its sampling method


class _Findings(NamedTuple):
    reaches_tester: bool
    leak: bool
    late_split: bool
    plan: wiring.Rewiring | None  # the cure for one leak


class LeakGuard(QWidget):
    """Watches the workflow of a widget that has `data` and `Warning.leak`."""

    def __init__(self, widget: Any) -> None:
        super().__init__(widget, visible=False)
        self.widget = widget
        manager = widget.signalManager  # outside a workflow there is none, or a stand-in
        self.scheme: Any = manager.workflow() if isinstance(manager, SignalManager) else None
        self.rewire_button = QPushButton("Rewire to Select Inside the Folds", autoDefault=False)
        self.rewire_button.setToolTip(
            as_html("Sends the original data to Test and Score, and this selector as Preprocessor.")
        )
        self.undo_button = QPushButton("Undo Rewiring", autoDefault=False)
        self.rewire_button.clicked.connect(self.rewire)
        self.undo_button.clicked.connect(self.undo)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.rewire_button)
        layout.addWidget(self.undo_button)
        layout.addStretch()
        self._stack, self._stack_index = QUndoStack(self), -1
        self._timer = QTimer(self, singleShot=True, timeout=self.check)
        if self.scheme is not None:
            self.scheme.link_added.connect(self._on_link_added)
            self.scheme.link_removed.connect(self._check_soon)
            for link in self.scheme.links:
                self._on_link_added(link)

    def stop(self) -> None:
        self.scheme = None

    def _on_link_added(self, link: Any) -> None:
        link.enabled_changed.connect(self._check_soon)
        self._check_soon()

    def _check_soon(self) -> None:
        self._timer.start(0)

    def _node(self) -> Any:
        return self.scheme and self.scheme.node_for_widget(self.widget)

    def earlier_selector(self) -> str | None:
        """The selector that has already chosen the features of the widget's data from its rows."""
        data, node = self.widget.data, self._node()
        return reduced_by(data) or (node and wiring.earlier_selector(self.scheme, node, data))

    def _inspect(self) -> _Findings:
        scheme, node, seen = self.scheme, self._node(), self.widget.data
        reached = [] if node is None else wiring.arrivals(scheme, node, wiring.is_tester)
        leaks = [arrival for arrival in reached if wiring.is_leak(scheme, arrival, seen)]
        plans = (wiring.plan_rewiring(scheme, leak, node) for leak in leaks)
        late_split = any(wiring.is_late_split(scheme, arrival, seen) for arrival in reached)
        return _Findings(bool(reached), bool(leaks), late_split, next(filter(None, plans), None))

    def _can_undo(self) -> bool:
        index = self._stack.index()
        return index == self._stack_index and self._stack.undoText() == "Rewire"

    def check(self) -> None:
        if self.scheme is None:
            return
        (reached, leak, late_split, plan), warnings = self._inspect(), self.widget.Warning
        for message, applies in ((warnings.leak, leak), (warnings.late_split, late_split)):
            if applies != message.is_shown():
                message(shown=applies)
        self.rewire_button.setVisible(plan is not None)
        self.undo_button.setVisible(self._can_undo())
        self.setVisible(plan is not None or self._can_undo())
        if reached or self._can_undo():
            self._timer.start(_POLL_MS)

    def rewire(self) -> None:
        """Cure every leak that has one cure, as one step of the canvas's Undo."""
        for editor in QApplication.allWidgets():
            if isinstance(editor, SchemeEditWidget) and editor.scheme() is self.scheme:
                self._stack = editor.undoStack()
        if self._inspect().plan is None:
            return
        self._stack.beginMacro("Rewire")
        while plan := self._inspect().plan:
            for link in plan.remove:
                self._stack.push(commands.RemoveLinkCommand(self.scheme, link))
            for link in plan.add:
                self._stack.push(commands.AddLinkCommand(self.scheme, link))
        self._stack.endMacro()
        self._stack_index = self._stack.index()
        self.check()

    def undo(self) -> None:
        if self._can_undo():
            self._stack.undo()
        self.check()
