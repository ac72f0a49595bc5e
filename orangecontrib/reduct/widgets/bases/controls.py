"""A selector's parameters as controls. Each is stored in the setting of the same name."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from AnyQt.QtCore import QSignalBlocker, Qt
from AnyQt.QtWidgets import QComboBox, QGridLayout, QLabel, QToolButton, QVBoxLayout, QWidget
from Orange.widgets import gui
from Orange.widgets.widget import OWWidget

from ...core.parameters import AUTO
from ..views.text import as_html

_TUNED = "Choose by cross-validation inside the training rows."


class Number(NamedTuple):
    name: str
    label: str
    tooltip: str
    low: float
    high: float
    step: float
    auto: str = ""  # the tooltip of its Auto box, which is stored as auto_<name>
    advanced: bool = False  # folded away at first
    parameter: str = ""  # the selector's, if it is not the setting's name


class Choice(NamedTuple):
    name: str
    label: str
    tooltip: str
    options: dict[str, str]  # the text shown for each value
    advanced: bool = False
    parameter: str = ""


class Switch(NamedTuple):
    name: str
    label: str
    tooltip: str
    advanced: bool = False
    parameter: str = ""
    values: tuple[object, object] = (False, True)  # the parameter's, when off and on


Control = Number | Choice | Switch

SIZE = Number(
    "n_features_to_select",
    "Features to keep",
    "Raising it keeps more features: more information, but also more noise. The papers' k.",
    1,
    1_000_000,
    1,
    _TUNED,
)
RADIUS = Number(
    "radius",
    "Neighborhood radius",
    "How close two rows must be to count as neighbors, as a share of a feature's range. "
    "Raising it takes more features to tell the classes apart. The paper's δ.",
    0.0,
    5.0,
    0.01,
    _TUNED,
    advanced=True,
)
DELTA = Number(
    "delta",
    "Least similarity",
    "How alike two rows must be to count as neighbors. "
    "Raising it shrinks the neighborhoods, which then follow finer detail. The paper's δ.",
    0.01,
    1.0,
    0.05,
    _TUNED,
    advanced=True,
)
CORRELATION = Number(
    "max_correlation",
    "Too alike at correlation",
    "A feature with at least this rank correlation with a pick is left out. "
    "Raising it lets more look-alike features in. The paper's λ.",
    0.0,
    1.0,
    0.05,
    _TUNED,
    advanced=True,
)
CLIP = Switch(
    "clip_outliers",
    "Clip far outliers",
    "Keeps one mistyped value from flattening a feature's scale. The output keeps your values.",
    advanced=True,
)
FACE_VALUE = Switch(
    "codes_at_face_value",
    "Take codes such as 99 at face value",
    "A value far from all others, such as 99 among answers from 1 to 5, is scored as missing. "
    "Check this if such values are real. The output keeps your values.",
    advanced=True,
    parameter="codes_as_missing",
    values=(True, False),
)
EXACT = Switch(
    "exact",
    "Never sample (exact, slow)",
    "On a very large table, scores come from a sample of the rows, or picks from a shortlist. "
    "Check this to use all rows and features throughout.",
    advanced=True,
    parameter="n_centers",
    values=(AUTO, None),
)


class Controls(QWidget):
    """A grid of controls bound to the widget's settings."""

    def __init__(
        self, widget: OWWidget, specs: Sequence[Control], changed: Callable[[], None]
    ) -> None:
        super().__init__()
        self.widget, self.specs, self.changed = widget, {spec.name: spec for spec in specs}, changed
        self._rows: dict[str, list[QWidget]] = {}
        plain, self.advanced = QWidget(), QWidget(visible=False)
        grids = [QGridLayout(part) for part in (plain, self.advanced)]
        self.advanced_button = QToolButton(
            text="Advanced",
            checkable=True,
            autoRaise=True,
            arrowType=Qt.RightArrow,
            toolButtonStyle=Qt.ToolButtonTextBesideIcon,
            toggled=self._show_advanced,
        )
        layout = QVBoxLayout(self)
        for part in (plain, self.advanced_button, self.advanced):
            layout.addWidget(part)
        for each in (layout, *grids):
            each.setContentsMargins(0, 0, 0, 0)
        self.advanced_button.setVisible(any(spec.advanced for spec in specs))
        for row, spec in enumerate(specs):
            if isinstance(spec, Switch):
                cells = [gui.checkBox(None, widget, spec.name, spec.label, callback=changed)]
            else:
                fields = self._spin(spec) if isinstance(spec, Number) else [self._combo(spec)]
                cells = [QLabel(spec.label), *fields]
            for column, cell in enumerate(cells):
                grids[spec.advanced].addWidget(
                    cell, row, column, 1, 3 - column if cell is cells[-1] else 1
                )
                cell.setToolTip(cell.toolTip() or as_html(spec.tooltip))
            self._rows[spec.name] = cells

    def _show_advanced(self, is_open: bool) -> None:
        self.advanced_button.setArrowType(Qt.DownArrow if is_open else Qt.RightArrow)
        self.advanced.setVisible(is_open)

    def _spin(self, spec: Number) -> list[QWidget]:
        whole = isinstance(spec.step, int)
        spin = gui.spin(
            None,
            self.widget,
            spec.name,
            spec.low,
            spec.high,
            spec.step,
            callback=self.changed,
            spinType=int if whole else float,
            decimals=None if whole else 3,
            keyboardTracking=False,
            alignment=Qt.AlignRight,
            controlWidth=72,
        )
        if not spec.auto:
            return [spin, QWidget()]

        def toggled() -> None:
            spin.setEnabled(not self.is_auto(spec.name))
            if spin.isEnabled():  # go on from the value that was chosen
                with QSignalBlocker(spin):
                    setattr(self.widget, spec.name, spin.value())
            self.changed()

        box = gui.checkBox(None, self.widget, f"auto_{spec.name}", "Auto", callback=toggled)
        box.setToolTip(as_html(spec.auto))
        spin.setEnabled(not box.isChecked())
        return [spin, box]

    def _combo(self, spec: Choice) -> QComboBox:
        combo, values = QComboBox(), list(spec.options)
        combo.addItems(spec.options.values())
        combo.setCurrentIndex(values.index(getattr(self.widget, spec.name)))

        def chosen(index: int) -> None:
            setattr(self.widget, spec.name, values[index])
            self.changed()

        def follow(value: str) -> None:
            combo.setCurrentIndex(values.index(value))

        combo.activated.connect(chosen)
        self.widget.connect_control(spec.name, follow)
        setattr(self.widget.controls, spec.name, combo)
        return combo

    def is_auto(self, name: str) -> bool:
        return getattr(self.widget, f"auto_{name}", False)

    def value(self, name: str) -> Any:
        return AUTO if self.is_auto(name) else getattr(self.widget, name)

    def parameters(self) -> dict[str, object]:
        """The values, under the names of the selector's parameters."""
        found = {}
        for name, spec in self.specs.items():
            value = self.value(name)
            found[spec.parameter or name] = (
                spec.values[value] if isinstance(spec, Switch) else value
            )
        return found

    def show_only(self, names: Sequence[str]) -> None:
        for name, cells in self._rows.items():
            for cell in cells:
                cell.setVisible(name in names)

    def show_chosen(self, chosen: dict[str, Any]) -> None:
        """Display the values that Auto chose, and leave the settings as they are."""
        for name in filter(self.is_auto, chosen):
            with QSignalBlocker(spin := self._rows[name][1]):
                spin.setValue(chosen[name])

    def fix(self, values: dict[str, Any]) -> None:
        """Set these numbers and switch their Auto off, as one change."""
        for name, value in values.items():
            _, spin, box = self._rows[name]
            with QSignalBlocker(spin), QSignalBlocker(box):
                setattr(self.widget, name, value)
                setattr(self.widget, f"auto_{name}", False)
            spin.setEnabled(True)
        self.changed()

    def describe_auto(self, chosen: dict[str, Any]) -> str:
        values = [
            f"{self.specs[n].label.lower()} {chosen[n]:.3g}"
            for n in filter(self.is_auto, chosen)
            if n != SIZE.name  # the headline tells the size
        ]
        return f"Auto chose: {'; '.join(values)}." if values else ""

    def describe(self, names: Sequence[str], chosen: dict[str, Any]) -> list[tuple[str, str]]:
        """Labels and values, for a report."""
        items = []
        for spec in (spec for spec in self.specs.values() if spec.name in names):
            value = self.value(spec.name)
            if isinstance(spec, Number) and value == AUTO:
                text = f"Auto ({chosen[spec.name]:g})" if spec.name in chosen else "Auto"
            elif isinstance(spec, Number):
                text = f"{value:g}"
            else:
                text = spec.options[value] if isinstance(spec, Choice) else ("No", "Yes")[value]
            items.append((spec.label, text))
        return items
