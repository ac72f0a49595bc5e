"""Signs that a file was mistyped or misread. They only ever yield a message, never a repair."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from .identifiers import is_id_name
from .wording import listed

Fault = Literal["top rows", "separators", "units", "odd cell"]

_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_SEPARATED = re.compile(r"[+-]?(\d*,\d+([eE][+-]?\d+)?|\d{1,3}([,.'’\s]\d{2,3})+([.,]\d+)?)")
# Not “#1042”, “0042K”, “7590-AB” or “2nd”.
_DECORATED = re.compile(
    r"(?P<before>[^\w\s#№]{0,3})\s?(?!0\d)\d[\d.,'’\s]*"
    r"(?P<after>(?!st$|nd$|rd$|th$|[-_]\w)[^\d\s]{1,6})?"
)
_CODE = re.compile(r".*([^\W\d_].*\d|\d.*[^\W\d_]).*")
_NO_VALUE = re.compile(r"#\S+|n[./]?[ad]\.?|nan|null|none|missing|unknown|error|[-–—.?]+", re.I)
_MOST_UNITS = 3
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


def _first_of_most(matches: list[re.Match[str] | None]) -> int | None:
    """The first text that matched, if nearly all did."""
    matched = [place for place, match in enumerate(matches) if match]
    return matched[0] if len(matched) >= max(MIN_NUMBERS, 0.8 * len(matches)) else None


def _with_usual_units(texts: list[str]) -> list[re.Match[str] | None]:
    """A column has only a few units, whereas the letters in ids vary."""
    matches = [_DECORATED.fullmatch(text) for text in texts]
    counts = Counter(match["after"] for match in matches if match)
    units = dict(counts.most_common(_MOST_UNITS))
    return [match if match and match["after"] in units else None for match in matches]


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
    texts = [str(distinct[code]).strip() for code in odd_codes[:_ROWS_READ]]
    if (first := _first_of_most([*map(_SEPARATED.fullmatch, texts)])) is not None:
        return "separators", int(np.argmax(codes == odd_codes[first]))
    if (first := _first_of_most(_with_usual_units(texts))) is not None:
        return "units", int(np.argmax(codes == odd_codes[first]))
    if _first_of_most([*map(_CODE.fullmatch, texts)]) is not None:
        return None  # such as ticket numbers, some of which have letters
    if len(odd) - len(odd_codes) < max(MIN_NUMBERS, 2 * len(odd_codes)):
        return None
    rows = np.flatnonzero(np.isin(codes, odd_codes))
    on_top = rows[-1] < _TOP_ROWS and rows[-1] - rows[0] < len(rows)
    return ("top rows" if on_top else "odd cell"), int(rows[0])


def _is_heading(cell: object) -> bool:
    text = str(cell).strip()
    return bool(text) and not any(kind.fullmatch(text) for kind in (_PLAIN, _DECORATED, _NO_VALUE))


def misread_numbers(texts: Mapping[str, np.ndarray]) -> list[Misread]:
    """For each kind of fault, which of these text columns are really numbers."""
    found: dict[Fault, list[tuple[str, int]]] = defaultdict(list)
    for name, cells in texts.items():
        if not is_id_name(name) and (fault := _fault(cells)):
            found[fault[0]].append((name, fault[1]))
    if on_top := found.pop("top rows", []):
        headings = {name: sum(map(_is_heading, texts[name][:_TOP_ROWS])) for name, _ in on_top}
        # An extra row shows in more than one cell, and holds more than marks for "no value".
        if sum(headings.values()) >= (1 if len(on_top) > 1 else 2):
            found["top rows"] = sorted(on_top, key=lambda place: not headings[place[0]])
        else:
            found["odd cell"] += on_top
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
