"""Signs that a file was mistyped or misread. They only ever yield a message, never a repair."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from .wording import listed

Fault = Literal["top rows", "separators", "units", "odd cell"]

_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_SEPARATED = re.compile(r"[+-]?(\d*,\d+([eE][+-]?\d+)?|\d{1,3}([,.'’\s]\d{2,3})+([.,]\d+)?)")
_DECORATED = re.compile(r"[^\w\s]{0,3}\s?\d[\d.,'’\s]*((?!st$|nd$|rd$|th$)[^\d\s]{1,6})?")
_ROWS_READ = 5000
_TOP_ROWS = 5
MIN_NUMBERS = 5  # a column with fewer different numbers may well be meant as categories

_CAUSES: dict[Fault, str] = {
    "top rows": "row {row} holds “{cell}”, likely a row of units, or the names under a title row",
    "separators": "numbers such as “{cell}” have a decimal comma or a thousands separator",
    "units": "numbers such as “{cell}” carry a unit or a symbol",
    "odd cell": "row {row} holds “{cell}”",
}


class Misread(NamedTuple):
    fault: Fault
    cause: str


def _fault(cells: np.ndarray) -> tuple[Fault, int] | None:
    """Why a column of numbers became text, and the first row that shows it."""
    sample = cells[:: 1 + len(cells) // 200]
    if sum(bool(_DECORATED.match(str(cell).strip())) for cell in sample) < 0.1 * len(sample):
        return None  # ordinary text, which is not worth reading to the end
    codes, distinct = pd.factorize(cells)
    odd = np.array([bool(text := str(c).strip()) and not _PLAIN.fullmatch(text) for c in distinct])
    if not odd.any():
        return None
    odd_codes = np.flatnonzero(odd)
    judged = odd_codes[:_ROWS_READ]
    texts = [str(distinct[code]).strip() for code in judged]
    n_numbers, rows = len(odd) - len(odd_codes), np.flatnonzero(np.isin(codes, odd_codes))
    patterns: tuple[tuple[Fault, re.Pattern[str]], ...] = (
        ("separators", _SEPARATED),
        ("units", _DECORATED),
    )
    for fault, pattern in patterns:
        matches = judged[[bool(pattern.fullmatch(text)) for text in texts]]
        if len(matches) >= max(MIN_NUMBERS, 0.8 * len(texts)):
            return fault, int(np.argmax(codes == matches[0]))
    if n_numbers < max(MIN_NUMBERS, 2 * len(odd_codes)):
        return None
    on_top = rows[-1] < _TOP_ROWS and rows[-1] - rows[0] < len(rows)
    return ("top rows" if on_top else "odd cell"), int(rows[0])


def misread_numbers(texts: Mapping[str, np.ndarray]) -> list[Misread]:
    """For each kind of fault, which of these text columns are really numbers."""
    found: dict[Fault, list[tuple[str, int]]] = defaultdict(list)
    for name, cells in texts.items():
        if fault := _fault(cells):
            found[fault[0]].append((name, fault[1]))
    if len(found.get("top rows", [])) == 1 and found["top rows"][0][1] > 0:
        found["odd cell"] += found.pop("top rows")
    misread = []
    for kind, columns in found.items():
        first, row = columns[0]
        names = listed((name for name, _ in columns), len(columns))
        cause = _CAUSES[kind].format(row=row + 1, cell=str(texts[first][row])[:40])
        subject = "was" if len(columns) == 1 else "were"
        place = "" if len(columns) == 1 else f"in {first}, "
        misread.append(
            Misread(
                kind, f"{names} {subject} read as text and not scored as numbers: {place}{cause}."
            )
        )
    return misread


def spelling(label: str) -> str:
    """The same for labels that differ only in case, spacing, encoding or a closing period."""
    letters = "".join(unicodedata.normalize("NFKC", label).casefold().split())
    return "".join(filter(str.isprintable, letters)).rstrip(".")


def respellings(labels: Iterable[object], kind: str, cure: str = "merge them first") -> list[str]:
    """`kind` says what the labels are, such as "classes"."""
    spellings = defaultdict(list)
    for label in map(str, labels):
        spellings[spelling(label)].append(f"“{label}”")
    return [
        f"{listed(group, len(group))} are separate {kind}. If they mean the same, {cure}."
        for group in spellings.values()
        if len(group) > 1
    ][:3]
