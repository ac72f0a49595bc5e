"""The Neighborhood Explorer widget."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from AnyQt.QtCore import QSize, Qt
from AnyQt.QtWidgets import QFormLayout, QSlider
from Orange.data import DiscreteVariable, Table, Variable
from Orange.data.util import get_unique_names
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.itemmodels import VariableListModel
from Orange.widgets.utils.sql import check_sql_input
from Orange.widgets.widget import Input, Output
from orangewidget.utils.combobox import ComboBoxSearch

from ..core.wording import counted
from ..preprocess.tables import (
    check_table,
    keep_features,
    misread_columns,
    table_doubts,
    to_dataset,
)
from ..selectors.plane import Plane, Regions
from .bases.background import BackgroundWidget
from .bases.controls import DELTA, RADIUS
from .plots.neighborhoods import NeighborhoodPlot
from .views.text import TextLabel, as_html

_SLIDER_STEPS = 200  # per unit
_REGIONS = ("Positive", "Boundary")
_KEY = (
    "Filled points are the positive region: all their neighbors share their class. "
    "Hollow points are the boundary."
)


class Explored(NamedTuple):
    data: Table
    features: tuple[Variable, ...]
    plane: Plane
    regions: Regions
    doubts: list[str]


def explore(
    data: Table, features: tuple[Variable, ...], fuzzy: bool, value: float, earlier: Explored | None
) -> Explored:
    if earlier is not None and earlier.data is data and earlier.features == features:
        plane, doubts = earlier.plane, earlier.doubts
    else:
        check_table(data)
        if len(set(features)) < 2:
            cure = "Choose two different ones." if features else "Give the data two."
            raise ValueError(
                " ".join([*misread_columns(data), "Two numeric features are needed.", cure])
            )
        plane, doubts = Plane(to_dataset(keep_features(data, features))), table_doubts(data)
    return Explored(
        data, features, plane, plane.fuzzy(value) if fuzzy else plane.crisp(value), doubts
    )


def _binning_remarks(result: Explored) -> list[str]:
    target = result.data.domain.class_var
    if target.is_discrete:
        return []
    return [
        f"Neighborhoods need classes, so {target.name} was cut into "
        f"{result.plane.classes.max() + 1} ranges with about equal numbers of rows."
    ]


class OWNeighborhoodExplorer(BackgroundWidget):
    name = "Neighborhood Explorer"
    description = "See the neighborhoods, positive region and boundary behind rough-set selection."
    icon = "icons/NeighborhoodExplorer.svg"
    priority = 70
    keywords = "neighborhood explorer, rough set, boundary, positive region, radius, teaching"

    x_name = Setting("", schema_only=True)
    y_name = Setting("", schema_only=True)
    fuzzy = Setting(0)
    radius = Setting(0.1)
    delta = Setting(0.95)

    first_size = QSize(1000, 640)
    graph_name = "plot.graph"

    class Inputs:
        data = Input("Data", Table)

    class Outputs:
        annotated_data = Output("Data", Table, default=True, dynamic=False)
        boundary = Output("Boundary Rows", Table, dynamic=False)

    def __init__(self) -> None:
        super().__init__()
        self._numeric, form = VariableListModel(parent=self), QFormLayout()
        self.axis_combos = [ComboBoxSearch(minimumContentsLength=14) for _ in "xy"]
        for label, combo in zip(("Axis x", "Axis y"), self.axis_combos, strict=True):
            combo.setModel(self._numeric)
            combo.activated.connect(self._on_axis_chosen)
            form.addRow(label, combo)
        gui.widgetBox(self.controlArea, "Features", orientation=form)
        box = gui.radioButtons(
            self.controlArea,
            self,
            "fuzzy",
            ("Sharp edge (crisp), as in RNRS", "Fading (fuzzy), as in FNDFI"),
            box="Neighborhood",
            callback=self._on_model_chosen,
        )
        self.slider_label, self.slider = TextLabel(), QSlider(Qt.Horizontal)
        box.layout().addWidget(self.slider_label)
        box.layout().addWidget(self.slider)
        self._set_up_slider()
        self.slider.valueChanged.connect(self._on_slid)
        self.slider.sliderReleased.connect(self.commit.deferred)
        self.pointer_text, self.plot, self.details = TextLabel(), NeighborhoodPlot(), TextLabel()
        gui.vBox(self.controlArea, "One Row").layout().addWidget(self.pointer_text)
        gui.rubber(self.controlArea)
        self.plot.hovered.connect(self._on_hovered)
        self.mainArea.layout().addWidget(self.details)
        self.mainArea.layout().addWidget(self.plot, 1)
        self._slid_meanwhile = False
        self._show()

    @Inputs.data
    @check_sql_input
    def set_data(self, data: Table | None) -> None:
        self.data = data
        numeric = [] if data is None else [v for v in data.domain.attributes if v.is_continuous]
        self._numeric[:], names = numeric, [variable.name for variable in numeric]
        known = self.x_name in names and self.y_name in names
        indices = (names.index(self.x_name), names.index(self.y_name)) if known else (0, 1)
        for combo, index in zip(self.axis_combos, indices, strict=True):
            combo.setCurrentIndex(index)

    def _features(self) -> tuple[Variable, ...]:
        if len(self._numeric) < 2:
            return ()
        return tuple(self._numeric[combo.currentIndex()] for combo in self.axis_combos)

    def _on_axis_chosen(self) -> None:
        if features := self._features():
            self.x_name, self.y_name = (variable.name for variable in features)
            self.settings_changed()

    def _value(self) -> float:
        return self.delta if self.fuzzy else self.radius

    def _set_up_slider(self) -> None:
        control, low, high = (DELTA, 0.45, 1.0) if self.fuzzy else (RADIUS, 0.0, 0.5)
        self.slider.blockSignals(True)
        self.slider.setRange(round(low * _SLIDER_STEPS), round(high * _SLIDER_STEPS))
        self.slider.setValue(round(self._value() * _SLIDER_STEPS))
        self.slider.blockSignals(False)
        self.slider.setToolTip(as_html(control.tooltip))
        self.slider_label.setText(f"{control.label}: {self._value():.3f}")

    def _on_model_chosen(self) -> None:
        self._set_up_slider()
        self.settings_changed()

    def _on_slid(self, position: int) -> None:
        setattr(self, "delta" if self.fuzzy else "radius", position / _SLIDER_STEPS)
        self._set_up_slider()
        if not self.slider.isSliderDown():
            self.settings_changed()
        elif self.job.is_running:  # cancelling at every move would show nothing until the end
            self._slid_meanwhile = True
        else:
            self._restart()

    def _work(self) -> Callable[[], Explored] | None:
        self._slid_meanwhile = False
        if self.data is None:
            return None
        return partial(
            explore, self.data, self._features(), bool(self.fuzzy), self._value(), self.outcome
        )

    def _on_finished(self, result: Explored | None) -> None:
        if self._slid_meanwhile and result is not None:
            self.outcome = result
            self._show()
            self._restart()
        else:
            super()._on_finished(result)

    def _show(self) -> None:
        if (result := self.outcome) is None:
            self.headline.setText("Connect data with a target." if self.data is None else "")
            self.details.setText("")
            self.show_doubts([])
            self.plot.show_regions(None, None, ())
            return
        regions = result.regions
        self.headline.setText(
            f"{np.sum(~regions.boundary):,} of {len(regions.boundary):,} rows have neighbors of "
            f"their own class only (dependency {regions.dependency:.0%}). "
            f"The mix of classes among neighbors is {regions.entropy:.3f} bits."
        )
        remarks = [_KEY, *_binning_remarks(result), *result.plane.preparation.remarks()]
        self.details.setText(" ".join(remarks))
        self.show_doubts(result.doubts)
        self.plot.show_regions(
            result.plane, regions, [*result.features, result.data.domain.class_var]
        )

    def _on_hovered(self, n_neighbors: int, n_strangers: int) -> None:
        if n_neighbors < 0:
            self.pointer_text.setText("Point at a row to see its neighborhood.")
            return
        verdict = (
            f"{n_strangers:,} of another class (✖), so it is in the boundary."
            if n_strangers
            else "none of another class, so it is in the positive region."
        )
        self.pointer_text.setText(f"This row has {counted(n_neighbors, 'neighbor')}, {verdict}")

    def _send(self) -> None:
        annotated = boundary = None
        if (result := self.outcome) is not None:
            data, column = result.data, np.full(len(result.data), np.nan)
            column[result.plane.rows] = result.regions.boundary
            variable = DiscreteVariable(get_unique_names(data.domain, "Region"), _REGIONS)
            annotated = data.add_column(variable, column, to_metas=True)
            boundary = data[column == 1] if result.regions.boundary.any() else None
        self.Outputs.annotated_data.send(annotated)
        self.Outputs.boundary.send(boundary)

    def send_report(self) -> None:
        model = "Fuzzy" if self.fuzzy else "Crisp"
        self.report_text(f"{model} neighborhoods. {self.slider_label.text()}.", *self._notices())
        if self.outcome is not None:
            self.report_text(self.headline.text(), self.details.text())
            self.report_plot()
