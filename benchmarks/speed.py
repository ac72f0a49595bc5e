"""Fill in docs/speed.md: python -m benchmarks.speed FOLDER [SECTION ...]

The sections are peers, scale, canvas, interfaces and release.
"""

import sys
import time
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from orangecontrib.reduct import DataWarning
from tools.headless import start_application

from . import canvas, interfaces, peers, release, scale
from .pages import fill, machine, markdown_table


def _logged(rows: Iterable[list[str]], start: float) -> Iterator[list[str]]:
    for row in rows:
        print(f"{time.perf_counter() - start:4.0f} s", *row, sep=" | ", file=sys.stderr)
        yield row


def main(folder: str, *wanted: str) -> None:
    data, start = Path(folder), time.perf_counter()
    sections = {
        "peers": (peers.HEADER, peers.rows(data)),
        "scale": (scale.HEADER, scale.rows(data)),
        "canvas": (canvas.HEADER, canvas.rows(data)),
        "interfaces": (interfaces.HEADER, interfaces.rows()),
        "release": (release.HEADER, release.rows(data)),
    }
    if not set(wanted) <= set(sections):
        sys.exit(__doc__)
    start_application()
    warnings.simplefilter("ignore", DataWarning)
    packages = ("Orange3", "numba", "numpy", "scikit-learn", "fast-select", "fuzzy-rough-learn")
    fill("speed.md", "machine", machine(*packages))
    for name in wanted or sections:
        header, rows = sections[name]
        fill("speed.md", name, markdown_table(header, _logged(rows, start)))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
