"""Rewire cures leaks, chains and split groups, and can be undone."""

import pytest
from orangecanvas.document.schemeedit import SchemeEditWidget

from tools.headless import wait_until

from .flows import TESTER, accuracy, choose, warnings_of, wire

LEARNER = "kNN, Learner > Test and Score, Learner\n"
RECIPE = "Fisher Score, Preprocessor > Test and Score, Preprocessor\n"
FOLDS = ("Fisher Score", "Data with Folds", TESTER, "Data")


def leak(source):
    return f"{source} > Fisher Score\nFisher Score, Reduced Data > Test and Score\n"


def button(flow, title="Fisher Score"):
    return flow[title].guard.rewire_button


def wait_for(flow, resampling):
    tester = flow[TESTER]
    wait_until(lambda: tester.resampling == getattr(tester, resampling), 60)


def test_rewiring_and_undoing(workflow, files):
    wire(workflow, files, leak("Noise") + LEARNER)
    wait_until(workflow["Fisher Score"].Warning.leak.is_shown, 60)  # with no prompting
    leaky, flattering = workflow.links(), accuracy(workflow)
    button(workflow).click()
    assert workflow.links() - leaky == {
        ("Noise", "Data", TESTER, "Data"),
        ("Fisher Score", "Preprocessor", TESTER, "Preprocessor"),
    }
    assert warnings_of(workflow) == set()
    assert accuracy(workflow) < flattering
    workflow["Fisher Score"].guard.undo_button.click()
    assert workflow.links() == leaky
    assert warnings_of(workflow) == {"leak"}


@pytest.mark.filterwarnings("ignore:Fisher Score has already chosen")
def test_wiring_both_links_is_announced(workflow, files):
    wire(workflow, files, leak("Noise") + RECIPE + LEARNER)
    assert warnings_of(workflow) == {"leak"}
    button(workflow).click()
    assert ("Noise", "Data", TESTER, "Data") in workflow.links()
    assert warnings_of(workflow) == set()


@pytest.mark.parametrize("tested", ["", "FNDFI, Reduced Data > Test and Score"])
def test_a_chain_is_rewired_whole(workflow, files, tested):
    wire(workflow, files, "Noise > Fisher Score\nFisher Score, Reduced Data > FNDFI\n" + tested)
    for title in ("Fisher Score", "FNDFI"):
        assert warnings_of(workflow, title) == ({"leak"} if tested else set())
        assert not button(workflow, title).isHidden()
    picks = workflow["FNDFI"].outcome.reduced.domain
    button(workflow, "FNDFI").click()
    for title in ("Fisher Score", "FNDFI"):
        assert warnings_of(workflow, title) == set()
        assert button(workflow, title).isHidden()
    assert ("Fisher Score", "Preprocessor", "FNDFI", "Preprocessor") in workflow.links()
    assert workflow["FNDFI"].outcome.reduced.domain == picks
    assert workflow["FNDFI"].outcome.request.reduced_by is None


def test_patients_are_kept_together_and_the_canvas_undoes_it(workflow, files):
    editor = SchemeEditWidget()
    editor.setScheme(workflow.scheme)
    wire(workflow, files, "Visits > Test and Score\n" + RECIPE + LEARNER)
    choose(workflow, "ShuffleSplit")
    assert warnings_of(workflow) == {"split_groups"}
    assert "rows with the same patient" in workflow["Fisher Score"].notices.text()
    by_row, flattering = workflow.links(), accuracy(workflow)
    button(workflow).click()
    assert workflow.links() - by_row == {("Visits", "Data", "Fisher Score", "Data"), FOLDS}
    wait_for(workflow, "FeatureFold")
    assert workflow[TESTER].fold_feature.name == "Fold"
    assert warnings_of(workflow) == set()
    assert accuracy(workflow) < flattering - 0.1
    editor.undoStack().undo()
    wait_for(workflow, "ShuffleSplit")
    assert workflow.links() == by_row
    assert warnings_of(workflow) == {"split_groups"}
    editor.undoStack().redo()
    wait_for(workflow, "FeatureFold")


def test_a_leak_on_copied_rows_is_rewired_through_the_folds(workflow, files):
    wire(workflow, files, leak("Copies"))
    assert warnings_of(workflow) == {"leak"}
    button(workflow).click()
    assert FOLDS in workflow.links()
    wait_for(workflow, "FeatureFold")
    assert warnings_of(workflow) == set()
    choose(workflow, "KFold")
    assert warnings_of(workflow) == {"split_groups"}
    button(workflow).click()
    wait_for(workflow, "FeatureFold")
    assert warnings_of(workflow) == set()
    workflow["Fisher Score"].guard.undo_button.click()
    wait_for(workflow, "KFold")
    assert warnings_of(workflow) == {"split_groups"}


def test_folds_by_the_patient_itself_need_no_cure(workflow, files):
    lines = """
        Visits > Test and Score
        Fisher Score, Preprocessor > kNN, Preprocessor
    """
    wire(workflow, files, lines + LEARNER)
    assert warnings_of(workflow) == {"split_groups"}
    choose(workflow, "FeatureFold")
    workflow["Fisher Score"].guard.check()
    assert not workflow["Fisher Score"].Warning.split_groups.is_shown()


@pytest.mark.parametrize("lines", ["Dated > Test and Score\n" + RECIPE, leak("Dated")])
def test_folds_by_date_get_no_false_repair(workflow, files, lines):
    settings = {"group_kind": "time", "group_column": "day", "n_features_to_select": 5}
    workflow.add("Fisher Score", show_curve=False, **settings)
    wire(workflow, files, lines)
    assert "cannot_follow_date" in warnings_of(workflow)
    assert button(workflow).isHidden()
