"""The pairs that Relevant Features found, as a table."""

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table

from ..validation.relevance import KIND_NAMES, Relevance


def pairs_table(relevance: Relevance) -> Table:
    """A row for each pair, the strongest first."""
    p_value = ContinuousVariable("Adjusted p")
    p_value.format_str = "%.3g"
    domain = Domain(
        [DiscreteVariable("Kind", KIND_NAMES), ContinuousVariable("Effect", 3), p_value],
        metas=[StringVariable("Feature 1"), StringVariable("Feature 2")],
    )
    name, pairs = relevance.preparation.name, relevance.pairs
    figures = np.array([(pair.kind, pair.effect, pair.p_value) for pair in pairs], float)
    names = np.array([(name(pair.first), name(pair.second)) for pair in pairs], object)
    table = Table.from_numpy(domain, figures.reshape(-1, 3), metas=names.reshape(-1, 2))
    table.name = "Pairs"
    return table
