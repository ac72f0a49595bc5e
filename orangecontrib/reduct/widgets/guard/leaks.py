"""Which choices of features lie behind a link, and whether the rows being tested informed them."""

from collections.abc import Iterator
from typing import NamedTuple

from Orange.data import Table

from ...preprocess import provenance
from ...preprocess.fingerprints import labelled
from ...preprocess.overlap import Overlap, overlap
from ...preprocess.supervised import ENTROPY, is_cut_by_entropy
from .workflow import Link, Node, Outlet, Port, Role, Testing, Workflow, remembered

_TABLES = (Port.DATA, Port.TEST_DATA, Port.TEMPLATE)
_RECIPES = (Port.PREPROCESSOR, Port.LEARNER, Port.SCORER)

_overlap, _informed = remembered(overlap), remembered(provenance.informed)


class Choice(NamedTuple):
    """A use of the target, somewhere upstream."""

    name: str
    link: Link  # by which it leaves the widget that made it, or that read it from a file
    brings_rows: bool  # whether the rows that informed it have come along


class Leak(NamedTuple):
    arrival: Link  # into the widget that tests
    choice: Choice


@remembered
def shown_by(table: Table) -> str | None:
    """What has used the target of this table, as far as the table itself shows."""
    return provenance.reduced_by(table) or (ENTROPY if is_cut_by_entropy(table) else None)


@remembered
def _has_targets(table: Table) -> bool:
    return len(labelled(table)) > 0


def _is_ignoring_features(link: Link) -> bool:
    """Select Columns uses a list of features only if asked to, and a plot sends all columns on."""
    given = link.source.data
    if given is None or link.table is None:
        return False
    return len(given.domain.attributes) == len(link.table.domain.attributes)


def _feeding(link: Link) -> list[Link]:
    """The links into this one's source whose columns, or models, may shape what it carries."""
    if link.port in _RECIPES:  # not yet fitted to any rows
        return []
    ports = [Port.DATA, Port.TEMPLATE]
    if not _is_ignoring_features(link):
        ports.append(Port.FEATURES)
    if link.port is Port.MODEL:
        ports.append(Port.MODEL)
    return link.source.into(*ports)


def behind(link: Link) -> Iterator[tuple[Link, bool]]:
    """The link and all that feed it, each with whether its rows come all the way."""
    waiting = [(link, link.port in (Port.DATA, Port.TEST_DATA))]
    visited = set(waiting)
    while waiting:
        current, brings_rows = waiting.pop()
        yield current, brings_rows
        steps = [(inner, brings_rows and inner.port is Port.DATA) for inner in _feeding(current)]
        waiting += [step for step in steps if step not in visited]
        visited.update(steps)


def choices_behind(link: Link) -> Iterator[Choice]:
    for current, brings_rows in behind(link):
        is_from_file = current.table is not None and not current.source.into(*_TABLES)
        if current.has_choice:
            yield Choice(current.source.title, current, brings_rows)
        elif is_from_file and (name := shown_by(current.table)):
            yield Choice(name, current, brings_rows)


@remembered
def _have_same_features(first: Table, second: Table) -> bool:
    ours, theirs = first.domain.attributes, second.domain.attributes
    return len(ours) == len(theirs) and {v.name for v in ours} == {v.name for v in theirs}


def link_copied_choices(workflow: Workflow) -> None:
    """Add the link that a file, or the user's hand, has replaced, wherever a table has exactly the
    features that the widget chose and nothing upstream has chosen them."""
    own = workflow.own
    if own.reduced is None:
        return
    for link in [link for node in workflow.nodes for link in node.into(Port.DATA)]:
        is_alike = link.table is not None and _have_same_features(link.table, own.reduced)
        if is_alike and not any(earlier.has_choice for earlier, _ in behind(link)):
            output, maker = Outlet.REDUCED_DATA.value, link.source
            maker.inputs.append(Link(own, output, maker, Port.TEMPLATE, own.reduced, True))


def _as_read(link: Link) -> Table | None:
    """The table at the start of the link's path."""
    visited = {link}
    while (earlier := link.source.data_link) is not None and earlier not in visited:
        link = earlier
        visited.add(link)
    return link.table


def rows_in_common(first: Link | None, second: Link | None) -> Overlap:
    if first is None or second is None or first.table is None or second.table is None:
        return Overlap.NONE
    return _overlap(first.table, second.table, _as_read(first), _as_read(second))


def _is_informed_by(choice: Choice, tested: Link) -> bool:
    if choice.link.has_choice:
        return rows_in_common(choice.link.source.data_link, tested) is not Overlap.NONE
    if rows_in_common(choice.link, tested) is not Overlap.NONE:
        return True
    return _informed(choice.link.table, _as_read(tested) or tested.table)


def informed_choices(arrival: Link, tested: Link) -> list[Choice]:
    """The choices behind one link that the rows on another, or on the same, have informed."""
    if tested.table is None or not _has_targets(tested.table):
        return []
    return [
        choice
        for choice in choices_behind(arrival)
        if (choice.brings_rows and arrival is tested) or _is_informed_by(choice, tested)
    ]


def _prediction_leaks(node: Node, tested: Link) -> Iterator[Leak]:
    """Predicting the very rows of training is no test, and nobody takes it for one."""
    for arrival in node.into(Port.MODEL):
        if rows_in_common(arrival.source.data_link, tested) is not Overlap.SAME:
            yield from (Leak(arrival, choice) for choice in informed_choices(arrival, tested))
    if any(link.source.data_link is not None for link in node.into(Port.MODEL)):
        return
    for choice in informed_choices(tested, tested):  # the model is yet to come, or is from a file
        seen = choice.link.source.data_link or choice.link
        if rows_in_common(seen, tested) is not Overlap.SAME:
            yield Leak(tested, choice)


def leaks_into(node: Node) -> list[Leak]:
    """The choices that make the node's score too high."""
    is_separate = node.role is Role.TEST_AND_SCORE and node.testing is Testing.HELD_OUT
    tested = next(iter(node.into(Port.TEST_DATA if is_separate else Port.DATA)), None)
    if node.testing is None or tested is None:
        return []
    if node.role is Role.PREDICTIONS:
        return list(_prediction_leaks(node, tested))
    # Separate test data is converted to the training data's features, so only those count.
    arrival = node.data_link
    return [] if arrival is None else [Leak(arrival, c) for c in informed_choices(arrival, tested)]


def gets_recipe(node: Node, selector: Node) -> bool:
    """Whether the selector is the last of a chain that the node runs, or of a learner's."""
    waiting, visited = [node], {node}
    while waiting:
        for link in waiting.pop().into(*_RECIPES):
            if link.source is selector:
                return True
            is_chained = link.source.role is Role.SELECTOR
            if not is_chained and link.source not in visited:
                visited.add(link.source)
                waiting.append(link.source)
    return False


def is_made_by(leak: Leak, own: Node) -> bool:
    """Also if Rank has made the choice with the widget's Scorer."""
    chooser = leak.choice.link.source
    return chooser is own or any(link.source is own for link in chooser.into(Port.SCORER))


def takes_part(leak: Leak, own: Node) -> bool:
    """Whether the widget has a hand in the score that another's choice has spoiled."""
    arrival = leak.arrival
    trainer = arrival.source if arrival.port is Port.MODEL else arrival.sink
    return gets_recipe(trainer, own) or any(link.source is own for link, _ in behind(arrival))
