"""Running the R package praznik, on every core."""

import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

CRITERIA = ("MIM", "MRMR", "JMI", "JMIM", "CMIM")  # those that the add-on has too


class Run(NamedTuple):
    seconds: float
    picks: list[int]


@cache
def is_installed() -> bool:
    check = ["Rscript", "-e", "library(praznik)"]
    if not shutil.which("Rscript"):
        return False
    return subprocess.run(check, capture_output=True).returncode == 0


def run(
    functions: Sequence[str], X: np.ndarray, y: np.ndarray, k: int = 20, repeats: int = 1
) -> dict[str, Run]:
    """Integers count as categories, and praznik bins other numbers itself. Empty without R."""
    if not is_installed():
        return {}
    values, kind = np.c_[X, y].astype(float), "codes" if X.dtype.kind == "i" else "numbers"
    with tempfile.TemporaryDirectory() as folder:
        values.T.tofile(path := Path(folder) / "values")
        arguments = [Path(__file__).with_suffix(".R"), path, *values.shape, kind, repeats, k]
        output = subprocess.check_output(["Rscript", *map(str, arguments), *functions], text=True)
    runs = {}
    for function, line in zip(functions, output.splitlines(), strict=True):
        seconds, *picks = line.split()
        runs[function] = Run(float(seconds), [int(pick) for pick in picks])
    return runs
