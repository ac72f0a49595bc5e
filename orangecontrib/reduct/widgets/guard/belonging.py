"""Which rows of a tested table belong together, worked out off the GUI thread."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from AnyQt.QtCore import QObject
from Orange.data import Table, Variable

from ...core.groups.grouping import GroupChoice
from ...evaluation.study import Study
from ...preprocess.bench import TableBench
from ..tasks.job import Job
from .workflow import Link, Node, Outlet, Testing


class Belonging(NamedTuple):
    """With the defaults, the rows are independent."""

    what: str = ""  # such as "rows with the same patient"
    date: str = ""  # the column that orders the folds
    rows: np.ndarray = np.empty(0, int)
    units: np.ndarray = np.empty(0, int)  # of those rows

    @classmethod
    def of(cls, study: Study) -> "Belonging":
        grouping = study.grouping
        if grouping.ordered_by:
            return cls(date=grouping.ordered_by)
        if grouping.groups is None and not study.n_copies:
            return cls()
        what = "copies of a row" if grouping.groups is None else grouping.members()
        return cls(what, "", study.origins, study.truth.units)

    def is_split_by(self, tester: Node, table: Table | None) -> bool:
        """Whether a widget that resamples this table would split a group."""
        if not self.what:
            return False
        return tester.testing is Testing.BY_ROW or not self.is_kept_by(table, tester.fold_feature)

    def is_kept_by(self, table: Table | None, feature: Variable | None) -> bool:
        """Whether folds by this meta split no group."""
        if table is None or feature not in table.domain.metas or len(table) <= self.rows[-1]:
            return False
        folds = np.ravel(table.get_column(feature))[self.rows].astype(float)
        units, folds = self.units[np.isfinite(folds)], folds[np.isfinite(folds)]
        fold_of = np.zeros(self.units.max() + 1)
        fold_of[units] = folds
        return bool(np.all(fold_of[units] == folds))


def _work_out(table: Table, groups: GroupChoice) -> Belonging:
    try:
        return Belonging.of(TableBench(table, groups).study)
    except ValueError:  # no selector can use this table, as the widget that tests will say
        return Belonging()


class Belongings(QObject):
    """Answers from a selector that has the table already, or else from a job of its own."""

    def __init__(self, parent: QObject, on_answer: Callable[[], None]) -> None:
        super().__init__(parent)
        self._known: WeakKeyDictionary[Table, dict[GroupChoice, Belonging | Exception]]
        self._known = WeakKeyDictionary()
        self._asked: tuple[Table, GroupChoice] | None = None
        self._on_answer, self.job = on_answer, Job(self)
        self.job.finished.connect(self._note)
        self.job.failed.connect(self._note)

    def _note(self, answer: Belonging | Exception) -> None:
        if self._asked is not None:
            (table, groups), self._asked = self._asked, None
            self._known.setdefault(table, {})[groups] = answer
        self._on_answer()

    def of(self, link: Link, groups: GroupChoice, nodes: list[Node]) -> Belonging | None:
        """Of the table on the link; None until it is known."""
        table = link.table
        if table is None:
            return None
        for node in nodes:
            is_folded = link.source is node and link.leaves_by(Outlet.DATA_WITH_FOLDS)
            has_table = is_folded or node.studied is table
            if has_table and node.study is not None and node.groups == groups:
                return Belonging.of(node.study)
        answer = self._known.get(table, {}).get(groups)
        if isinstance(answer, Exception):
            raise answer.with_traceback(None)
        if answer is None and not self.job.is_running:
            self._asked = table, groups
            self.job.start(partial(_work_out, table, groups))
        return answer
