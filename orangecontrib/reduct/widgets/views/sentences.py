"""A selection's scores in words."""

from ...core.wording import counted, listed
from ...evaluation.curve import Curve
from ...evaluation.study import Study
from ...validation.estimate import Estimate
from ...validation.folds import Folds, Verdict
from ...validation.metrics import AUC, Metric
from ..tasks.assessing import Assessment
from ..tasks.selecting import Outcome

_UNSTABLE = 0.5  # the overlap between the folds' selections and the one shown
_VERDICTS = {
    Verdict.BEATS_CHANCE: "",
    Verdict.RANKS_WELL: "That could be luck, but the rows are ranked better than luck would.",
    Verdict.CHANCE: "That is no better than chance.",
    Verdict.TOO_FEW: "There are too few cases to tell whether that beats chance.",
}


def figure(metric: Metric, value: float, decimals: int = 0) -> str:
    if metric.is_percentage:
        return f"{value:.{decimals}%}"
    if metric.sign > 0:
        return (
            f"{round(value, 2 + decimals) + 0.0:.{2 + decimals}f}"  # adding 0 turns -0.00 into 0.00
        )
    return f"{value:,.0f}" if value >= 999.5 else f"{value:.3g}"


def with_interval(estimate: Estimate) -> str:
    mean, low, high = (figure(estimate.metric, v) for v in (estimate.mean, *estimate.interval))
    return f"{mean} (95% interval {low} to {high})"


def how_split(study: Study, folds: Folds) -> str:
    """As in 'selecting inside each of 10 folds'."""
    rows = f" of a sample of {len(study.truth):,} rows" if study.is_sampled else ""
    if study.grouping.ordered_by:
        rows += ", which test the later half of the dates"
    return f"selecting inside each of {counted(len(folds), 'fold')}{rows}"


def optimism(reduced_by: str) -> str:
    return (
        f"These scores are optimistic: {reduced_by} has already used the target of all rows to "
        "prepare this data. Connect the original data, and pass that step in as a Preprocessor."
    )


def judge_name(assessment: Assessment) -> str:
    return "the built-in kNN" if assessment.learner is None else assessment.learner.name


def headline(outcome: Outcome, assessment: Assessment | None) -> str:
    parts = [outcome.selection.summary()]
    if assessment is not None and outcome.selection.size:
        estimate = assessment.curve.selection
        note = ", which is optimistic" if outcome.request.reduced_by else ""
        parts.append(f"{estimate.metric.title} {with_interval(estimate)}{note}.")
        parts.append(_VERDICTS[assessment.curve.verdict])
    if outcome.giveaway is not None:
        parts.append(outcome.giveaway.sentence())
        if assessment is not None and (without := assessment.without) is not None:
            names = listed(without.names, len(without.names))
            parts.append(f"Without {names}: {with_interval(without.estimate)}.")
    return " ".join(filter(None, parts))


def two_class_figures(curve: Curve) -> str:
    if curve.auc is None:
        return ""
    positive = curve.bench.study.class_names[curve.folds.truth.positive]
    return (
        f"AUC {figure(AUC, curve.auc.mean)}; for “{positive}”, sensitivity "
        f"{curve.sensitivity:.0%} and specificity {curve.specificity:.0%}."
    )


def instability(outcome: Outcome, curve: Curve) -> str:
    """Said where the score, which is that of the folds' selections, tells little of this one."""
    kept = [variable.name for variable in outcome.reduced.domain.attributes]
    sizes, overlap = [fold.size for fold in curve.fitted], curve.overlap(kept)
    is_unlike = overlap < _UNSTABLE or not min(sizes) / 1.5 <= len(kept) <= 1.5 * max(sizes)
    if not kept or not is_unlike:
        return ""
    count = (
        f"{min(sizes):,} to {max(sizes):,} features"
        if len(set(sizes)) > 1
        else counted(sizes[0], "feature")
    )
    return (
        f"The selection is unstable: the folds kept {count}, with {overlap:.0%} in common with "
        "these. So the score describes the method, and not this very list."
    )


def how_measured(outcome: Outcome, assessment: Assessment) -> list[str]:
    curve, metric = assessment.curve, assessment.curve.folds.metric
    if outcome.request.reduced_by:
        return [optimism(outcome.request.reduced_by)]
    if not outcome.selection.size:
        return []
    baselines = [f"guessing {figure(metric, curve.chance)}"]
    if curve.all_features is not None:
        baselines.insert(0, f"all features {figure(metric, curve.all_features.mean)}")
    method = (
        f"Cross-validated {metric.name} of {judge_name(assessment)}, "
        f"{how_split(curve.bench.study, curve.folds)} ({', '.join(baselines)})."
    )
    return [two_class_figures(curve), method, instability(outcome, curve)]


def preparation_remarks(outcome: Outcome) -> list[str]:
    """Of the whole chain, each once."""
    selections = [stage.selection for stage in outcome.stages if stage.selection is not None]
    remarks = [remark for selection in selections for remark in selection.remarks()]
    return list(dict.fromkeys(filter(None, [*outcome.bench.study.sentences(), *remarks])))


def about_auto(study: Study) -> str:
    """What the other remarks leave unsaid: that Auto found nothing, or how to overrule it."""
    grouping = study.grouping
    if not grouping.source.was_found or study.n_copies:
        return ""
    if grouping.groups is not None or grouping.drifts:
        return "If Auto is wrong about that, set “Keep together” to None."
    return "Each row counts on its own: no patient number or other grouping was found."
