"""What a lesson is made of."""

from collections.abc import Mapping
from typing import NamedTuple

from Orange.data import Domain
from Orange.widgets.evaluate.owtestandscore import OWTestAndScore
from orangewidget.utils.filedialogs import RecentPath


class Node(NamedTuple):
    """Columns 0 to 3 and rows 0 to 2 fit Orange's first window on a 1280 x 720 screen.

    A widget with inputs starts at column 0.45: their hidden labels would push the view aside.
    """

    widget: str
    column: float
    row: float
    title: str = ""
    settings: Mapping[str, object] = {}


class Lesson(NamedTuple):
    file: str
    title: str
    story: str
    nodes: list[Node]
    links: list[str]  # "source, output > sink, sink", with ": input" where its name differs
    steps: str
    result: str
    exercise: str


def data_file(name: str, column: float, row: float, title: str = "File") -> Node:
    path = RecentPath(f"data/{name}.csv", "basedir", f"data/{name}.csv")
    return Node("File", column, row, title, {"recent_paths": [path]})


def keep(count: int) -> dict[str, object]:
    return {"n_features_to_select": count}


TEN_FOLDS = {"n_folds": 3}  # a place in Test and Score's list


def by_folds(domain: Domain) -> dict[str, object]:
    """Test and Score's "Cross validation by feature", which it stores for one exact domain."""
    handler = OWTestAndScore.settingsHandler
    context = handler.new_context(domain, *handler.encode_domain(domain))
    context.values = {"fold_feature_selected": (True, -2)}  # -2 marks a value that is no variable
    return {"context_settings": [context]}
