"""A table of leaky and honest workflows, and a guard that cannot read the canvas."""

import sys

import pytest
from Orange.data import Table
from Orange.preprocess import Discretize, EntropyMDL
from Orange.widgets.data import owdiscretize

from orangecontrib.reduct import FisherScore
from orangecontrib.reduct.preprocess import SelectFeatures
from orangecontrib.reduct.widgets import guard
from orangecontrib.reduct.widgets.owfndfi import OWFNDFI
from tools.driver import Driver

from ..samples import as_table, noise
from .flows import TESTER, choose, warnings_of, wire

WHOLE = "Noise > Fisher Score\n"
SAMPLED = "Noise > Data Sampler\nData Sampler, Data Sample > Fisher Score\n"
REDUCED = "Fisher Score, Reduced Data > "
BY_LIST = """
    Fisher Score, Features > Select Columns, Features
    Select Columns > Constant
    Constant, Model > Predictions, Predictors
"""
WORKFLOWS = {
    "permutation plot": (WHOLE + REDUCED + "Permutation Plot", {"leak_past_learner"}),
    "parameter fitter": (WHOLE + REDUCED + "Parameter Fitter", {"leak_past_learner"}),
    "rank with our scorer": (
        """
        Noise > Rank
        Fisher Score, Scorer > Rank, Scorer
        Rank, Reduced Data > Test and Score
        """,
        {"leak"},
    ),
    "rank before our preprocessor": (
        """
        Noise > Rank
        Rank, Reduced Data > Test and Score
        Fisher Score, Preprocessor > Test and Score, Preprocessor
        """,
        {"earlier_leak"},
    ),
    "rows held out afterwards": (
        WHOLE + REDUCED + "Data Sampler\nData Sampler, Remaining Data > Predictions",
        {"late_split"},
    ),
    "features, then rows held out": (
        WHOLE
        + BY_LIST
        + """
        Noise > Data Sampler
        Data Sampler, Data Sample > Select Columns
        Data Sampler, Remaining Data > Predictions
        """,
        {"late_split"},
    ),
    "features, then cut files": (
        WHOLE + BY_LIST + "Train > Select Columns\nTest > Predictions",
        {"late_split"},
    ),
    "features from the training file": (
        BY_LIST + "Train > Fisher Score\nTrain > Select Columns\nTest > Predictions",
        set(),
    ),
    "our model on a cut file": (
        WHOLE + "Fisher Score, Model > Predictions, Predictors\nTest > Predictions",
        {"late_split"},
    ),
    "rows held out first": (
        SAMPLED
        + """
        Fisher Score, Model > Predictions, Predictors
        Data Sampler, Remaining Data > Predictions
        """,
        set(),
    ),
    "rows without a class": (
        WHOLE + "Fisher Score, Model > Predictions, Predictors\nUnlabelled > Predictions",
        set(),
    ),
    "predicting the training data": (
        WHOLE + "Fisher Score, Model > Predictions, Predictors\nNoise > Predictions",
        set(),
    ),
    "a choice applied to fresh rows": (
        WHOLE
        + """
        Fresh > Apply Domain
        Fisher Score, Reduced Data > Apply Domain, Template Data
        Apply Domain, Transformed Data > Test and Score
        """,
        set(),
    ),
    "data with folds": (WHOLE + "Fisher Score, Data with Folds > Test and Score", set()),
}


@pytest.mark.parametrize(("lines", "expected"), WORKFLOWS.values(), ids=WORKFLOWS)
def test_a_workflow(workflow, files, lines, expected):
    wire(workflow, files, lines)
    assert warnings_of(workflow) == expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Best Features", "leak"),
        ("Relevant Features", "leak"),
        ("Compare Selectors", "consensus_leak"),
    ],
)
def test_every_widget_guards_its_lists(workflow, files, title, expected):
    lines = f"""
        Signal > {title}
        Signal > Select Columns
        {title}, Features > Select Columns, Features
        Select Columns > Test and Score
    """
    wire(workflow, files, lines)
    assert warnings_of(workflow, title) == {expected}
    workflow["Select Columns"].controls.use_input_features.click()
    workflow["Select Columns"].reset()
    assert warnings_of(workflow, title) == set()


def test_a_leak_through_another_widget_warns_but_has_no_button(workflow, files):
    wire(workflow, files, WHOLE + REDUCED + "Impute\nImpute > Test and Score")
    assert warnings_of(workflow) == {"leak"}
    assert "Test and Score will report too high" in workflow["Fisher Score"].notices.text()
    assert workflow["Fisher Score"].guard.rewire_button.isHidden()
    choose(workflow, "TestOnTrain")
    assert warnings_of(workflow) == set()
    choose(workflow, "LeaveOneOut")
    assert warnings_of(workflow) == {"leak"}
    workflow.scheme.links[-1].set_enabled(False)
    assert warnings_of(workflow) == set()


def test_a_selector_that_drops_nothing_is_no_leak(workflow, files):
    workflow.add("Fisher Score", n_features_to_select=40, show_curve=False)
    wire(workflow, files, WHOLE + REDUCED + TESTER)
    assert warnings_of(workflow) == set()


@pytest.mark.parametrize(("selected_on", "expected"), [("Noise", {"late_split"}), ("Train", set())])
def test_separate_test_data_even_if_the_values_were_changed(workflow, files, selected_on, expected):
    workflow.add("Continuize", cont_var_hints={"": 2})
    lines = f"""
        {selected_on} > Continuize
        Continuize > Fisher Score
        Train again > Apply Domain
        Fisher Score, Reduced Data > Apply Domain, Template Data
        Apply Domain, Transformed Data > Test and Score
        Test > Test and Score, Test Data
    """
    wire(workflow, files, lines)
    assert warnings_of(workflow) == {"leak"}  # the training file was opened twice
    assert workflow["Fisher Score"].data.domain[0].compute_value is not None
    choose(workflow, "TestOnTest")
    assert warnings_of(workflow) == expected


@pytest.mark.filterwarnings("ignore:Fisher Score has already chosen")
def test_a_saved_reduced_table_is_still_known(workflow, files):
    SelectFeatures(FisherScore(5))(Table(str(files / "Noise.csv"))).save(str(files / "Saved.csv"))
    lines = "Saved > Test and Score\nFNDFI, Learner > Test and Score, Learner"
    wire(workflow, files, lines)
    assert warnings_of(workflow, "FNDFI") == {"earlier_leak"}
    assert "Fisher Score has already used the target" in workflow["FNDFI"].notices.text()


def test_a_choice_that_went_through_files_without_a_mark(workflow, files):
    wire(workflow, files, WHOLE)
    workflow.settle()
    chosen = workflow["Fisher Score"].outcome.reduced.domain
    for name in ("Train", "Test", "Fresh"):
        Table(str(files / f"{name}.csv")).transform(chosen).save(str(files / f"Cut {name}.csv"))
    wire(workflow, files, "Cut Train > Test and Score\nCut Test > Test and Score, Test Data")
    choose(workflow, "TestOnTest")
    assert warnings_of(workflow) == {"late_split"}
    workflow.scheme.remove_link(workflow.scheme.links[-1])
    wire(workflow, files, "Cut Fresh > Test and Score, Test Data")
    assert warnings_of(workflow) == set()


def test_the_pair_that_relevant_features_sends(workflow, files):
    lines = """
        Xor > Relevant Features
        Xor > Select Columns
        Relevant Features, Selected Pair > Select Columns, Features
        Select Columns > Test and Score
    """
    wire(workflow, files, lines)
    assert warnings_of(workflow, "Relevant Features") == {"leak"}


def _steps(*steps):
    return {"storedsettings": {"name": "", "preprocessors": list(steps)}}


def _hints(method, *arguments):
    return {"var_hints": {None: owdiscretize.VarHint(method, arguments)}}


@pytest.mark.parametrize(
    ("title", "output", "settings", "is_supervised"),
    [
        ("Rank", "Reduced Data", {}, True),
        ("Preprocess", "Preprocessed Data", _steps(("orange.preprocess.fss", {"k": 5})), True),
        ("Preprocess", "Preprocessed Data", _steps(("orange.preprocess.scale", {})), False),
        ("Discretize", "Data", _hints(owdiscretize.Methods.MDL), True),
        ("Discretize", "Data", _hints(owdiscretize.Methods.EqualFreq, 3), False),
    ],
)
def test_oranges_own_steps_upstream(workflow, files, title, output, settings, is_supervised):
    workflow.add(title, **settings)
    wire(workflow, files, f"Signal > {title}\n{title}, {output} > FNDFI")
    workflow.settle()
    assert workflow["FNDFI"].outcome.request.reduced_by == (title if is_supervised else None)


def test_a_choice_applied_to_the_same_file_is_optimistic(workflow, files):
    lines = """
        Noise again > Apply Domain
        Fisher Score, Reduced Data > Apply Domain, Template Data
        Apply Domain, Transformed Data > FNDFI
    """
    wire(workflow, files, WHOLE + lines)
    workflow.settle()
    assert workflow["FNDFI"].outcome.request.reduced_by == "Fisher Score"


def test_bins_by_entropy_are_noticed_without_a_workflow():
    binned = Discretize(EntropyMDL())(as_table(*noise(0)))
    widget = Driver(OWFNDFI, show_curve=False).send(data=binned)
    assert widget.outcome.request.reduced_by == "Discretize by entropy"


def _without_a_module(monkeypatch, workflow, module):
    monkeypatch.delitem(sys.modules, f"{guard.__name__}.adapter", raising=False)
    monkeypatch.setitem(sys.modules, module, None)


BREAKAGES = {
    "import": lambda *given: _without_a_module(*given, "orangecanvas.document.schemeedit"),
    "widget": lambda *given: _without_a_module(*given, "Orange.widgets.data.owrank"),
    "attribute": lambda patch, flow: patch.delattr(type(flow[TESTER]), "TestOnTrain"),
}


@pytest.mark.parametrize("breakage", BREAKAGES.values(), ids=BREAKAGES)
def test_a_changed_orange_costs_only_the_check(workflow, files, monkeypatch, breakage):
    workflow.add(TESTER)
    breakage(monkeypatch, workflow)
    wire(workflow, files, WHOLE + REDUCED + TESTER)
    assert warnings_of(workflow) == {"unchecked_wiring"}
    assert "could not check the wiring" in workflow["Fisher Score"].notices.text()
    assert len(workflow[TESTER].data.domain.attributes) == 5
    monkeypatch.undo()
    assert warnings_of(workflow) == {"leak"}
