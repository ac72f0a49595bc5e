"""Cases small enough to check with a pencil."""

import numpy as np
import pandas as pd
import pytest

from orangecontrib.reduct import CMIM, DNRS, FNDFI, FRFS, JMI, MIM, RNRS, SAMBFC, FisherScore

AABB = [0, 0, 1, 1]


def test_fisher_score():
    # Means 1 and 5 around 3, variances 1: 16 / 4. The second column separates perfectly.
    selector = FisherScore().fit([[0, 7, 1], [2, 7, 2], [4, 9, 2], [6, 9, 1]], AABB)
    assert selector.scores_ == pytest.approx([4, 1e12, 0])
    assert selector.selected_.tolist() == [1, 0, 2]


def test_fisher_score_of_categories():
    # Indicators of a, b, c: between 1/4 + 0 + 1/4, within 1/2 + 1 + 1/2.
    frame = pd.DataFrame({"letter": list("abbc")})
    assert FisherScore().fit(frame, AABB).scores_ == pytest.approx([0.25])


def test_fndfi_relevance():
    # Only the rows 0.1 apart are neighbors, each with similarity s; the middle pair is mixed.
    s = np.exp(-0.01 / 0.25)
    selector = FNDFI().fit([[0], [0.45], [0.55], [1]], AABB)
    assert selector.scores_ == pytest.approx([1 - np.log2(1 + s) / 2], abs=1e-6)
    assert selector.selection_.parts["Dependency"] == pytest.approx([(1 + 1 / (1 + s)) / 2])


def test_fndfi_finds_both_halves_of_xor():
    # Neither tells anything alone; each tells 1 bit given the other, at a dependency of 1/2.
    selector = FNDFI(2).fit([[0, 0], [1, 1], [0, 1], [1, 0]], AABB)
    assert selector.scores_ == pytest.approx([0, 1])
    assert selector.selection_.pair_synergy(2) == pytest.approx(np.array([[0, 1], [1, 0]]))


def test_rnrs_gains_and_barring():
    # By "rough", the middle rows are neighbors and lose 1 bit each: E falls from 1 to 1/2.
    frame = pd.DataFrame(
        {"rough": [0, 0.45, 0.55, 1], "twin": [0, 4.5, 5.5, 10], "fine": [1, 0, 1, 0]}
    )
    selector = RNRS(radius=0.2).fit(frame, AABB)
    assert selector.selected_.tolist() == [0, 2]
    assert selector.scores_ == pytest.approx([0.5, 0.5, 0.5])
    assert selector.reasons_[1] == "barred: rank correlation 1.00 with rough"


def test_caim_cuts():
    # Three pure intervals give (4 + 4 + 4) / 3; a fourth would give (4 + 4 + 1 + 1) / 4.
    X, y = np.array([[1.0], [2], [4], [5], [9], [10]]), np.array([0, 0, 1, 1, 2, 2])
    assert SAMBFC().fit(X, y).selection_.cuts(0) == pytest.approx([3, 7])


def test_sambfc_roles():
    y = [0, 0, 0, 0, 1, 1, 1, 1]
    frame = pd.DataFrame(
        {
            "exact": y,
            "mirror": [1 - v for v in y],
            "most": [0, 0, 0, 1, 1, 1, 1, 1],
            "coin": [0, 1] * 4,
        }
    )
    selector = SAMBFC(threshold=0.1).fit(frame, y)
    entropy = -(3 / 8 * np.log2(3 / 8) + 5 / 8 * np.log2(5 / 8))
    mutual = entropy - (2 - 3 / 4 * np.log2(3)) / 2
    assert selector.scores_ == pytest.approx([1, 1, 2 * mutual / (1 + entropy), 0])
    assert [r.split(":")[0] for r in selector.reasons_] == [
        "not redundant",
        "copy",
        "redundant",
        "irrelevant",
    ]


@pytest.mark.parametrize(("criterion", "second", "merit"), [(MIM, 1, 1), (JMI, 2, 2), (CMIM, 2, 1)])
def test_criteria_on_two_bits_and_a_copy(criterion, second, merit):
    selector = criterion(2).fit([[0, 0, 0], [0, 0, 1], [1, 1, 0], [1, 1, 1]] * 2, [0, 1, 2, 3] * 2)
    assert selector.selected_.tolist() == [0, second]
    assert selector.scores_[second] == pytest.approx(merit)


@pytest.mark.parametrize("selector", [DNRS(0.1), FRFS()], ids=repr)
def test_rough_reducts_start_where_no_feature_gains_alone(selector):
    """Every value of every column holds both classes; the last two together hold one."""
    X = np.array([[0, 0, 0], [1, 0, 0], [0, 0, 1], [1, 1, 0], [0, 1, 1], [1, 0, 0]] * 2)
    selector.fit(X, X[:, 1] ^ X[:, 2])
    assert selector.selected_.tolist() == [1, 2]
    assert selector.scores_[[1, 2]] == pytest.approx([0, 1])
    assert "nothing gains yet" in selector.reasons_[1]
