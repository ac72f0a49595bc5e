"""Where CAIM cuts a column, for showing."""

import numpy as np

from ..core.dataset import Dataset
from ..core.errors import NothingToSelect
from ..core.notes import HIGH, LOW
from ..core.preparation import Rules, prepare
from ..measures.caim import discretize


def caim_cuts(dataset: Dataset, rules: Rules) -> np.ndarray:
    """Where CAIM cuts the dataset's one numeric column, in the column's own units."""
    try:
        table = prepare(dataset, rules)
    except NothingToSelect:
        return np.empty(0)
    columns, record = table.columns, table.record
    values, codes = columns.block(slice(0, 1))[0], discretize(columns, slice(0, 1))[0]
    order = np.argsort(values)
    values, ends = values[order], np.flatnonzero(np.diff(codes[order]))
    shares = (values[ends] + values[ends + 1]) / 2
    return record.notes[0, LOW] * (1 - shares) + record.notes[0, HIGH] * shares
