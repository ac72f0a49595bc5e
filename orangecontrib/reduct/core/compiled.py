"""How kernels are compiled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numba
from numba.core import event

Kernel = Callable[..., Any]


def kernel(**options: Any) -> Callable[[Kernel], Kernel]:
    """Compile on first use, cache on disk, and release the GIL while running."""
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options}

    def decorate(function: Kernel) -> Kernel:
        try:
            return numba.njit(cache=True, **options)(function)
        except RuntimeError:  # neither the package nor the user's cache folder is writable
            return numba.njit(**options)(function)

    return decorate


def helper(**options: Any) -> Callable[[Kernel], Kernel]:
    """Compile a function that only kernels call; having no Python entry saves compile time."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, **options}
    return numba.njit(error_model="numpy", **options)


class _CompileListener(event.Listener):
    def __init__(self, notify: Callable[[], None]) -> None:
        self._on_compiling = notify

    def on_start(self, event: event.Event) -> None:
        self._on_compiling()

    def on_end(self, event: event.Event) -> None:
        pass


@contextmanager
def on_compiling(notify: Callable[[], None]) -> Iterator[None]:
    """Call `notify` whenever a kernel has to be compiled rather than read from the cache."""
    with event.install_listener("numba:compile", _CompileListener(notify)):
        yield
