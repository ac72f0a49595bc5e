"""What is wrong with a workflow, as far as one of our widgets has a hand in it, and the cure."""

from typing import TypeAlias

from .belonging import Belongings
from .leaks import Leak, gets_recipe, is_made_by, leaks_into, link_copied_choices, takes_part
from .rewiring import (
    combined,
    groups_of_chain,
    keep_together,
    path_through_selectors,
    select_inside_folds,
)
from .workflow import Link, Node, Rewiring, Role, Testing, Workflow

Warnings: TypeAlias = dict[str, tuple[str, ...]]  # the arguments of GuardWarnings, by name


class Review:
    """Its findings are `warnings` and `rewiring`."""

    def __init__(self, workflow: Workflow, belongings: Belongings) -> None:
        link_copied_choices(workflow)
        self._nodes, self._own = workflow
        self._belongings = belongings
        self.warnings: Warnings = {}
        self._cures: list[Rewiring] = []
        for node in self._nodes:
            if (link := node.data_link) is None:
                continue
            if node.testing is not None:
                self._review_tester(node, link)
            elif node.role is Role.SELECTOR:
                self._review_chain(link)
        self.rewiring = combined(self._cures)

    def _warn(self, name: str, *arguments: str) -> None:
        self.warnings.setdefault(name, arguments)

    def _is_on(self, path: list[Link]) -> bool:
        return any(link.sink is self._own for link in path)

    def _review_chain(self, link: Link) -> None:
        if self._is_on(path := path_through_selectors(link)):
            self._cures.append(select_inside_folds(path))

    def _review_tester(self, tester: Node, link: Link) -> None:
        leaks = leaks_into(tester)
        if any(is_made_by(leak, self._own) for leak in leaks):
            self._warn(self._leak_warning(tester), tester.kind)
        elif (leak := self._anothers(leaks)) is not None:
            self._warn("earlier_leak", tester.kind, leak.choice.name)
        if tester.testing is Testing.HELD_OUT:
            return
        path = path_through_selectors(link)
        if leaks and tester.role is Role.TEST_AND_SCORE and self._is_on(path):
            self._cure_leak(tester, path)
        elif gets_recipe(tester, self._own):
            self._review_folds(tester, link)

    def _anothers(self, leaks: list[Leak]) -> Leak | None:
        return next((leak for leak in leaks if takes_part(leak, self._own)), None)

    def _leak_warning(self, tester: Node) -> str:
        if tester.testing is Testing.HELD_OUT:
            return "late_split"
        if self._own.role is not Role.SELECTOR:
            return "consensus_leak"
        return "leak" if tester.role is Role.TEST_AND_SCORE else "leak_past_learner"

    def _cure_leak(self, tester: Node, path: list[Link]) -> None:
        origin = path[-1]
        belonging = self._belongings.of(origin, groups_of_chain(path), self._nodes)
        if belonging is None:
            return
        if belonging.date:
            self._warn("cannot_follow_date", tester.kind, belonging.date)
        else:
            self._cures.append(select_inside_folds(path, by_fold=bool(belonging.what)))

    def _review_folds(self, tester: Node, link: Link) -> None:
        belonging = self._belongings.of(link, self._own.groups, self._nodes)
        if belonging is None:
            return
        if belonging.date:
            self._warn("cannot_follow_date", tester.kind, belonging.date)
        elif belonging.is_split_by(tester, link.table):
            can_keep = tester.role is Role.TEST_AND_SCORE
            name = "split_groups" if can_keep else "cannot_keep_groups"
            self._warn(name, tester.kind, belonging.what)
            self._cures.append(keep_together(link, self._own, belonging))
