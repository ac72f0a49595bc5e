"""All that the guard knows of the canvas and of other widgets.

Any of it may fail with another version of Orange, so only the panel imports it, and lazily.
"""

import logging
from importlib.util import find_spec

from AnyQt.QtCore import QTimer
from AnyQt.QtWidgets import QApplication, QUndoStack
from Orange.base import Learner, Model
from Orange.data import Table
from Orange.data.sql.table import SqlTable
from Orange.evaluation import Results
from Orange.preprocess.preprocess import Preprocess
from Orange.preprocess.score import Scorer
from Orange.widgets.widget import AttributeList, OWWidget
from orangecanvas.document import commands
from orangecanvas.document.schemeedit import SchemeEditWidget
from orangecanvas.registry import InputSignal, OutputSignal
from orangecanvas.scheme import Scheme, SchemeLink, SchemeNode
from orangecanvas.scheme.signalmanager import SignalManager
from orangecanvas.utils import qualified_name

from ...preprocess.preprocessor import group_choice, steps_of
from ...preprocess.provenance import reduced_by
from ...preprocess.supervised import supervised_name
from .workflow import Connection, Link, Node, Outlet, Port, Rewiring, Role, Testing, Workflow

# Widgets go by their modules and channels by their ids, as their names are translated.
_TEST_AND_SCORE = "Orange.widgets.evaluate.owtestandscore"
_PREDICTIONS = "Orange.widgets.evaluate.owpredictions"
_RESAMPLERS = (
    "Orange.widgets.evaluate.owpermutationplot",
    "Orange.widgets.evaluate.owparameterfitter",
)
_RANK = "Orange.widgets.data.owrank"
_PREPROCESS = "Orange.widgets.data.owpreprocess"
_DISCRETIZE = "Orange.widgets.data.owdiscretize"
_OURS = __name__.rsplit(".", 2)[0]

_TABLE_PORTS = {
    "test_data": Port.TEST_DATA,
    "template_data": Port.TEMPLATE,
    "data_subset": None,
    "subset": None,
}
_PORTS = {
    AttributeList: Port.FEATURES,
    Model: Port.MODEL,
    Preprocess: Port.PREPROCESSOR,
    Learner: Port.LEARNER,
    Scorer: Port.SCORER,
}
_REWIRE = "Rewire"

for _name in (_TEST_AND_SCORE, _PREDICTIONS, *_RESAMPLERS, _RANK, _PREPROCESS, _DISCRETIZE):
    if find_spec(_name) is None:  # the guard would silently overlook it
        raise ImportError(f"Orange has no {_name}")


def _module(node: SchemeNode) -> str:
    return node.description.qualified_name.rpartition(".")[0]


def _channel(channels: list[InputSignal | OutputSignal], name: str) -> InputSignal | OutputSignal:
    return {channel.id: channel for channel in channels}[name]


def _has_type(channels: list[InputSignal | OutputSignal], kind: type) -> bool:
    return any(qualified_name(kind) in channel.types for channel in channels)


def _port(link: SchemeLink) -> Port | None:
    for kind in link.sink_types():
        if issubclass(kind, Table):
            return _TABLE_PORTS.get(link.sink_channel.id, Port.DATA)
        for known, port in _PORTS.items():
            if issubclass(kind, known):
                return port
    return None


def _content(scheme: Scheme, link: SchemeLink) -> object:
    return next(iter(scheme.signal_manager.link_contents(link).values()), None)


def _read_tester(scheme: Scheme, node: Node) -> None:
    tester = scheme.widget_for_node(node.handle)
    _channel(node.handle.input_channels(), "test_data")  # or it would pass for the training data
    ways = {
        tester.TestOnTrain: None,
        tester.TestOnTest: Testing.HELD_OUT,
        tester.FeatureFold: Testing.BY_FEATURE,
    }
    node.role, node.fold_feature = Role.TEST_AND_SCORE, tester.fold_feature
    if not any(switch.isActive() for switch in _switches(scheme, node.handle)):
        node.testing = ways.get(tester.resampling, Testing.BY_ROW)


def _read_ours(node: Node, widget: OWWidget) -> None:
    node.groups = widget.validation.groups()
    if not hasattr(widget.Outputs, Outlet.DATA_WITH_FOLDS.value):
        return
    node.role = Role.SELECTOR
    if node.groups is None:
        node.groups = group_choice(widget.upstream)
    if (outcome := widget.outcome) is None or widget.job.is_running:
        return
    node.studied, node.study = outcome.bench.table, outcome.bench.study
    if reduced_by(outcome.reduced) != reduced_by(node.studied):
        node.reduced = outcome.reduced


class Canvas:
    """The workflow that a widget is in."""

    def __init__(self, widget: OWWidget) -> None:
        self.widget = widget
        self._stack, self._stack_index = QUndoStack(widget), -1

    @property
    def scheme(self) -> Scheme | None:
        manager = self.widget.signalManager  # outside a workflow there is none, or a stand-in
        return manager.workflow() if isinstance(manager, SignalManager) else None

    def read(self) -> Workflow | None:
        """The linked widgets. It reads no table's values, and is None outside a workflow."""
        scheme = self.scheme
        own = None if scheme is None else scheme.node_for_widget(self.widget)
        if scheme is None or own is None:
            return None
        links = [link for link in scheme.links if link.enabled]
        linked = [own, *(end for link in links for end in (link.source_node, link.sink_node))]
        nodes = {handle: _read_node(scheme, handle) for handle in dict.fromkeys(linked)}
        for link in links:
            if (port := _port(link)) is None:
                continue
            content, sink = _content(scheme, link), nodes[link.sink_node]
            is_table = isinstance(content, Table) and not isinstance(content, SqlTable)
            table = content if is_table else None
            has_choice = _has_choice(scheme, link.source_node, content)
            source, output = nodes[link.source_node], link.source_channel.id
            sink.inputs.append(Link(source, output, sink, port, table, has_choice))
        return Workflow(list(nodes.values()), nodes[own])

    def rewire(self, rewiring: Rewiring) -> None:
        """As one step of the canvas's Undo."""
        scheme, links = self.scheme, [_new_link(each) for each in rewiring]
        assert scheme is not None
        for link, connection in zip(links, rewiring, strict=True):
            if connection.brings_folds:
                _FoldSwitch(scheme, link)
        for editor in QApplication.allWidgets():
            if isinstance(editor, SchemeEditWidget) and editor.scheme() is scheme:
                self._stack = editor.undoStack()
        self._stack.beginMacro(_REWIRE)
        try:
            for link in links:
                for old in scheme.find_links(None, None, link.sink_node, link.sink_channel):
                    self._stack.push(commands.RemoveLinkCommand(scheme, old))
                self._stack.push(commands.AddLinkCommand(scheme, link))
        finally:
            self._stack.endMacro()
            self._stack_index = self._stack.index()

    def can_undo(self) -> bool:
        return self._stack.index() == self._stack_index and self._stack.undoText() == _REWIRE

    def undo(self) -> None:
        if self.can_undo():
            self._stack.undo()


def _read_node(scheme: Scheme, handle: SchemeNode) -> Node:
    node, module = Node(handle, handle.title, handle.description.name, Role.OTHER), _module(handle)
    inputs, outputs = handle.input_channels(), handle.output_channels()
    if module.startswith(_OURS):
        if hasattr(widget := scheme.widget_for_node(handle), "guard"):
            _read_ours(node, widget)
    elif module == _TEST_AND_SCORE:
        _read_tester(scheme, node)
    elif module == _PREDICTIONS:
        node.role, node.testing = Role.PREDICTIONS, Testing.HELD_OUT
    elif module in _RESAMPLERS or (_has_type(inputs, Learner) and _has_type(outputs, Results)):
        node.testing = Testing.BY_ROW
    return node


def _has_choice(scheme: Scheme, node: SchemeNode, content: object) -> bool:
    """Whether the node has used the target of its own data to arrive at what it sends."""
    module = _module(node)
    may_choose = module.startswith(_OURS) or module in (_RANK, _PREPROCESS, _DISCRETIZE)
    if not may_choose or not isinstance(content, Table | AttributeList | Model):
        return False
    widget = scheme.widget_for_node(node)
    data = widget.data
    if data is None or not data.domain.class_vars:
        return False
    if isinstance(content, Table) and not content.domain.class_vars:  # a table of scores
        return False
    if module == _DISCRETIZE:
        return any(hint.method_id.name == "MDL" for hint in widget.var_hints.values())
    if module == _PREPROCESS:
        return any(supervised_name(step, content) for step in steps_of(widget.buildpreproc()))
    features = content if isinstance(content, AttributeList) else content.domain.attributes
    if module == _RANK:
        return len(features) < len(data.domain.attributes)
    if isinstance(content, Table):
        return reduced_by(content) != reduced_by(data)
    reduced = getattr(widget.outcome, "reduced", data)  # Compare Selectors keeps none
    is_part = isinstance(content, AttributeList) and len(features) < len(reduced.domain.attributes)
    return is_part or reduced_by(reduced) != reduced_by(data)


def _new_link(connection: Connection) -> SchemeLink:
    source, sink = connection.source.handle, connection.sink.handle
    if connection.port is Port.PREPROCESSOR:
        name = "preprocessor"
    else:
        name = "train_data" if connection.sink.role is Role.TEST_AND_SCORE else "data"
    output = _channel(source.output_channels(), connection.output)
    return SchemeLink(source, output, sink, _channel(sink.input_channels(), name))


class _FoldSwitch(QTimer):
    """Has Test and Score cross-validate by fold while a link brings it Data with Folds.

    It follows the link through Undo and Redo. An Undo step of our own would keep the canvas from
    recovering after a crash, as it restores only the kinds that it knows.
    """

    def __init__(self, scheme: Scheme, link: SchemeLink) -> None:
        super().__init__(scheme, interval=20)
        self.link = link
        tester = scheme.widget_for_node(link.sink_node)
        self._resampling, self._feature = tester.resampling, tester.fold_feature
        self.timeout.connect(self._switch)
        scheme.link_added.connect(self._on_link_changed)
        scheme.link_removed.connect(self._on_link_changed)

    def _on_link_changed(self, link: SchemeLink) -> None:
        if link is self.link:
            self.start()

    def _switch(self) -> None:
        scheme = self.parent()
        switches = _switches(scheme, self.link.sink_node)
        # Undoing a later rewiring may bring back the link of an earlier one.
        for switch in switches[: switches.index(self) + 1]:
            switch.stop()
        if self.link.sink_node not in scheme.nodes:
            return
        try:
            tester = scheme.widget_for_node(self.link.sink_node)
            if self.link in scheme.links:
                self._use_folds(tester, _content(scheme, self.link))
            else:
                self._restore(tester)
        except Exception:  # the guard goes on warning that the rows are split
            logging.getLogger(__name__).exception("Could not set Test and Score's folds.")

    def _use_folds(self, tester: OWWidget, folded: Table | None) -> None:
        is_pending = self.parent().signal_manager.is_pending(self.link.sink_node)
        data = None if is_pending else tester.data
        if data is None or folded is None or data.domain is not folded.domain:
            self.start()  # new data would reset the choice
            return
        tester.fold_feature = folded.domain.metas[0]
        tester.fold_feature_changed()

    def _restore(self, tester: OWWidget) -> None:
        if self._feature in tester.feature_model:
            tester.fold_feature = self._feature
        tester.controls.resampling.buttons[self._resampling].click()


def _switches(scheme: Scheme, tester: SchemeNode) -> list[_FoldSwitch]:
    """The oldest first."""
    return [each for each in scheme.findChildren(_FoldSwitch) if each.link.sink_node is tester]
