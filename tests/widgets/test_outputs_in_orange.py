"""The outputs in Orange's own widgets."""

import pickle

import numpy as np
import pytest
from AnyQt.QtCore import Qt

from ..samples import ROOT, feature_names
from .flows import TESTER


def add_file(workflow, name, title="File"):
    return workflow.add_file(ROOT / "tutorials" / "data" / f"{name}.csv", title)


def proposal(flow, source, sink):
    (output, channel, weight), *others = flow.scheme.propose_links(
        flow.node(source), flow.node(sink)
    )
    assert all(weight > other for *_, other in others), "the canvas would have to ask"
    return output.name, channel.name


def test_proposed_links(workflow):
    flow = workflow
    add_file(flow, "noise")
    for name in ("Fisher Score", "FNDFI", "Data Table", "Compare Selectors", TESTER):
        flow.add(name)
    for sink in (TESTER, "FNDFI", "Compare Selectors"):
        flow.link("File", "Data", sink)
        assert proposal(flow, "Fisher Score", sink) == ("Preprocessor", "Preprocessor")
    assert proposal(flow, "Fisher Score", "Data Table") == ("Reduced Data", "Data")


def test_a_model_on_reduced_data_predicts_on_full_tables(workflow):
    table = add_file(workflow, "tumors")
    for name in ("RNRS", "Tree", "Predictions"):
        workflow.add(name)
    workflow.link("File", "Data", "RNRS")
    workflow.link("RNRS", "Reduced Data", "Tree", "Data")
    workflow.link("Tree", "Model", "Predictions", "Predictors")
    workflow.link("File", "Data", "Predictions")
    workflow.settle()
    (slot,) = workflow["Predictions"].predictors
    assert np.mean(slot.results.predicted[0] == table.data.Y) > 0.95
    restored = pickle.loads(pickle.dumps(slot.predictor))
    assert np.array_equal(restored(table.data), slot.results.predicted[0])


@pytest.mark.parametrize("name", ["Fisher Score", "FNDFI", "SAMBFC", "RNRS"])
def test_the_scorer_in_rank(workflow, name):
    add_file(workflow, "tumors")
    selector, rank = workflow.add(name, show_curve=False), workflow.add("Rank")
    workflow.link("File", "Data", name)
    workflow.link("File", "Data", "Rank")
    workflow.link(name, "Scorer", "Rank")
    workflow.settle()
    model, picks = rank.ranksModel, feature_names(selector.outcome.reduced)
    assert model.headerData(model.columnCount() - 1, Qt.Horizontal) == name
    model.sort(model.columnCount() - 1, Qt.DescendingOrder)
    order = model.mapToSourceRows(np.arange(len(picks)))
    assert [feature_names(rank.data)[column] for column in order] == picks
