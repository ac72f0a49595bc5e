"""A workflow as the guard sees it: plain records, which the adapter reads from the canvas."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache, wraps
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeVar
from weakref import ref

from Orange.data import Table, Variable

from ...core.groups.grouping import GroupChoice
from ...evaluation.study import Study

if TYPE_CHECKING:
    from orangecanvas.scheme import SchemeNode

Answer = TypeVar("Answer")


class Role(Enum):
    SELECTOR = auto()  # one of ours
    TEST_AND_SCORE = auto()
    PREDICTIONS = auto()
    OTHER = auto()


class Testing(Enum):
    """Which rows a widget scores."""

    BY_ROW = auto()  # it resamples its data
    BY_FEATURE = auto()
    HELD_OUT = auto()  # rows that it is given


class Port(Enum):
    """What a link is to the widget that it enters."""

    DATA = auto()
    TEST_DATA = auto()
    TEMPLATE = auto()  # a table's columns without its rows
    FEATURES = auto()
    MODEL = auto()
    PREPROCESSOR = auto()
    LEARNER = auto()
    SCORER = auto()


class Outlet(Enum):
    """Outputs of our selectors, by their ids."""

    REDUCED_DATA = "reduced_data"
    DATA_WITH_FOLDS = "data_with_folds"
    PREPROCESSOR = "preprocessor"


@dataclass(eq=False)
class Node:
    handle: "SchemeNode"  # for the adapter alone
    title: str
    kind: str  # the name of its widget
    role: Role
    inputs: list["Link"] = field(default_factory=list)
    testing: Testing | None = None  # None if it reports no score on unseen rows
    fold_feature: Variable | None = None  # with Testing.BY_FEATURE
    groups: GroupChoice = None  # the user's choice in one of our widgets
    studied: Table | None = None  # the data of a selector's last result
    study: Study | None = None  # of that data, with those groups
    reduced: Table | None = None  # that data's kept features, if the target decided on them

    def into(self, *ports: Port) -> list["Link"]:
        return [link for link in self.inputs if link.port in ports]

    @property
    def data_link(self) -> "Link | None":
        return next(iter(self.into(Port.DATA)), None)

    @property
    def data(self) -> Table | None:
        link = self.data_link
        return None if link is None else link.table


@dataclass(eq=False)
class Link:
    source: Node
    output: str  # its id
    sink: Node
    port: Port
    table: Table | None
    has_choice: bool  # whether its source has used the target to choose what it carries

    def leaves_by(self, outlet: Outlet) -> bool:
        return self.source.role is Role.SELECTOR and self.output == outlet.value


class Workflow(NamedTuple):
    nodes: list[Node]
    own: Node  # that of the guarded widget


class Connection(NamedTuple):
    """A link to make, in place of any that occupies the input."""

    source: Node
    output: str
    sink: Node
    port: Port

    @property
    def brings_folds(self) -> bool:
        """Test and Score is then also set to cross-validate by them."""
        return self.output == Outlet.DATA_WITH_FOLDS.value and self.sink.role is Role.TEST_AND_SCORE


Rewiring: TypeAlias = list[Connection]


def remembered(function: Callable[..., Answer]) -> Callable[..., Answer]:
    """For a function of tables, which every poll would ask again. It keeps no table alive."""

    @lru_cache(maxsize=256)
    def answer(*references: ref[Table] | None) -> Answer:
        return function(*(None if each is None else each() for each in references))

    @wraps(function)
    def asking(*tables: Table | None) -> Answer:
        return answer(*(None if table is None else ref(table) for table in tables))

    return asking
