"""Clocks, and how their readings are written."""

import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba.core import event

_MOST_RUNS = 20
_ENOUGH_SECONDS = 0.2


def once(work: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def best(run: Callable[[], float]) -> float:
    """The least time that `run` reports, in up to 20 runs or a fifth of a second.

    A run that spends over a twentieth of its time compiling or loading kernels does not count.
    """
    times: list[float] = []
    spent = 0.0
    while len(times) < _MOST_RUNS and spent < _ENOUGH_SECONDS:
        start = time.perf_counter()
        compiling: list[float] = []
        with event.install_timer("numba:compiler_lock", compiling.append):
            taken = run()
        if sum(compiling) <= taken / 20:
            times.append(taken)
            spent += time.perf_counter() - start
    return min(times)


def seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    return best(lambda: once(work, *arguments, **options))


def megabytes(work: Callable[..., object], *arguments: object) -> float:
    """The most that Python and NumPy hold at once, beyond the input."""
    tracemalloc.start()
    try:
        work(*arguments)
        return tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()


def peak_megabytes() -> float:
    """Of the whole process, with Orange and the input."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def in_new_process(function: Callable[..., Any], *arguments: Any, **options: Any) -> list[float]:
    """The numbers that a function of these modules returns."""
    module = sys.modules[function.__module__].__spec__
    assert module is not None
    program = f"from {module.name} import *; print(*{function.__name__}(*{arguments!r}))"
    output = subprocess.check_output([sys.executable, "-c", program], text=True, **options)
    return [float(number) for number in output.splitlines()[-1].split()]


def duration(value: float) -> str:
    return f"{1000 * value:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def with_memory(taken: float, peak: float) -> str:
    return f"{duration(taken)}, {peak:,.0f} MiB"


def limit_row(work: str, value: float, limit: float) -> list[str]:
    return [work, duration(value), duration(limit), verdict(value <= limit)]


def verdict(met: bool) -> str:
    return "yes" if met else "**no**"
