"""Two columns against each other, with the target as color."""

from html import escape

import numpy as np
from AnyQt.QtGui import QColor, QFontMetrics
from AnyQt.QtWidgets import QApplication
from Orange.data import Table, Variable

from .axes import TOO_EXTREME, set_axis, visible_range
from .canvas import Panel, elided
from .colors import BLUE, GRAY, ORANGE, class_style, faded

_MOST_DOTS = 1500
_FEWEST_DOTS = 50  # that a rare class is thinned to
_N_LAYERS = 4  # the classes take turns, so that none covers the others
_MOST_CLASSES = 6
_MOST_CATEGORIES = 8
_FEW_VALUES = 12  # so that dots would hide each other
_KEY_LETTERS = 24  # for the names of all classes together


def draw_scatter(panel: Panel, table: Table, first: Variable, second: Variable) -> None:
    x, y, target = (table.get_column(v) for v in (first, second, table.domain.class_var))
    rows = np.flatnonzero(np.isfinite(x) & np.isfinite(y) & np.isfinite(target))
    if not len(rows):
        panel.say("No row has both values")
        return
    x_range, y_range = visible_range(x[rows]), visible_range(y[rows])
    if x_range is None or y_range is None:
        panel.say(TOO_EXTREME)
        return
    panel.label(x=elided(first.name, 200), y=elided(second.name, 140))
    codes, styles = _shades(table.domain.class_var, target[rows])
    room = QFontMetrics(QApplication.font()).averageCharWidth() * _KEY_LETTERS // len(styles)
    keys = (
        f'<span style="color:{color.name()}">■</span> {escape(elided(name, room))}'
        for name, color, _ in styles
    )
    panel.set_heading("&nbsp; ".join(keys))
    random = np.random.default_rng(0)
    x = _place(panel, "bottom", first, np.clip(x[rows], *x_range), random)
    y = _place(panel, "left", second, np.clip(y[rows], *y_range), random)
    shown = [random.permutation(np.flatnonzero(codes == code)) for code in range(len(styles))]
    shown = [own[: max(_FEWEST_DOTS, _MOST_DOTS * len(own) // len(rows))] for own in shown]
    for layer in range(_N_LAYERS):
        for own, (_, color, symbol) in zip(shown, styles, strict=True):
            part = own[layer::_N_LAYERS]
            panel.dots(x[part], y[part], faded(color, 0.65), symbol, 6)


def _shades(
    target: Variable, values: np.ndarray
) -> tuple[np.ndarray, list[tuple[str, QColor, str]]]:
    """Each row's code, or -1 if it is not shown; and each code's name, color and symbol."""
    if target.is_continuous:
        low, high = np.quantile(values, [1 / 3, 2 / 3])
        codes = (values > low).astype(int) + (values > high)
        return codes, [("low", BLUE, "t"), ("middle", GRAY, "o"), ("high", ORANGE, "t1")]
    sizes = np.bincount(values.astype(int))
    shown = np.sort(np.argsort(-sizes, kind="stable")[: min(_MOST_CLASSES, np.sum(sizes > 0))])
    codes = np.full(len(sizes), -1)
    codes[shown] = np.arange(len(shown))
    return codes[values.astype(int)], [(target.values[k], *class_style(k)) for k in shown]


def _place(
    panel: Panel, side: str, variable: Variable, values: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Set up one axis, and return where the values go on it."""
    distinct = np.unique(values)
    if variable.is_discrete:
        marks = distinct[np.unique(np.linspace(0, len(distinct) - 1, _MOST_CATEGORIES).astype(int))]
        width = 80 if side == "left" else 220 // len(marks)
        panel.getAxis(side).setTicks([[(at, elided(variable.repr_val(at), width)) for at in marks]])
    if 1 < len(distinct) <= _FEW_VALUES:
        values = values + np.diff(distinct).min() * random.uniform(-0.3, 0.3, len(values))
    set_axis(panel, side, variable, values.min(), values.max())
    return values
