"""Which of a widget's input columns beat chance, worked out in the background."""

from dataclasses import dataclass

import numpy as np

from ...core.errors import NothingToSelect
from ...core.preparation import Rules, prepare
from ...core.progress import parallel_map, spans, threads
from ...preprocess.preprocessor import named_columns, steps_of
from ...validation.chance import adjusted
from ...validation.pairs import WORK
from ...validation.relevance import assess_relevance
from .selecting import Outcome, Request

# A larger table is tested a block of columns at a time, with pairs sought within each block.
MOST_CELLS = 20_000_000


@dataclass(frozen=True, eq=False)
class Screening:
    """Of every input column, as a step before the selector may have kept the luckiest."""

    request: Request
    p_values: dict[str, float]  # adjusted; only of the columns that were tested

    def suits(self, request: Request) -> bool:
        return request.has_rows_of(self.request) and _terms(request) == _terms(self.request)


def _terms(request: Request) -> tuple[bool, bool, list[str]]:
    """The parameters that bear on the test."""
    selector = steps_of(request.recipe)[-1].selector
    return selector.clip_outliers, selector.codes_as_missing, named_columns(selector, "never_use")


def screen(outcome: Outcome) -> Screening:
    dataset, (clip, codes, never) = outcome.bench.study.dataset, _terms(outcome.request)
    columns = np.flatnonzero(~np.isin(dataset.names or [], never))
    blocks = spans(len(columns), MOST_CELLS * dataset.X.shape[1] / dataset.X.size)

    def test(span: slice) -> dict[str, float]:
        try:
            table = prepare(dataset.take_columns(columns[span]), Rules(clip, codes))
        except NothingToSelect:
            return {}
        found = assess_relevance(table, work=WORK / len(blocks))
        return {table.record.name(c): found.raw_p_values[c] for c in found.tested.tolist()}

    with threads(-1):
        raw = {name: p for block in parallel_map(test, blocks) for name, p in block.items()}
    p_values = adjusted(np.array([*raw.values()])).tolist()
    return Screening(outcome.request, dict(zip(raw, p_values, strict=True)))
