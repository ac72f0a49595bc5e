"""One feature's values, class by class or against a numeric target."""

from collections.abc import Sequence

import numpy as np
from Orange.data import Table, Variable

from ...core.target import bin_codes
from ...preprocess.tables import class_column
from .axes import TOO_EXTREME, set_axis, visible_range
from .canvas import Panel, elided
from .colors import BLUE, class_style, faded

_MOST_ROWS = 100_000  # a picture needs no more
_MOST_DOTS = 1200
_MOST_CATEGORIES = 12


def draw_distribution(
    panel: Panel, table: Table, column: int, most_rows: int, title: str = ""
) -> None:
    """The plot that suits the kinds of the feature and the target."""
    feature, target = table.domain.attributes[column], table.domain.class_var
    step = 1 + len(table) // _MOST_ROWS
    values, targets = table.get_column(feature)[::step], class_column(table)[::step]
    names = list(getattr(feature, "values", ()))
    if feature.is_discrete and np.isnan(values).any():  # the gaps may be what tells the target
        values = np.nan_to_num(values, nan=len(names))
        names.append("(missing)")
    x_name = elided(feature.name, 200)
    if (gaps := np.isnan(values).mean()) >= 0.01:
        x_name += f" ({gaps:.0%} missing)"
    known = np.isfinite(values) & np.isfinite(targets)
    values, targets = values[known], targets[known]
    if not len(values):
        panel.say("No known values")
    elif target.is_discrete:
        codes, note = _largest_groups(targets, most_rows)
        panel.label((title or "By class") + note, x=x_name)
        panel.rows([target.values[code] for code in codes], width=80)
        groups = [values[targets == code] for code in codes]
        if feature.is_discrete:
            _draw_shares(panel, names, groups, codes)
        else:
            _draw_strips(panel, feature, groups, codes)
    elif feature.is_discrete:
        codes, note = _largest_groups(values, most_rows)
        panel.label((title or f"By {feature.name}") + note, x=elided(target.name, 200))
        panel.rows([names[code] for code in codes], width=80)
        _draw_strips(panel, target, [targets[values == code] for code in codes], codes)
    else:
        panel.label(title or "Against the target", x_name, elided(target.name, 140))
        _draw_trend(panel, feature, target, values, targets)


def _largest_groups(codes: np.ndarray, most: int) -> tuple[np.ndarray, str]:
    """The commonest codes, in their order, and a note if some are left out."""
    sizes = np.bincount(codes.astype(int))
    n_present = np.count_nonzero(sizes)
    shown = np.sort(np.argsort(-sizes, kind="stable")[: min(most, n_present)])
    return shown, f" ({most} largest)" if most < n_present else ""


def _draw_strips(
    panel: Panel, variable: Variable, groups: Sequence[np.ndarray], codes: np.ndarray
) -> None:
    """A strip of dots for each group, with a bar at its median."""
    if (visible := visible_range(np.concatenate(groups))) is None:
        panel.say(TOO_EXTREME)
        return
    random = np.random.default_rng(0)
    for row, (group, code) in enumerate(zip(groups, codes, strict=True)):
        color, symbol = class_style(code)
        shown = np.clip(group[:: 1 + len(group) * len(groups) // _MOST_DOTS], *visible)
        heights = row + random.uniform(-0.28, 0.28, len(shown))
        panel.dots(shown, heights, faded(color, 0.7), symbol, 6)
        panel.line([np.median(group)] * 2, [row - 0.38, row + 0.38], panel.ink, 3)
    set_axis(panel, "bottom", variable, *visible)


def _draw_trend(
    panel: Panel, feature: Variable, target: Variable, xs: np.ndarray, ys: np.ndarray
) -> None:
    """The rows, and a line through the medians of each fifth of them."""
    x_range, y_range = visible_range(xs), visible_range(ys)
    if x_range is None or y_range is None:
        panel.say(TOO_EXTREME)
        return
    points = np.array([np.clip(xs, *x_range), np.clip(ys, *y_range)])
    shown = points[:, :: 1 + len(xs) // _MOST_DOTS]
    panel.dots(shown[0], shown[1], faded(BLUE, 0.5), size=6)
    bins = bin_codes(xs, None)
    medians = np.transpose([np.median(points[:, bins == b], axis=1) for b in np.unique(bins)])
    panel.line(medians[0], medians[1], panel.ink, 3)
    set_axis(panel, "bottom", feature, *x_range)
    set_axis(panel, "left", target, *y_range)


def _draw_shares(
    panel: Panel, names: Sequence[str], groups: Sequence[np.ndarray], codes: np.ndarray
) -> None:
    """For each class, a dot in each category, sized by its share of the class."""
    counts = np.array([np.bincount(group.astype(int), minlength=len(names)) for group in groups])
    totals = counts.sum(axis=0)
    n_shown = min(_MOST_CATEGORIES, int(np.count_nonzero(totals)))
    shown = np.sort(np.argsort(-totals, kind="stable")[:n_shown])
    widest = min(44, 170 / len(codes), 280 / n_shown)
    for row, code in enumerate(codes):
        sizes = widest * np.sqrt(counts[row, shown] / counts[row].sum())
        panel.dots(np.arange(n_shown), [row] * n_shown, class_style(code)[0], size=sizes)
    labels = [elided(names[category], 280 // n_shown) for category in shown]
    panel.getAxis("bottom").setTicks([list(enumerate(labels))])
    panel.setXRange(-0.6, n_shown - 0.4, padding=0)
