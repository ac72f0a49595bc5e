"""Rough handling of a live workflow."""

import gc
import random

import numpy as np
import pytest
from AnyQt.QtCore import QCoreApplication, QEvent
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QAbstractSpinBox, QCheckBox, QComboBox
from Orange.data import Table
from Orange.widgets.evaluate import owtestandscore

from orangecontrib.reduct.preprocess.preprocessor import run_chain
from orangecontrib.reduct.widgets.bases.selector import SelectorWidget
from orangecontrib.reduct.widgets.tasks.selecting import Outcome
from tools.driver import SELECTOR_WIDGETS, WIDGETS
from tools.headless import Workflow, busy_threads, wait_until

from ..awkward import CASES
from ..samples import as_table, noise

N_STEPS, ROUND = 300, 30
TESTER = "Test and Score"


class Soak:
    def __init__(self, folder):
        self.random, self.folder, self.flow = random.Random(0), folder, Workflow()
        self.n_added = 0
        tables = [Table("iris"), Table("zoo")[::2], as_table(*noise(0, 40, 60))]
        for number, table in enumerate([*tables, CASES["one class"].table]):
            table.save(path := str(folder / f"{number}.tab"))
            self.flow.add_file(path, f"File {number}")
        self.flow.add("kNN")
        self.flow.add(TESTER, n_folds=0)
        self.flow.link("File 0", "Data", TESTER)
        self.flow.link("kNN", "Learner", TESTER)

    def ours(self, kinds=WIDGETS):
        names = [kind.name for kind in kinds]
        return [node.title for node in self.flow.scheme.nodes if node.description.name in names]

    def unlink(self, sink, channel):
        for link in self.flow.scheme.find_links(sink_node=self.flow.node(sink)):
            if link.sink_channel.name == channel:
                self.flow.scheme.remove_link(link)

    def add(self, _title=None):
        if len(self.ours()) < 5:
            self.n_added += 1
            title = f"Widget {self.n_added}"
            self.flow.add(self.random.choice(WIDGETS).name, title)
            self.swap_data(title)

    def delete(self, title):
        self.flow.scheme.remove_node(self.flow.node(title))

    def swap_data(self, title):
        self.unlink(title, "Data")
        if self.random.random() < 0.85:
            self.flow.link(f"File {self.random.randrange(4)}", "Data", title)

    def connect(self, title):
        selectors = self.ours(SELECTOR_WIDGETS)
        if title not in selectors:
            return
        # Only to later widgets, so that there is no loop.
        sink = self.random.choice([TESTER, *selectors[selectors.index(title) + 1 :]])
        source, output, channel = self.random.choice(
            [
                (title, "Preprocessor", "Preprocessor"),
                (title, "Reduced Data", "Data"),
                ("kNN", "Learner", "Learner"),
            ]
        )
        self.unlink(sink, channel)
        self.flow.link(source, output, sink, channel)

    def change_setting(self, title):
        area = self.flow[title].controlArea
        controls = area.findChildren((QAbstractSpinBox, QCheckBox, QComboBox))
        control = self.random.choice([c for c in controls if c.isEnabled()])
        if isinstance(control, QAbstractSpinBox):
            control.stepBy(self.random.choice([-3, -1, 1]))
        elif isinstance(control, QCheckBox):
            if "shuffled" not in control.text():  # twenty times the work
                control.click()
        elif control.count():
            control.setCurrentIndex(index := self.random.randrange(control.count()))
            control.activated.emit(index)

    def cancel(self, title):
        self.flow[title].cancel_button.click()

    def show(self, title):
        self.flow[title].setVisible(not self.flow[title].isVisible())

    def reopen(self, _title):
        links = self.flow.links()
        self.flow.save(self.folder / "saved.ows")
        self.flow.close()
        self.flow = Workflow(self.folder / "saved.ows", trusted=True)
        assert self.flow.links() == links

    def step(self):
        actions = {
            self.add: 8,
            self.delete: 4,
            self.swap_data: 8,
            self.connect: 8,
            self.change_setting: 16,
            self.cancel: 2,
            self.show: 3,
            self.reopen: 0.6,
        }
        (action,) = self.random.choices(list(actions), list(actions.values()))
        action(self.random.choice(titles)) if (titles := self.ours()) else self.add()
        QTest.qWait(self.random.choice([0, 1, 10, 30]))

    def check_outputs(self):
        """What each selector last sent is what its present inputs and settings give."""
        self.flow.settle()
        for title in self.ours(SELECTOR_WIDGETS):
            self._check_output(title)

    def _check_output(self, title):
        """Apart from `settle`, as a traceback kept from its events would pin these locals."""
        widget, node = self.flow[title], self.flow.node(title)
        sent = self.flow.scheme.signal_manager._SignalManager__node_outputs[node]
        reduced, recipe = (
            next(iter(sent[node.output_channel(name)].outputs.values()))
            for name in ("Reduced Data", "Preprocessor")
        )
        last = getattr(recipe, "preprocessors", [recipe])[-1].selector
        assert last.get_params() == widget.selector().get_params()
        if widget.data is None or (widget.Warning.cancelled.is_shown() and widget.outcome is None):
            assert reduced is None
        elif reduced is None:
            with pytest.raises(ValueError):
                run_chain(recipe, widget.data)
        else:
            assert reduced.domain == run_chain(recipe, widget.data)[-1].result.domain
            assert np.array_equal(reduced.ids, widget.data.ids)


def count_alive(kind):
    wait_until(lambda: not busy_threads(), 30)
    for _ in range(2):
        QCoreApplication.sendPostedEvents(None, QEvent.DeferredDelete)
        QTest.qWait(10)
        gc.collect()
    return sum(issubclass(type(thing), kind) for thing in gc.get_objects())


def test_soak(tmp_path, qtbot, monkeypatch):
    """qtbot fails the test on any exception in the event loop."""
    # pytest keeps logged tracebacks, and with them the widgets in their frames.
    monkeypatch.setattr(owtestandscore.log, "disabled", True)
    before = count_alive(Outcome), count_alive(SelectorWidget)
    soak = Soak(tmp_path)
    n_objects = []
    for _ in range(N_STEPS // ROUND):
        for _ in range(ROUND):
            soak.step()
        soak.check_outputs()
        assert count_alive(Outcome) - before[0] <= 10
        n_objects.append(len(gc.get_objects()))
    assert n_objects[-1] < 1.05 * max(n_objects[:5])
    soak.flow.close()
    assert count_alive(Outcome) <= before[0]
    assert count_alive(SelectorWidget) <= before[1]
