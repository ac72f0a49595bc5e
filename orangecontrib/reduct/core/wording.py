"""Pieces of sentences."""

from collections.abc import Iterable
from itertools import islice


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Iterable[str], count: int, most: int = 3) -> str:
    """'a, b and c', or 'a, b, c and 5 more'. Only the names shown are read."""
    shown = list(islice(names, most))
    if count > len(shown):
        shown.append(f"{count - len(shown):,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def number(value: float) -> str:
    """Three significant digits, without an exponent for ordinary sizes."""
    if abs(value) < 1e-9:
        return "0"
    return f"{value:,.0f}" if 999.5 <= abs(value) < 1e9 else f"{value:.3g}"
