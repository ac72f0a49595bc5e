"""How kernels are compiled."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

import numba
from numba.core import event

from .progress import Cancelled

Kernel = Callable[..., Any]


def kernel(**options: Any) -> Callable[[Kernel], Kernel]:
    """Compile on first use, cache on disk, and release the GIL while running."""
    options = {"nogil": True, "error_model": "numpy", **options}

    def decorate(function: Kernel) -> Kernel:
        try:
            cached = numba.njit(cache=True, **options)(function)
        except RuntimeError:  # neither the package nor the user's cache folder is writable
            return numba.njit(**options)(function)
        if cached is not function:  # it is, under NUMBA_DISABLE_JIT
            _survive_cache_faults(cached)
        return cached

    return decorate


def helper(**options: Any) -> Callable[[Kernel], Kernel]:
    """Compile a function that only kernels call; it is cached as a part of them."""
    return numba.njit(error_model="numpy", **options)


def _survive_cache_faults(dispatcher: Any) -> None:
    """Numba lets the error of a damaged cache file, or of a full disk, through on every run."""
    load_or_compile = dispatcher.compile

    def compile_despite_faults(signature: object) -> Kernel:
        # Reading may fail, and then writing; after that the code is in memory.
        for _ in range(2):
            try:
                return load_or_compile(signature)
            except numba.NumbaError:
                raise
            except Exception:
                _delete_cache_files(dispatcher)
        return load_or_compile(signature)

    dispatcher.compile = compile_despite_faults


def _delete_cache_files(dispatcher: Any) -> None:
    module = dispatcher.__module__.rpartition(".")[2]
    for path in Path(dispatcher.stats.cache_path).glob(f"{module}.*{dispatcher.__name__}-*.nb[ic]"):
        with suppress(OSError):  # another process may be doing the same
            path.unlink()


class _StartListener(event.Listener):
    def __init__(self, notify: Callable[[], None]) -> None:
        self._on_start = notify

    def on_start(self, event: event.Event) -> None:
        self._on_start()

    def on_end(self, event: event.Event) -> None:
        pass


def on_compiling(notify: Callable[[], None]) -> AbstractContextManager[object]:
    """Call `notify` whenever a kernel has to be compiled rather than read from the cache."""
    return event.install_listener("numba:compile", _StartListener(notify))


def compiling_cancelled() -> AbstractContextManager[object]:
    """Make the compiler raise Cancelled at its next step, in whichever thread it runs."""

    def cancel() -> None:
        raise Cancelled

    return event.install_listener("numba:run_pass", _StartListener(cancel))
