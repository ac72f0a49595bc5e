import ast
import os
import runpy
import shutil
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path
from unittest.mock import Mock

import pytest
from Orange.canvas.config import Config
from orangecanvas.application import examples
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from tools.headless import registry
from tools.lessons import LESSONS

from .samples import ROOT

PACKAGE = ROOT / "orangecontrib" / "reduct"
LAYERS = ["core", "measures", "validation", "selectors", "evaluation", "preprocess", "widgets"]
QT = {"AnyQt", "pyqtgraph", "orangewidget", "orangecanvas"}
BINDINGS = {"PyQt5", "PyQt6", "PySide2", "PySide6"}


def imports(path):
    package = ".".join(path.parent.relative_to(ROOT).parts)
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_downwards(layer):
    level = LAYERS.index(layer)
    banned = BINDINGS | {f"orangecontrib.reduct.{above}" for above in LAYERS[level + 1 :]}
    banned |= {"widgets": set(), "preprocess": {*QT, "Orange.widgets"}}.get(layer, {*QT, "Orange"})
    found = [name for path in (PACKAGE / layer).rglob("*.py") for name in imports(path)]
    assert found
    assert [name for name in found if any(f"{name}.".startswith(f"{b}.") for b in banned)] == []


def python(program, **options):
    return subprocess.check_output([sys.executable, "-c", program], text=True, **options).strip()


def test_the_core_loads_neither_orange_nor_qt():
    program = """
import sys
from orangecontrib.reduct import *
import orangecontrib.reduct.evaluation
print([name for name in sys.modules if name == "Orange" or "Qt" in name])
"""
    assert python(program) == "[]"


def test_the_category_loads_no_numba():
    program = "import sys, orangecontrib.reduct.widgets; print('numba' in sys.modules)"
    assert python(program) == "False"


def test_nothing_private_is_imported_from_another_project():
    names = {name for path in PACKAGE.rglob("*.py") for name in imports(path)}
    foreign = [name for name in names if not name.startswith("orangecontrib.")]
    assert [name for name in foreign if "._" in name] == []


@pytest.fixture
def requirements(monkeypatch):
    declared = {}
    setuptools = Mock(setup=declared.update, find_namespace_packages=lambda include: [])
    monkeypatch.setitem(sys.modules, "setuptools", setuptools)
    runpy.run_path(str(ROOT / "setup.py"))
    return [Requirement(line) for line in declared["install_requires"]]


@pytest.mark.parametrize("orange", ["3.39", "3.40"])
def test_an_installers_packages_meet_our_requirements(requirements, orange):
    lines = (ROOT / ".ci" / f"orange-{orange}.txt").read_text().splitlines()
    shipped = dict(line.split("==") for line in lines if "==" in line)
    shared = [needed for needed in requirements if needed.name in shipped]
    assert len(shared) >= 6
    for needed in shared:
        assert shipped[needed.name].replace("*", "0") in needed.specifier, needed.name


@pytest.mark.parametrize(("machine", "takes_newest"), [("x86_64", False), ("arm64", True)])
def test_intel_macs_get_a_numba_that_has_a_wheel(requirements, machine, takes_newest):
    mac = {"sys_platform": "darwin", "platform_machine": machine}
    allowed = SpecifierSet()
    for needed in requirements:
        if needed.name == "numba" and (needed.marker is None or needed.marker.evaluate(mac)):
            allowed &= needed.specifier
    assert "0.62.1" in allowed
    assert ("0.63.0" in allowed) == takes_newest


def test_discovery():
    """An error in importing a widget would only hide it."""
    found = registry().widgets("Feature Selection")
    modules = [widget.qualified_name.split(".")[-2] for widget in found]
    assert sorted(modules) == sorted(path.stem for path in (PACKAGE / "widgets").glob("ow*.py"))
    assert {"Fisher Score", "FNDFI", "SAMBFC", "RNRS"} <= {widget.name for widget in found}
    assert len({(PACKAGE / "widgets" / widget.icon).read_bytes() for widget in found}) == len(found)


def test_the_tutorials_are_example_workflows():
    listed = {Path(example.abspath()).stem for example in examples.workflows(Config())}
    assert {lesson.file for lesson in LESSONS} <= listed


def test_it_runs_where_no_cache_can_be_written(tmp_path):
    """A file in each cache folder's place stops even root, whom permissions would not."""
    copy = tmp_path / "orangecontrib" / "reduct"
    shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns("__pycache__"))
    (blocked := copy / "measures" / "__pycache__").touch()
    (copy / "core" / "__pycache__").touch()
    environment = os.environ | dict.fromkeys(
        ["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked)
    )
    program = """
import orangecontrib.reduct as reduct
selector = reduct.FisherScore(1).fit([[0, 1], [1, 1], [0, 5], [1, 6]], [0, 0, 1, 1])
print(selector.selected_, reduct.__path__[0])
"""
    assert python(program, cwd=tmp_path, env=environment) == f"[1] {copy}"
    assert not list(tmp_path.rglob("*.nbi"))
