"""This tree beside release 0.1: the same work, in two processes that take turns."""

import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .interfaces import SHAPES, shape_name, shaped
from .stopwatch import Interface, Trial
from .tables import coded, generated, load
from .timing import duration

HEADER = ["Work", "0.1", "Now", "Now ÷ 0.1"]
_COMMIT = "8a7563a"
_ROOT = Path(__file__).parents[1]
_TURNS = 2
_RADIUS = {"radius": 0.35}


class _Stopwatch:
    """A process that times trials with the code in one tree."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin is not None and process.stdout is not None
        self._requests, self._answers = process.stdin, process.stdout

    def ask(self, trial: Trial | None) -> float:
        """None repeats the last trial."""
        pickle.dump(None if trial is None else tuple(trial), self._requests)
        self._requests.flush()
        return float(self._answers.readline())


@contextmanager
def _stopwatch_in(tree: Path) -> Iterator[_Stopwatch]:
    with subprocess.Popen(
        [sys.executable, "-m", "benchmarks.stopwatch"],
        cwd=tree,
        env=os.environ | {"PYTHONPATH": str(tree)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as process:
        yield _Stopwatch(process)


def _check_out(folder: Path) -> None:
    archive = subprocess.check_output(["git", "archive", _COMMIT], cwd=_ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    for module in ("stopwatch.py", "timing.py"):  # both trees are timed by the same code
        shutil.copy(_ROOT / "benchmarks" / module, folder / "benchmarks")


def _trials(folder: Path) -> Iterator[tuple[str, Trial]]:
    """Each trial with the name of its table."""
    for kind in SHAPES:
        for interface in ("estimator", "preprocessor"):
            yield shape_name(kind), Trial(interface, "FisherScore", {}, shaped(kind))
    for selector, kind in (
        ("FNDFI", "Small"),
        ("FNDFI", "Categorical"),
        ("RNRS", "30 classes"),
        ("FRFS", "Wide"),
        ("SAMBFC", "Tall"),
        ("MRMR", "Small"),
        ("JMI", "Sparse, 1%"),
        ("FCBF", "Wide"),
        ("CFS", "30 classes"),
    ):
        parameters = _RADIUS if selector == "RNRS" else {}
        yield shape_name(kind), Trial("estimator", selector, parameters, shaped(kind))
    for selector in ("FisherScore", "FNDFI", "SAMBFC"):
        yield "leukemia", Trial("estimator", selector, {}, load(folder, "leukemia"))
    yield "wdbc", Trial("estimator", "RNRS", _RADIUS, load(folder, "wdbc"))
    yield "1,500 × 40", Trial("estimator", "FNDFI", {}, generated(1500, 40))
    for name in ("isolet", "leukemia"):
        codes = coded(load(folder, name))
        for selector in ("MIM", "CMIM"):
            yield (
                f"codes of {name}",
                Trial("estimator", selector, {"n_features_to_select": 20}, codes),
            )
    for kind in ("Small", "Wide"):
        yield shape_name(kind), Trial("widget", "FisherScore", {}, shaped(kind))
    interfaces: tuple[Interface, ...] = ("widget", "widget and curve")
    for interface in interfaces:
        for selector in ("FNDFI", "RNRS"):
            yield "sonar", Trial(interface, selector, {}, load(folder, "sonar"))


def rows(folder: Path) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as checkout:
        _check_out(tree := Path(checkout).resolve())
        with _stopwatch_in(tree) as released, _stopwatch_in(_ROOT) as present:
            for name, trial in _trials(folder):
                before, now = released.ask(trial), present.ask(trial)
                for _ in range(_TURNS - 1):
                    before, now = min(before, released.ask(None)), min(now, present.ask(None))
                work = f"{trial.title}, {trial.interface}: {name}"
                yield [work, duration(before), duration(now), f"{now / before:.2f}"]
