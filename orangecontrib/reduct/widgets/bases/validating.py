"""The controls for which rows stay together, and for the metric."""

from collections.abc import Callable

from AnyQt.QtWidgets import QComboBox, QFormLayout, QWidget
from Orange.data import ContinuousVariable, Table
from Orange.widgets.widget import OWWidget
from orangewidget.utils.combobox import ComboBoxSearch

from ...core.dataset import GroupSource
from ...core.groups.grouping import GroupChoice
from ...validation.metrics import METRICS
from ..views.text import as_html

_TOGETHER = (
    "Rows from one patient, customer or site must not be split between training and testing, or "
    "the score flatters. Auto looks for such a column. A date can instead order the folds."
)
_METRIC = "Auto is accuracy, balanced accuracy if the classes differ in size, or R² for numbers."
_MOST_COLUMNS_LISTED = 2000


class ValidationControls(QWidget):
    """Bound to the widget's settings `group_kind`, `group_column` and `scoring`."""

    def __init__(
        self, widget: OWWidget, on_groups: Callable[[], None], on_metric: Callable[[], None]
    ) -> None:
        super().__init__()
        self.widget, self._on_groups, self._on_metric = widget, on_groups, on_metric
        self._data: Table | None = None
        self._choices: list[tuple[str, str]] = []
        self._metrics: list[str] = []
        self.together, self.metric = ComboBoxSearch(minimumContentsLength=12), QComboBox()
        self.together.setSizeAdjustPolicy(QComboBox.AdjustToMinimumContentsLengthWithIcon)
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        for label, combo, tooltip in (
            ("Keep together", self.together, _TOGETHER),
            ("Metric", self.metric, _METRIC),
        ):
            combo.setToolTip(as_html(tooltip))
            form.addRow(label, combo)
        self.together.activated.connect(self._choose_groups)
        self.metric.activated.connect(self._choose_metric)
        widget.controls.keep_together, widget.controls.scoring = self.together, self.metric
        self.show_data(None)

    @property
    def _stored(self) -> tuple[str, str]:
        return self.widget.group_kind, self.widget.group_column

    def _is_absent(self) -> bool:
        name = self.widget.group_column
        return bool(name) and self._data is not None and name not in self._data.domain

    def groups(self) -> GroupChoice:
        kind, name = self._stored
        if kind == "auto" or self._is_absent():
            return None
        return False if kind == "none" else GroupSource(self.widget.group_kind, (name,))

    def doubts(self) -> list[str]:
        if not self._is_absent():
            return []
        return [
            f"The data has no column {self.widget.group_column}, so “Keep together” is on Auto."
        ]

    def show_data(self, data: Table | None) -> None:
        self._data = data
        options = {("auto", ""): "Auto", ("none", ""): "None"}
        if data is not None:
            features = data.domain.attributes
            if len(features) > _MOST_COLUMNS_LISTED:  # genes or words, with any id at an end
                middle = (v for v in features[100:-100] if type(v) is not ContinuousVariable)
                features = [*features[:100], *middle, *features[-100:]]
            columns = [*data.domain.metas, *features]
            options |= {("time", v.name): f"Order by {v.name}" for v in columns if v.is_time}
            options |= {("column", v.name): v.name for v in columns}
        if not self._is_absent():
            options.setdefault(self._stored, self.widget.group_column)
        self._choices = list(options)
        self.together.clear()
        self.together.addItems(options.values())
        self.together.setCurrentIndex(0 if self._is_absent() else self._choices.index(self._stored))
        self._show_metrics(data)

    def _show_metrics(self, data: Table | None) -> None:
        fitting = {
            key: metric.title
            for key, metric in METRICS.items()
            if data is None or metric.for_numbers == data.domain.has_continuous_class
        }
        self._metrics = ["", *fitting]
        self.metric.clear()
        self.metric.addItems(["Auto", *fitting.values()])
        if self.widget.scoring in fitting:
            self.metric.setCurrentIndex(self._metrics.index(self.widget.scoring))

    def _choose_groups(self, index: int) -> None:
        self.together.setCurrentIndex(index)
        self.widget.group_kind, self.widget.group_column = self._choices[index]
        self._on_groups()

    def _choose_metric(self, index: int) -> None:
        self.metric.setCurrentIndex(index)
        self.widget.scoring = self._metrics[index]
        self._on_metric()
