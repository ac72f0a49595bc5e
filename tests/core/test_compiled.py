"""A fault in the compile cache costs a recompilation, and nothing else."""

import errno
import os
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

import numba
import pytest

from orangecontrib.reduct.core.compiled import compiling_cancelled
from orangecontrib.reduct.core.progress import Cancelled

SOURCE = """
from orangecontrib.reduct.core.compiled import kernel

@kernel()
def double(x):
    return 2 * x
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Gives the kernel anew at each call, as another run of the program would find it."""
    path = tmp_path / "sample_kernels.py"
    path.write_text(SOURCE)

    def load_kernel():
        spec = spec_from_file_location(path.stem, path)
        module = module_from_spec(spec)
        monkeypatch.setitem(sys.modules, path.stem, module)
        spec.loader.exec_module(module)
        return module.double

    return load_kernel


def cache_files(kernel, pattern="*.nb[ic]"):
    return list(Path(kernel.stats.cache_path).glob(pattern))


def damage(kernel, pattern, share_left):
    (path,) = cache_files(kernel, pattern)
    os.truncate(path, int(share_left * path.stat().st_size))


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("share_left", [0, 0.5])
def test_a_damaged_file_is_replaced(load, pattern, share_left):
    first = load()
    first(1)
    damage(first, pattern, share_left)
    assert load()(2) == 4
    later = load()
    assert later(3) == 6
    assert later.stats.cache_hits and not later.stats.cache_misses


@pytest.mark.parametrize("failing", [".nbi", ".nbc"])
def test_a_damaged_file_on_a_full_disk(load, monkeypatch, failing):
    first = load()
    first(1)
    damage(first, "*.nbi", 0)
    replace = os.replace

    def replace_unless_full(source, target):
        if str(target).endswith(failing):
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(source, target)

    monkeypatch.setattr(os, "replace", replace_unless_full)
    assert load()(2) == 4
    assert cache_files(first) == []


def test_a_kernel_that_cannot_compile_says_so(load):
    with pytest.raises(numba.TypingError):
        load()(None)


def test_compiling_can_be_cancelled_and_begun_again(load):
    double = load()
    with compiling_cancelled(), pytest.raises(Cancelled):
        double(1)
    assert double(1) == 2
