"""A row for every column that entered a chain. The feature table and Scores both show it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from Orange.data import Domain, Variable

from ..core.wording import listed
from .preprocessor import Stage, recipe_name
from .tables import computed_from, features_by_source


@dataclass(frozen=True, eq=False)
class Listing:
    """The last selector's columns come first, under their own numbers; then those lost before."""

    names: list[str]
    sources: list[str | None]  # the input column that each is, or is computed from
    reasons: list[str]
    ranks: np.ndarray  # NaN unless kept
    score_name: str
    scores: np.ndarray
    parts: dict[str, np.ndarray]
    by_merit: np.ndarray  # orders of the rows
    as_input: np.ndarray

    @property
    def kept(self) -> np.ndarray:
        return ~np.isnan(self.ranks)


def _source_name(variable: Variable | None, domain: Domain) -> str | None:
    while variable is not None and variable.name not in domain:
        variable = computed_from(variable)
    return None if variable is None else variable.name


def _lost_in(stage: Stage) -> list[tuple[Variable, str]]:
    """The features that a step did not pass on, the best first, each with the reason."""
    given, name = stage.given.domain.attributes, recipe_name(stage.step)
    if (selection := stage.selection) is not None:
        dropped = selection.ranking()[selection.size :]
        return [(given[c], f"dropped by {name}: {selection.reason(c)}") for c in dropped.tolist()]
    heirs, lost = features_by_source(stage.result.domain.attributes), []
    for variable in given:
        if not (own := heirs.get(variable.name)):
            lost.append((variable, f"removed by {name}: it did not reach the selector"))
        elif variable.name not in own:
            lost.append((variable, f"replaced by {name}: it became {listed(own, len(own))}"))
    return lost


def list_features(stages: Sequence[Stage]) -> Listing:
    last, domain = stages[-1], stages[0].given.domain
    selection = last.selection
    assert selection is not None
    lost = [pair for stage in reversed(stages[:-1]) for pair in _lost_in(stage)]
    variables = [*last.given.domain.attributes, *(variable for variable, _ in lost)]
    names, n_own = [variable.name for variable in variables], len(variables) - len(lost)

    def padded(values: np.ndarray) -> np.ndarray:
        return np.append(values, np.full(len(lost), np.nan))

    sources: list[str | None] = list(names)
    as_input = np.arange(len(names))
    if len(stages) > 1:
        sources = [_source_name(variable, domain) for variable in variables]
        places = [np.inf if source is None else domain.index(source) for source in sources]
        as_input = np.argsort(places, kind="stable")
    return Listing(
        names,
        sources,
        [*selection.reasons, *(reason for _, reason in lost)],
        padded(np.where(selection.positions >= 0, selection.positions + 1, np.nan)),
        selection.score_name,
        padded(selection.scores),
        {title: padded(part) for title, part in selection.parts.items()},
        np.append(selection.ranking(), np.arange(n_own, len(names))),
        as_input,
    )
