"""What users saved with a release opens whole. Add files to stored/, and never change one."""

import ast
import pickle
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from Orange.classification import NaiveBayesLearner
from Orange.data import Table
from Orange.data.table import DomainTransformationError

from orangecontrib.reduct import RNRS
from orangecontrib.reduct.preprocess import SelectFeatures, SelectingLearner
from tools.driver import WIDGETS
from tools.headless import Workflow

FOLDER = Path(__file__).with_name("stored")
STORED = sorted(FOLDER.glob("*.ows"))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_stored_workflow_opens_whole(path, qtbot):
    saved, flow = ElementTree.parse(path), Workflow(path)
    flow.settle()
    assert len(flow.scheme.nodes) == len(saved.findall(".//node"))
    assert len(flow.scheme.links) == len(saved.findall(".//link"))
    for node in saved.findall(".//node[@project_name='Orange3-Reduct']"):
        widget = flow[node.get("title")]
        settings = ast.literal_eval(saved.find(f".//properties[@node_id='{node.get('id')}']").text)
        del settings["__version__"]
        assert {name: getattr(widget, name) for name in settings} == settings
        assert widget.outcome is not None
    flow.close()


def test_the_stored_workflows_hold_every_widget_and_channel():
    flows = [Workflow(path) for path in STORED]
    links = set().union(*(flow.links() for flow in flows))
    for widget in WIDGETS:
        for signal in widget.get_signals("outputs"):
            assert (widget.name, signal.name) in {link[:2] for link in links}
        for signal in widget.get_signals("inputs"):
            assert (widget.name, signal.name) in {link[2:] for link in links}
    for flow in flows:
        flow.close()


def test_a_saved_model_depends_on_one_name_of_ours():
    """So that keeping this name, and its attributes, keeps every saved model working."""
    model = SelectingLearner(SelectFeatures(RNRS()), NaiveBayesLearner())(Table("iris"))
    saved = pickle.dumps(model)
    assert saved.count(b"orangecontrib") == 1
    assert b"orangecontrib.reduct.preprocess.learner" in saved
    assert type(model).__name__ == "SelectedModel"
    assert {"model", "required", "always_known"} <= set(vars(model))


@pytest.mark.parametrize(("name", "n_right"), [("naive-bayes-0.1", 136), ("built-in-knn-0.2", 143)])
def test_a_stored_model_still_predicts(name, n_right):
    model, iris = pickle.loads((FOLDER / f"{name}.pkcls").read_bytes()), Table("iris")
    assert np.sum(model(iris) == iris.Y) == n_right
    with pytest.raises(DomainTransformationError, match="lacks petal length"):
        model(iris[:, :2])


def test_the_built_in_model_is_saved_as_plain_data():
    saved = (FOLDER / "built-in-knn-0.2.pkcls").read_bytes()
    model = pickle.loads(saved)
    model(Table("iris"))
    modules = set(re.findall(rb"orangecontrib[a-z_.]+", pickle.dumps(model)))
    assert modules == {
        b"orangecontrib.reduct.preprocess.learner",
        b"orangecontrib.reduct.preprocess.judge",
    }
