"""The guard's warnings, for a widget's Warning group to inherit."""

from Orange.widgets.widget import Msg, OWWidget

_TOO_HIGH = "{} will report too high an accuracy: "
_LEAK = _TOO_HIGH + "these features were chosen with the rows that it tests on. "
_SPLIT = _TOO_HIGH + "it puts {} into both training and testing. "


class GuardWarnings(OWWidget.Warning):
    leak = Msg(_LEAK + "Give it the original data, and this widget's Preprocessor.")
    leak_past_learner = Msg(
        _LEAK + "Give it the original data, and connect this widget's Preprocessor to the learner."
    )
    consensus_leak = Msg(_LEAK + "Test the consensus on separate data.")
    late_split = Msg(_LEAK + "Put Data Sampler before this widget, or give it only training rows.")
    earlier_leak = Msg(
        _TOO_HIGH + "{} has already used the target of the rows that it tests on. "
        "Start from the original data, and pass that step in as a Preprocessor."
    )
    split_groups = Msg(
        _SPLIT + "Give it a selector's Data with Folds, and choose “Cross validation by feature”."
    )
    cannot_keep_groups = Msg(_SPLIT + "It cannot keep them together, so use this widget's score.")
    cannot_follow_date = Msg(
        "{} cannot order its folds by {}: it trains on rows that are later than those it tests, "
        "which may flatter. Use this widget's score, or test on a separate file of later rows."
    )
    unchecked_wiring = Msg(
        "This widget could not check the wiring, so it will not warn of a flattering score. "
        "The selection is not affected. ({})"
    )
