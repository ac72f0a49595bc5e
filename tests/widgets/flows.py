"""Small workflows, written as lines of links, and what the guard says of them."""

import numpy as np
import pandas as pd
from Orange.evaluation import CA

from orangecontrib.reduct.widgets.guard.messages import GuardWarnings
from tools.headless import wait_until

TESTER = "Test and Score"
_SETTINGS = {
    "Fisher Score": {"n_features_to_select": 5, "show_curve": False},
    "FNDFI": {"n_features_to_select": 3, "show_curve": False},
    "Best Features": {"show_curve": False},
    "Relevant Features": {"show_curve": False},
    "Compare Selectors": {"n_folds": 2},
    "Select Columns": {"use_input_features": True},
    TESTER: {"n_folds": 0},
}
_WARNINGS = [name for name in vars(GuardWarnings) if not name.startswith("_")]


def _frame(X, y):
    frame = pd.DataFrame(X.round(4)).add_prefix("x")
    frame["c#outcome"] = np.array(["no", "yes"])[y]
    return frame


def write_files(folder):
    """Noise, files cut from it, and tables whose rows belong together."""
    random, y = np.random.default_rng(0), np.arange(60) % 2
    noise = _frame(random.normal(size=(60, 40)), y)
    signal = _frame(random.normal(size=(60, 12)) + 2 * y[:, None] * (np.arange(12) < 4), y)
    patients = np.arange(120) // 4
    visits = _frame(
        random.normal(size=(30, 12))[patients] + random.normal(0, 0.1, (120, 12)), patients % 2
    )
    xor = random.normal(size=(200, 4))
    frames = {
        "Xor": _frame(xor, (xor[:, 0] * xor[:, 1] > 0).astype(int)),
        "Noise": noise,
        "Train": noise[:40],
        "Test": noise[40:],
        "Unlabelled": noise[40:].drop(columns="c#outcome"),
        "Fresh": _frame(random.normal(size=(60, 40)), y),
        "Signal": signal,
        "Copies": pd.concat([noise[:30]] * 3),
        "Visits": visits.assign(**{"mD#patient": [f"P{p}" for p in patients]}),
        "Dated": noise.assign(**{"mT#day": pd.date_range("2020-01-01", periods=60)}),
    }
    for name, frame in frames.items():
        frame.to_csv(folder / f"{name}.csv", index=False)


def wire(flow, folder, lines):
    """Each line is "source, output > sink, input". Widgets and files are added as they appear."""
    for line in filter(str.strip, lines.splitlines()):
        (source, output), (sink, channel) = (
            ([*end.strip().split(", "), "Data"][:2]) for end in line.split(">")
        )
        for title in (source, sink):
            if any(node.title == title for node in flow.scheme.nodes):
                continue
            if (path := folder / f"{title.removesuffix(' again')}.csv").exists():
                flow.add_file(path, title)
            else:
                flow.add(title, **_SETTINGS.get(title, {}))
        flow.link(source, output, sink, channel)


def warnings_of(flow, title="Fisher Score"):
    flow.settle()
    widget = flow[title]
    widget.guard.check()
    wait_until(lambda: not widget.guard.is_working, 60)
    return {name for name in _WARNINGS if getattr(widget.Warning, name).is_shown()}


def choose(flow, resampling):
    tester = flow[TESTER]
    tester.controls.resampling.buttons[getattr(tester, resampling)].click()


def accuracy(flow):
    flow.settle()
    (slot,) = flow[TESTER].learners.values()
    return CA(slot.results.value)[0]
