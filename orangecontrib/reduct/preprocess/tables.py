"""An Orange table as a Dataset, and what may be wrong with it."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, Variable
from Orange.data.sql.table import SqlTable
from scipy import sparse

from ..core.dataset import Dataset, checked_weights
from ..core.misreading import MIN_NUMBERS, Fault, misread_numbers, respellings
from ..core.target import FEW_VALUES
from ..core.unknowns import target_doubts
from ..core.wording import counted, listed

_CURES: dict[Fault, str] = {
    "top rows": "Delete the extra row, or open the file with CSV File Import and skip it there.",
    "separators": "Open the file with CSV File Import, and set the number separators there.",
    "units": "Leave only the numbers in the file.",
    "odd cell": "Correct or empty such cells in the file, and reload it.",
}


def in_memory(table: Table) -> Table:
    """Orange downloads a small SQL table, and refuses a large one."""
    return Table(table) if isinstance(table, SqlTable) else table


def class_column(table: Table) -> np.ndarray:
    return np.ravel(table.Y.toarray() if sparse.issparse(table.Y) else table.Y)


def _labels(table: Table, variable: DiscreteVariable) -> np.ndarray:
    codes, labels = table.get_column(variable), np.array([*variable.values, ""], object)
    return labels[np.where(np.isfinite(codes), codes, -1).astype(int)]


def _cells(table: Table, variable: Variable) -> np.ndarray:
    """A column's numbers, or its text if it could hold names such as rec_S07_3."""
    return _labels(table, variable) if _holds_names(variable, table) else table.get_column(variable)


def _special_features(domain: Domain) -> list[Variable]:
    """All but the plain numeric ones. On a wide table, isinstance would take longer than a fit."""
    return [variable for variable in domain.attributes if type(variable) is not ContinuousVariable]


def _holds_names(variable: Variable, table: Table) -> bool:
    return variable.is_discrete and len(variable.values) > max(FEW_VALUES, len(table) / 4)


def to_dataset(table: Table) -> Dataset:
    """A view of the table, which must have passed `check_table`."""
    domain, attributes = table.domain, table.domain.attributes
    special, categorical = _special_features(domain), np.zeros(len(attributes), bool)
    if special:
        categorical[:] = [issubclass(type(variable), DiscreteVariable) for variable in attributes]
    names_too = [variable for variable in special if _holds_names(variable, table)]
    return Dataset(
        table.X,
        class_column(table),
        categorical,
        [variable.name for variable in attributes],
        numeric_target=domain.class_var.is_continuous,
        class_names=getattr(domain.class_var, "values", None),
        weights=checked_weights(np.ravel(table.W)) if table.has_weights() else None,
        dates=frozenset(v.name for v in [*special, *domain.metas] if v.is_time),
        metas={v.name: _cells(table, v) for v in [*domain.metas, *names_too]},
    )


def keep_features(
    table: Table, features: Sequence[Variable], new_metas: Sequence[Variable] = ()
) -> Table:
    domain = Domain(features, table.domain.class_vars, [*table.domain.metas, *new_metas])
    if new_metas or not sparse.issparse(table.X) or all(variable.sparse for variable in features):
        return table.transform(domain)
    # Orange would make these columns dense, as their variables are not marked as sparse.
    X = table.X[:, [table.domain.index(variable) for variable in features]]
    kept = Table.from_numpy(domain, X, table.Y, table.metas, table.W, table.attributes, table.ids)
    kept.name = table.name
    return kept


def computed_from(variable: Variable) -> Variable | None:
    """The one variable of which this is, say, the imputed or discretized form."""
    source = getattr(variable.compute_value, "variable", None)
    return source if isinstance(source, Variable) else None


def source_columns(variable: Variable, domain: Domain) -> list[Variable]:
    """The columns of `domain` from which a variable is computed."""
    if variable in domain:
        return [variable]
    if (source := computed_from(variable)) is not None:
        return source_columns(source, domain)
    return list(domain.attributes)  # such as a principal component


def features_by_source(features: Sequence[Variable]) -> dict[str, list[str]]:
    """For each feature, and each column behind one, the names of the features that it yields."""
    found = defaultdict(list)
    for feature in features:
        source: Variable | None = feature
        while source is not None:
            found[source.name].append(feature.name)
            source = computed_from(source)
    return found


def check_table(table: Table) -> None:
    """Raise a ValueError that names the cause and the cure, unless there is one target."""
    if problem := _problem(table):
        # A misread file is the likelier cause, and its cure comes first.
        raise ValueError(" ".join([*misread_columns(table), problem]))


def _problem(table: Table) -> str | None:
    domain = table.domain
    if not len(table):
        return "The data has no rows. Check the filter or file that it comes from."
    if len(domain.class_vars) > 1:
        names = listed((v.name for v in domain.class_vars), len(domain.class_vars))
        return f"The data has several targets: {names}. Keep one, with Select Columns."
    if domain.class_var is None:
        candidates = _target_candidates(table)
        likely = f" Likely candidates: {', '.join(candidates)}." if candidates else ""
        return (
            "The data has no target. Give a column the role “target” in File, "
            f"or in Select Columns.{likely}"
        )
    if domain.class_var.is_continuous and 2 <= (count := _count_values(class_column(table))) <= 3:
        return (
            f"The target, {domain.class_var.name}, is numeric with {counted(count, 'value')}, "
            "which are more likely classes. Make it categorical in File or Edit Domain."
        )
    if not domain.attributes:
        return "The data has no features. Give some columns the role “feature” in Select Columns."
    return None


def _count_values(column: np.ndarray) -> int:
    return len(np.unique(column[np.isfinite(column)]))


def _target_candidates(table: Table) -> list[str]:
    """Columns with few values, from the right, where a target usually stands."""
    columns = [*table.domain.attributes[::-1], *table.domain.metas]
    names = [v.name for v in columns if v.is_discrete and 2 <= len(v.values) <= FEW_VALUES]
    if columns and columns[0].is_continuous:
        few = min(FEW_VALUES, len(table) / 3)
        if 2 <= _count_values(table.get_column(columns[0])) <= few:
            names.insert(0, columns[0].name)
    return names[:3]


def misread_columns(table: Table) -> list[str]:
    """Columns of numbers that Orange read as text or as categories."""
    texts = {v.name: table.get_column(v) for v in table.domain.metas if v.is_string}
    for variable in _special_features(table.domain):
        values = variable.values if variable.is_discrete else ()
        if len(values) < MIN_NUMBERS:
            continue
        if not all(map(str.isalpha, values)) and not all(map(str.isdigit, values)):
            texts[variable.name] = _labels(table, variable)
    return [f"{misread.cause} {_CURES[misread.fault]}" for misread in misread_numbers(texts)]


def table_doubts(table: Table) -> list[str]:
    """What looks misread or mistyped in a table that has passed `check_table`."""
    codes, target = class_column(table), table.domain.class_var
    known = np.unique(codes[np.isfinite(codes)]) if target.is_discrete else np.empty(0)
    present = [target.values[int(code)] for code in known]
    cure = "merge them with Edit Domain"
    categories = {v.values: v.name for v in _special_features(table.domain) if v.is_discrete}
    in_features = [
        doubt
        for values, name in categories.items()
        if len(values) <= FEW_VALUES
        for doubt in respellings(values, f"values of {name}", cure)
    ]
    in_target = (
        respellings(present, "classes", cure) if target.is_discrete else target_doubts(codes)
    )
    return misread_columns(table) + in_target + in_features[:2]
