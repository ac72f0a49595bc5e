import numpy as np
import pytest

from orangecontrib.reduct.core.misreading import misread_numbers, respellings

NUMBERS = [f"{1000 + 37.25 * i:.2f}" for i in range(30)]


def faults(cells):
    return [misread.fault for misread in misread_numbers({"a": np.array(cells, object)})]


@pytest.mark.parametrize(
    ("cells", "fault"),
    [
        ([*NUMBERS, "#DIV/0!"], "odd cell"),
        ([*NUMBERS, "<0.01"], "odd cell"),
        ([*NUMBERS, *["n/a", "-"] * 20], "odd cell"),
        (["about 5", *NUMBERS], "odd cell"),
        (["Exported today", "weight", *NUMBERS], "top rows"),
        ([n.replace(".", ",") for n in NUMBERS], "separators"),
        ([f"{float(n):,.2f}" for n in NUMBERS], "separators"),
        ([f"{float(n):,.2f}".replace(",", "\u00a0") for n in NUMBERS], "separators"),
        ([f"{n} kg" for n in NUMBERS], "units"),
        ([f"{n}%" for n in NUMBERS], "units"),
        ([f"${n}" for n in NUMBERS], "units"),
        ([f"({n})" for n in NUMBERS], "units"),
        ([f"\u2212{n}" for n in NUMBERS], "units"),
    ],
)
def test_numbers_that_became_text(cells, fault):
    assert faults(cells) == [fault]


@pytest.mark.parametrize(
    "cells",
    [
        NUMBERS,
        [f"P{i:03}" for i in range(30)],
        [f"{i} High Street" for i in range(30)],
        [f"2024-01-{i + 1:02}" for i in range(30)],
        ["0", "1", "2", "3+"] * 8,
        ["18-24", "25-34", "35-44", "45-54", "55-64", "65+"] * 5,
        ["1st", "2nd", "3rd", "4th", "5th", "6th"] * 5,
        [""] * 30,
        [f"{7590 + i}-QWERT" for i in range(30)],
        [f"{7590 + i}{'ABCDEFGHIJ'[i % 10]}X" for i in range(30)],
        [f"#{1040 + i}" for i in range(30)],
        [f"{i:04}K" for i in range(30)],
        [*map(str, range(349200, 349230)), *(f"PC {17590 + i}" for i in range(8))],
    ],
)
def test_text_that_is_meant_as_text(cells):
    assert faults(cells) == []


@pytest.mark.parametrize(
    ("first_row", "fault", "cell"),
    [(["-", "mg"], "top rows", "in b, row 1 holds “mg”"), (["n/a", "<0.1"], "odd cell", "“n/a”")],
)
def test_a_row_of_units_is_not_a_row_with_gaps(first_row, fault, cell):
    texts = {n: np.array([top, *NUMBERS], object) for n, top in zip("ab", first_row, strict=True)}
    (misread,) = misread_numbers(texts)
    assert misread.fault == fault
    assert cell in misread.cause


def test_a_column_named_as_an_id_is_not_misread():
    assert misread_numbers({"Ticket": np.array([*NUMBERS, "LINE"], object)}) == []


@pytest.mark.parametrize("other", ["CAFÉ", "café ", "café.", "cafe\u0301", "ｃａｆé", "café\0"])
def test_respelled_classes(other):
    assert len(respellings(["café", "tea", other], "classes")) == 1


def test_classes_that_really_differ():
    assert respellings(["A+", "A-", "A", "<50", ">50", "1.5", "15"], "classes") == []
