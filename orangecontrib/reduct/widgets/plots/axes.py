"""Axes that show a column of the user's data."""

import numpy as np
from Orange.data import Variable

from .canvas import Panel

TOO_EXTREME = "The values are too extreme to draw"
_DAY = 24 * 3600


def visible_range(values: np.ndarray) -> tuple[float, float] | None:
    """One far outlier must not squeeze all other dots into a line. None if Qt could not draw it."""
    low, high = np.quantile(values, [0.02, 0.98], method="nearest")
    reach = 3 * (high / 2 - low / 2) if high > low else np.inf
    low, high = max(values.min(), low - reach), min(values.max(), high + reach)
    if max(abs(low), abs(high)) > 1e100 or 0 < high - low < 1e-100:
        return None
    return low, high


def date_label(variable: Variable, seconds: float, span: float) -> str:
    """Only the day, if the axis spans several."""
    text = variable.repr_val(round(seconds))
    return text.partition(" ")[0] if span > 3 * _DAY else text


def set_axis(panel: Panel, side: str, variable: Variable, low: float, high: float) -> None:
    set_range = panel.setXRange if side == "bottom" else panel.setYRange
    set_range(low, high, padding=0.05)
    if variable.is_time:
        # Well inside the range, as a label that would cross the axis's end is left out.
        places = np.unique(low + (high - low) * np.array([0.2, 0.8]))
        ticks = [(at, date_label(variable, at, high - low)) for at in places]
        panel.getAxis(side).setTicks([ticks])
