"""A learner with the selection inside it, and its model."""

from collections.abc import Callable
from typing import Any

import numpy as np
from Orange.base import Learner, Model
from Orange.data import Domain, Instance, Table, Variable
from Orange.data.table import DomainTransformationError

from ..core.misreading import spelling
from ..core.wording import listed
from ..evaluation.bench import Recipe
from .preprocessor import recipe_name
from .tables import computed_from, in_memory, source_columns

# With fewer rows, a column may well be empty by chance.
_ROWS_TO_CALL_EMPTY = 5


class SelectingLearner(Learner):
    """Runs the preprocessor, then the learner with all of its own preprocessing."""

    def __init__(self, preprocessor: Recipe, learner: Learner) -> None:
        super().__init__()
        self.preprocessor, self.learner = preprocessor, learner
        self.name = f"{recipe_name(preprocessor)} + {learner.name}"
        self.supports_weights = learner.supports_weights

    def incompatibility_reason(self, domain: Domain) -> str | None:
        if domain.class_var is None:
            return "Feature selection needs one target."
        return self.learner.incompatibility_reason(domain)

    def __call__(self, data: Table, progress_callback: Callable | None = None) -> Model:
        data = in_memory(data)
        return self.fit_reduced(data, self.preprocessor(self.preprocess(data)))

    def fit_storage(self, data: Table) -> Model:
        return self(data)

    def fit_reduced(self, data: Table, reduced: Table) -> Model:
        """The model for `data`, which the preprocessor has already turned into `reduced`."""
        model = SelectedModel(self.learner(reduced), data, reduced.domain)
        model.name = self.name
        return model


class SelectedModel(Model):
    """Refuses data that lacks a selected column, which Orange would silently impute."""

    def __init__(self, model: Model, data: Table, reduced: Domain) -> None:
        super().__init__(model.domain, data.domain)
        self.model, self.used_vals, self.original_data = model, model.used_vals, data
        sources = (
            s for variable in reduced.attributes for s in source_columns(variable, data.domain)
        )
        self.required = list(dict.fromkeys(sources))
        self.always_known = {v for v in self.required if not np.isnan(data.get_column(v)).any()}

    def _lack(self, variable: Variable, data: Table) -> str | None:
        if variable not in data.domain:
            if (source := computed_from(variable)) is not None:  # Impute would hide its absence
                return self._lack(source, data)
            if variable.compute_value is not None:
                return None if np.isfinite(data.get_column(variable)).any() else variable.name
            namesake = " (it has another type there, or was transformed)"
            return variable.name + namesake * (variable.name in data.domain)
        theirs = data.domain[variable.name]
        column = data.get_column(theirs)
        if np.isnan(column).all():
            suspect = len(data) >= _ROWS_TO_CALL_EMPTY and variable in self.always_known
            return f"{variable.name} (it is empty there)" if suspect else None
        if variable.is_discrete:
            given = [theirs.values[int(code)] for code in np.unique(column[~np.isnan(column)])]
            new = [value for value in given if value not in variable.values]
            # A category that is simply new counts as unknown, as everywhere in Orange.
            known = set(map(spelling, variable.values))
            respelled = [value for value in new if spelling(value) in known]
            if odd := respelled or (new if len(new) == len(given) > 1 else []):
                return f"{variable.name} (its values are spelled differently, such as “{odd[0]}”)"
        return None

    def _check(self, data: Table) -> None:
        if not len(data):
            return
        if lacking := list(filter(None, (self._lack(v, data) for v in self.required))):
            raise DomainTransformationError(
                f"The data lacks {listed(lacking, len(lacking), most=20)}, which the model needs. "
                "Add the columns, or restore their names and types with Edit Domain."
            )

    def data_to_model_domain(self, data: Table, *args: Any, **kwargs: Any) -> Table:
        self._check(data)
        return self.model.data_to_model_domain(data, *args, **kwargs)

    def __call__(self, data: Any, ret: int = Model.Value) -> Any:
        if isinstance(data, Table):
            self._check(data)
        elif isinstance(data, Instance):
            self._check(Table.from_list(data.domain, [data]))
        else:  # bare rows, with the columns of the training data
            rows = data if hasattr(data, "tocsr") else np.atleast_2d(data)
            table = Table.from_numpy(Domain(self.original_domain.attributes), rows)
            return self.model(table[0] if np.ndim(data) == 1 else table, ret)
        return self.model(data, ret)

    def predict_storage(self, data: Table) -> Any:
        return self.model.predict_storage(data)
