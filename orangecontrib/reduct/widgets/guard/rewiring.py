"""The links that would cure a leak, or keep a group's rows in one fold."""

from ...core.groups.grouping import GroupChoice
from ...preprocess.overlap import Overlap
from .belonging import Belonging
from .leaks import behind, rows_in_common
from .workflow import Connection, Link, Node, Outlet, Port, Rewiring, Role


def path_through_selectors(link: Link) -> list[Link]:
    """From this link back through Reduced Data alone, to the link of the original data."""
    path = [link]
    while path[-1].leaves_by(Outlet.REDUCED_DATA):
        earlier = path[-1].source.data_link
        if earlier is None or earlier in path:
            return []
        path.append(earlier)
    return path if len(path) > 1 else []


def groups_of_chain(path: list[Link]) -> GroupChoice:
    """As in a chain of preprocessors, the last choice that is not Auto holds."""
    choices = (link.source.groups for link in path[:-1])
    return next((choice for choice in choices if choice is not None), None)


def select_inside_folds(path: list[Link], by_fold: bool = False) -> Rewiring:
    """Each widget on the path gets the original data, and the one before it as Preprocessor."""
    *reduced, origin = path
    connections = []
    for link in reduced:
        selector, sink = link.source, link.sink
        recipes = {other.source for other in sink.into(Port.PREPROCESSOR)}
        if recipes - {selector}:
            return []  # there is no telling which of the two should run first
        is_tester = sink.role is Role.TEST_AND_SCORE
        if is_tester and by_fold:
            connections.append(Connection(selector, Outlet.DATA_WITH_FOLDS.value, sink, Port.DATA))
        else:
            connections.append(Connection(origin.source, origin.output, sink, Port.DATA))
        learners = {other.source for other in sink.into(Port.LEARNER)}
        if not recipes and not (is_tester and learners == {selector}):
            recipe = Connection(selector, Outlet.PREPROCESSOR.value, sink, Port.PREPROCESSOR)
            connections.append(recipe)
    return connections


def keep_together(link: Link, selector: Node, belonging: Belonging) -> Rewiring:
    """The data on this link into Test and Score goes through the selector, to be given folds."""
    tester, table = link.sink, link.table
    if tester.role is not Role.TEST_AND_SCORE or selector.role is not Role.SELECTOR:
        return []
    has_folds = link.leaves_by(Outlet.DATA_WITH_FOLDS)
    if has_folds and table is not None and belonging.is_kept_by(table, table.domain.metas[0]):
        return [Connection(link.source, link.output, tester, Port.DATA)]
    if any(earlier.source is selector for earlier, _ in behind(link)):
        return []  # the data would run in a circle
    folds = Connection(selector, Outlet.DATA_WITH_FOLDS.value, tester, Port.DATA)
    own = selector.data_link
    if own is not None and (own.source, own.output) == (link.source, link.output):
        return [folds]
    if own is not None and rows_in_common(own, link) is not Overlap.SAME:
        return []  # the selector is in use on other rows
    return [Connection(link.source, link.output, selector, Port.DATA), folds]


def combined(rewirings: list[Rewiring]) -> Rewiring:
    """One rewiring of all. Paths may share links; of two that disagree, the first is made."""
    connections: dict[tuple[Node, Port], Connection] = {}
    for rewiring in rewirings:
        new = {(each.sink, each.port): each for each in rewiring}
        if all(connections.get(place, each) == each for place, each in new.items()):
            connections |= new
    return list(connections.values())


def describe(connection: Connection) -> str:
    source, sink = connection.source.title, connection.sink.title
    if connection.brings_folds:
        return f"{sink} gets Data with Folds from {source}, and cross-validates by Fold."
    return f"{sink} gets its {connection.port.name.title()} from {source}."
