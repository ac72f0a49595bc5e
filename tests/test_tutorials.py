"""Each tutorial opens without a prompt, and shows what its notes promise."""

import numpy as np
import pytest
from Orange.evaluation import CA

from orangecontrib.reduct.widgets.plots.fndfi import told_given_picks
from tools.headless import Workflow
from tools.lessons import LESSONS
from tools.tutorials import page

from .samples import ROOT, feature_names


def accuracy(tester):
    (slot,) = tester.learners.values()
    return CA(slot.results.value)[0]


def picks(widget):
    return feature_names(widget.outcome.reduced)


def score(widget):
    return widget.assessment.curve.selection.mean


def alone_and_knowing_the_first_pick(fndfi, name):
    selection, column = fndfi.outcome.selection, fndfi.outcome.table.domain.index(name)
    return selection.relevance[column], told_given_picks(selection, column)[0]


def first_steps(flow):
    best = flow["Best Features"]
    assert len(picks(best)) < 15
    assert 0.93 < score(best) == pytest.approx(best.assessment.curve.all_features.mean, abs=0.02)


def a_numeric_target(flow):
    best = flow["Best Features"]
    assert set(picks(best)[:2]) == {"body mass index", "triglycerides (log)"}
    assert score(best) == pytest.approx(0.5, abs=0.05)


def gene_data(flow):
    ranked, fndfi = picks(flow["Fisher Score"]), flow["FNDFI"]
    assert {name[-2] for name in ranked[:5]} == {"A"}
    assert sorted(name[-2] for name in picks(fndfi)) == ["A", "B", "C"]
    for name in ranked[:12]:
        if name not in picks(fndfi):
            alone, knowing = alone_and_knowing_the_first_pick(fndfi, name)
            assert knowing < alone / 3
    assert accuracy(flow["Test and Score"]) > 0.8


def which_features_are_real(flow):
    found = picks(flow["Real genes"])
    assert sum("(" in name for name in found) == 36 >= len(found) - 2
    assert picks(flow["Real noise?"]) == []
    fisher = flow["Best noise"]
    assert fisher.assessment.curve.chosen[picks(fisher)[0]] > 5
    titles, winner = fisher.explanation.table.view.texts(fisher.outcome.selection.selected[:1])
    assert winner[titles.index("Beats chance")].startswith("no")


def leak_trap(flow):
    assert accuracy(flow["Wrong"]) > 0.85
    assert accuracy(flow["Right"]) == pytest.approx(0.5, abs=0.07)
    assert list(flow["Select first"].Warning.active)
    assert not list(flow["Select in folds"].Warning.active)


def samples_from_the_same_patient(flow):
    assert "patient" in flow["Fisher Score"].details.text()
    assert accuracy(flow["By sample"]) > 0.95
    assert accuracy(flow["By patient"]) < 0.8
    flow["Fisher Score"].guard.rewire_button.click()
    flow.settle()
    assert accuracy(flow["By sample"]) == accuracy(flow["By patient"])


def a_rare_class_and_a_giveaway(flow):
    given, without = flow["As given"], flow["Without the survey"]
    left = given.data.domain.class_var.values.index("left")
    assert np.bincount(given.data.Y.astype(int))[left] == 0.04 * 1000
    assert given.leave_out_button.text() == "Leave Out exit survey"
    assert score(given) > 0.98
    assert set(picks(without)[:2]) == {"complaints", "months as a customer"}
    assert 0.7 < score(without) < 0.85
    results = flow["Confusion Matrix"].results
    assert np.mean(results.actual[results.predicted[0] == left] == left) < 0.5


def features_that_work_together(flow):
    fisher, fndfi = flow["Fisher Score"], flow["FNDFI"]
    assert "water" not in picks(fisher)
    assert picks(fndfi) == ["light", "water"]
    alone, knowing = alone_and_knowing_the_first_pick(fndfi, "water")
    assert alone < 0.02 < 0.3 < knowing
    _, by_fisher, by_fndfi = flow["Compare Selectors"].outcome.comparison.entries
    assert max(score(fisher), by_fisher.overall.mean) < 0.7
    assert min(score(fndfi), by_fndfi.overall.mean) > 0.85
    assert fndfi.outcome.giveaway is None


def choosing_k_and_the_radius(flow):
    points = flow["Size by hand"].assessment.curve.points
    assert points[1].mean < points[5].mean == pytest.approx(points[20].mean, abs=0.025)
    sizes = flow["Radius by Auto"].outcome.selection.tuning.sizes
    assert np.all(sizes[0] < sizes[-1])


def comparing_selectors(flow):
    scores = [entry.overall for entry in flow["Compare Selectors"].outcome.comparison.entries[1:]]
    assert np.ptp([each.mean for each in scores]) < min(np.ptp(each.folds) for each in scores)
    assert len(flow["ROC Analysis"].classifier_names) == 4
    assert "output is ready" in flow["RNRS"].headline.text()


def predicting_on_new_data(flow):
    (slot,) = flow["Predictions"].predictors
    is_right = slot.results.predicted[0] == flow["New cases"].data.Y
    assert len(is_right) == 20
    assert is_right.sum() >= 18
    assert "lacks worst concave points" in str(*flow["Refused"].Error.active)


def a_tree_and_a_nomogram(flow):
    kept = picks(flow["Best Features"])
    for model in (flow["Tree Viewer"].model, flow["Nomogram"].classifier):
        assert [variable.name for variable in model.original_domain.attributes] == kept
    assert not list(flow["Best Features"].Warning.active)


def neighborhoods(flow):
    plane = flow["Neighborhood Explorer"].outcome.plane
    small, large = plane.crisp(0.05), plane.crisp(0.2)
    assert large.dependency < small.dependency < plane.crisp(0).dependency == 1
    assert large.entropy > small.entropy


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.file)
def test_tutorial(lesson, qtbot):
    flow = Workflow(ROOT / "tutorials" / f"{lesson.file}.ows")
    flow.settle()
    assert flow.scheme.description == lesson.story
    assert len(flow.scheme.nodes) == len(lesson.nodes)
    failed = {node.title for node in flow.scheme.nodes if list(flow[node.title].Error.active)}
    assert failed <= {"Refused"}
    globals()[lesson.file[3:].replace("-", "_")](flow)
    flow.close()


def test_the_page_of_tutorials_is_up_to_date():
    written = (ROOT / "docs" / "tutorials.md").read_text(encoding="utf-8")
    assert written == page(), "Run python -m tools.tutorials"
