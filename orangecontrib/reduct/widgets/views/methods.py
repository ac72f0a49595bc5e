"""The paragraph that opens a report, to paste into a methods section."""

from importlib.metadata import version

import numpy as np
from Orange.data import Table

from ...core.parameters import AUTO, SIZE
from ...core.wording import counted, listed
from ...evaluation.bench import Step
from ...evaluation.study import Study
from ...preprocess import SelectFeatures
from ...preprocess.bench import SEED
from ...preprocess.preprocessor import named_columns
from ...selectors.base import Selector
from ...selectors.selection import Selection
from ...validation.folds import Folds, Verdict
from ..tasks.assessing import Assessment
from ..tasks.selecting import Outcome
from . import sentences

_MOST_CLASSES, _MOST_FEATURES = 10, 30
_VERDICTS = {
    Verdict.BEATS_CHANCE: "",
    Verdict.RANKS_WELL: "That could be luck, but the rows were ranked better than luck would.",
    Verdict.CHANCE: "That was no better than chance.",
    Verdict.TOO_FEW: "There were too few cases to tell whether that beats chance.",
}


def describe_data(data: Table, study: Study) -> str:
    target, features = data.domain.class_var, counted(len(data.domain.attributes), "feature")
    rows = counted(len(data), "weighted row" if data.has_weights() else "row")
    opening = f"The data had {rows} and {features}; the target was {target.name}"
    truth = study.truth
    if truth.values is not None:
        return f"{opening}, a number from {truth.values.min():,.10g} to {truth.values.max():,.10g}."
    largest = np.lexsort((np.array(study.class_names), -truth.class_weights))
    classes = (f"{study.class_names[c]} ({truth.class_weights[c]:,.0f})" for c in largest)
    return f"{opening}, with the classes {listed(classes, truth.n_classes, _MOST_CLASSES)}."


def _value(value: object) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(getattr(value, "name", value))


def describe_step(step: Step, selection: Selection | None = None) -> str:
    """Its name, source and parameters, with the values that Auto chose."""
    if not isinstance(step, SelectFeatures):
        return f"Orange's {step!r}"
    selector, chosen = step.selector, {} if selection is None else selection.chosen
    shared, settings = Selector().get_params(), []
    for name, value in selector.get_params(deep=False).items():
        is_shared_default = name in shared and (
            value == shared[name] or not isinstance(value, bool)
        )
        if is_shared_default or (value is None and name not in selector.allowed):
            continue
        label = "features to keep" if name == SIZE else name.replace("_", " ")
        if value == AUTO and name in chosen:
            settings.append(f"{label} = {_value(chosen[name])}, chosen automatically")
        else:
            settings.append(f"{label} = {_value(value)}")
    name = f"{selector.full_name} ({selector.title})" if selector.full_name else selector.title
    source = f" [{selector.citation}]" if selector.citation else ""
    return f"{name}{source} with {'; '.join(settings)}" if settings else f"{name}{source}"


def _describe_chain(outcome: Outcome) -> list[str]:
    parts = []
    for number, (step, given, selection, result) in enumerate(outcome.stages):
        before, after = len(given.domain.attributes), len(result.domain.attributes)
        opening = "Then" if number else "First" if len(outcome.stages) > 1 else "To select features"
        effect = (
            f"left {after:,} features" if selection is None else f"kept {after:,} of {before:,}"
        )
        parts.append(f"{opening} we applied {describe_step(step, selection)}, which {effect}.")
    selector = outcome.stages[-1].step.selector
    for parameter, verb in (("always_keep", "Always kept"), ("never_use", "Never used")):
        if names := named_columns(selector, parameter):
            parts.append(f"{verb}: {listed(names, len(names), _MOST_FEATURES)}.")
    if kept := [variable.name for variable in outcome.reduced.domain.attributes]:
        parts.append(f"Kept, in order: {listed(kept, len(kept), _MOST_FEATURES)}.")
    return parts


def describe_validation(study: Study, folds: Folds, learners: str, is_honest: bool) -> str:
    if study.grouping.ordered_by:
        scheme = f"validation on the later half of the dates, in {len(folds)} parts"
    else:
        grouped = ", grouped" if study.grouping.groups is not None or study.n_copies else ""
        scheme = f"stratified{grouped} {len(folds)}-fold cross-validation (seed {SEED})"
    rows = f" on a sample of {len(study.truth):,} rows" if study.is_sampled else ""
    scope = "preparation, selection and any tuning" if is_honest else "these steps alone"
    return (
        f"Performance was estimated for {learners} by {scheme}{rows}, with {scope} redone on the "
        "training rows of every fold, and scored on the pooled predictions."
    )


def _describe_result(outcome: Outcome, assessment: Assessment) -> list[str]:
    curve, reduced_by = assessment.curve, outcome.request.reduced_by
    learner = (
        "nearest neighbors on standardized features"
        if assessment.learner is None
        else assessment.learner.name
    )
    metric = curve.folds.metric
    baselines = f"{sentences.figure(metric, curve.chance)} by guessing"
    if curve.all_features is not None:
        baselines = (
            f"{sentences.figure(metric, curve.all_features.mean)} with all features and {baselines}"
        )
    parts = [
        describe_validation(curve.bench.study, curve.folds, learner, is_honest=not reduced_by),
        f"{metric.title} was {sentences.with_interval(curve.selection)}, against {baselines}.",
        _VERDICTS[curve.verdict],
        sentences.two_class_figures(curve),
        sentences.instability(outcome, curve),
    ]
    if (without := assessment.without) is not None:
        names = listed(without.names, len(without.names))
        parts.append(f"Without {names}, it was {sentences.with_interval(without.estimate)}.")
    if reduced_by:
        parts.append(
            f"This is optimistic, as {reduced_by} had already used the target of all rows."
        )
    return parts


def describe_software() -> str:
    ours, host = version("Orange3-Reduct"), version("Orange3")
    return f"The software was Orange3-Reduct {ours} in Orange {host}."


def methods_paragraph(outcome: Outcome, assessment: Assessment | None) -> str:
    parts = [
        describe_data(outcome.request.data, outcome.bench.study),
        *sentences.preparation_remarks(outcome),
        *_describe_chain(outcome),
        "" if outcome.giveaway is None else outcome.giveaway.sentence(),
    ]
    if assessment is None:
        parts.append("Performance was not estimated.")
    else:
        parts += _describe_result(outcome, assessment)
    return " ".join(filter(None, [*parts, describe_software()]))
