"""Finding selection before cross-validation in a workflow, and the rewiring that cures it."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from Orange.data import Table
from orangecanvas.scheme import Scheme, SchemeLink, SchemeNode

_TEST_AND_SCORE = "Orange.widgets.evaluate.owtestandscore.OWTestAndScore"
_PREDICTIONS = "Orange.widgets.evaluate.owpredictions.OWPredictions"
_OURS = __name__.rsplit(".", 2)[0]
_REDUCED, _DATA, _RECIPE = "Reduced Data", "Data", "Preprocessor"
_CHOICES = (_REDUCED, "Features", "Scorer")  # the outputs that carry a choice of features
_CHOICE_ONLY = ("Template Data", "Features")  # the inputs that take the choice but not the rows


class Arrival(NamedTuple):
    """A link by which a choice of features enters a widget."""

    link: SchemeLink
    brings_rows: bool


class Rewiring(NamedTuple):
    remove: list[SchemeLink]
    add: list[SchemeLink]


def _is_ours(node: SchemeNode) -> bool:
    return node.description.qualified_name.startswith(_OURS)


def is_tester(node: SchemeNode) -> bool:
    return node.description.qualified_name in (_TEST_AND_SCORE, _PREDICTIONS)


def _is_selector(node: SchemeNode) -> bool:
    return _is_ours(node) and any(output.name == "Scorer" for output in node.output_channels())


def _onward(scheme: Scheme, node: SchemeNode) -> Iterator[SchemeLink]:
    for link in scheme.find_links(source_node=node):
        if _is_selector(node):
            carries = link.source_channel.name in _CHOICES
        else:
            is_table = any(kind.endswith(("Table", "Corpus")) for kind in link.source_channel.types)
            carries = is_table or link.source_channel.name == "Features"
            carries &= not (_is_ours(node) and link.source_channel.name == "Results")
        if carries and link.enabled and link.sink_channel.name != "Data Subset":
            yield link


def arrivals(
    scheme: Scheme, node: SchemeNode, is_goal: Callable[[SchemeNode], bool]
) -> list[Arrival]:
    """Every way in which the node's choice reaches a goal, through any widgets."""
    found, waiting, seen = [], [(node, True)], set()
    while waiting:
        source, had_rows = waiting.pop()
        for link in _onward(scheme, source):
            brings_rows = had_rows and link.sink_channel.name not in _CHOICE_ONLY
            if is_goal(link.sink_node):
                found.append(Arrival(link, brings_rows))
            elif (step := (link.sink_node, brings_rows)) not in seen:
                seen.add(step)
                waiting.append(step)
    return found


def _share_rows(first: Table | None, second: Table | None) -> bool:
    if first is None or second is None:
        return False
    if np.isin(first.ids, second.ids).any():
        return True
    if len(first) != len(second):
        return False
    # A file that is opened twice has new row ids.
    common = (v for v in first.domain.variables if v in second.domain)
    same = [
        np.array_equal(first.get_column(v), second.get_column(v), True) for v in islice(common, 20)
    ]
    return len(same) > 1 and all(same)


def earlier_selector(scheme: Scheme, node: SchemeNode, data: Table) -> str | None:
    """The widget of ours, if any, that chose the features of the node's data from the same rows."""
    for source in scheme.nodes:
        if _is_ours(source) and any(output.name == _REDUCED for output in source.output_channels()):
            for link, brings_rows in arrivals(scheme, source, lambda sink: sink is node):
                seen = getattr(scheme.widget_for_node(source), "data", None)
                if link.sink_channel.name == _DATA and (brings_rows or _share_rows(data, seen)):
                    return source.title
    return None


def is_late_split(scheme: Scheme, arrival: Arrival, seen: Table | None) -> bool:
    """Whether Predictions scores rows that were held out only after they chose the features."""
    if arrival.link.sink_node.description.qualified_name != _PREDICTIONS:
        return False
    tested = getattr(scheme.widget_for_node(arrival.link.sink_node), "data", None)
    is_part = tested is not None and seen is not None and len(tested) < len(seen)
    return is_part and _share_rows(tested, seen)


def is_leak(scheme: Scheme, arrival: Arrival, seen: Table | None) -> bool:
    """Whether Test and Score tests on rows that helped to choose the features."""
    if arrival.link.sink_node.description.qualified_name != _TEST_AND_SCORE:
        return False
    tester: Any = scheme.widget_for_node(arrival.link.sink_node)
    if tester is None or tester.resampling == tester.TestOnTrain:
        return False
    if tester.resampling == tester.TestOnTest:
        tested = tester.test_data
    elif arrival.link.sink_channel.name != _DATA:
        return False
    elif arrival.brings_rows:
        return True
    else:
        tested = tester.data
    return _share_rows(tested, seen)


def _into(scheme: Scheme, node: SchemeNode, channel: str) -> list[SchemeLink]:
    return scheme.find_links(sink_node=node, sink_channel=node.input_channel(channel))


def _is_reduced(link: SchemeLink) -> bool:
    return _is_selector(link.source_node) and link.source_channel.name == _REDUCED


def plan_rewiring(scheme: Scheme, arrival: Arrival, node: SchemeNode) -> Rewiring | None:
    """The cure, if only selectors stand between the data and Test and Score, `node` among them."""
    path = [arrival.link]  # from Test and Score back to the original data
    while _is_reduced(path[-1]):
        if not (feeding := _into(scheme, path[-1].source_node, _DATA)):
            return None
        path += feeding
    *leaky, origin = path
    if arrival.link.sink_channel.name != _DATA or node not in [link.source_node for link in leaky]:
        return None
    added = []
    for link in leaky:
        selector, sink = link.source_node, link.sink_node
        added.append(SchemeLink(origin.source_node, origin.source_channel, sink, link.sink_channel))
        recipes = [other.source_node for other in _into(scheme, sink, _RECIPE)]
        learners = {other.source_node for other in _into(scheme, sink, "Learner")}
        if recipes and recipes != [selector]:
            return None  # there is no telling which of the two should run first
        if not recipes and not (link is arrival.link and learners == {selector}):
            added.append(SchemeLink(selector, _RECIPE, sink, _RECIPE))
    return Rewiring(leaky, added)
