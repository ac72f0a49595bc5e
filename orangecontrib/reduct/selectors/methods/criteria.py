"""Greedy information-theoretic criteria.

Below, f is a candidate, s a pick and D the target. `Selector` describes the parameters and
attributes that all selectors share.
"""

from dataclasses import dataclass

import numpy as np

from ...core.parameters import Allowed
from ...measures.information import Information, ratio
from ..greedy import FallingCriterion, GreedyCriterion, PairCriterion


class MIM(FallingCriterion):
    """Mutual information maximization: I(f;D). As in praznik.

    Parameters
    ----------
    n_features_to_select : int or "auto", default=10

    Attributes
    ----------
    scores_ : ndarray
        Each column's mutual information with the target, in bits.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> MIM(3).fit(*load_wine(return_X_y=True)).selected_
    array([ 6,  9, 12])
    """

    title = "MIM"
    full_name = "mutual information maximization"
    citation = "as in praznik"

    def _against(self, info: Information, pick: int) -> np.ndarray:
        return info.relevance

    def _order(
        self, info: Information, candidates: np.ndarray, size: int, first: list[int]
    ) -> list[int]:
        return first + candidates[: size - len(first)].tolist()


@dataclass(repr=False, eq=False)
class MIFS(GreedyCriterion):
    """Mutual information feature selection: I(f;D) - beta Σ I(f;s). As in scikit-feature.

    Parameters
    ----------
    n_features_to_select : int or "auto", default=10
    beta : float, default=0.5
        How much the overlap with the picks counts against a candidate.

    Attributes
    ----------
    scores_ : ndarray
        The criterion in bits, when a column was picked or last rated.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> MIFS(3).fit(*load_wine(return_X_y=True)).selected_
    array([ 6,  9, 12])
    """

    title = "MIFS"
    full_name = "mutual information feature selection"
    citation = "as in scikit-feature"
    allowed = GreedyCriterion.allowed | {"beta": Allowed(0)}

    beta: float = 0.5

    def _against(self, info: Information, pick: int) -> np.ndarray:
        return info.mutual(pick)

    def _merit(self, info: Information, combined: np.ndarray, n_picks: int) -> np.ndarray:
        return info.relevance - self.beta * combined


class MRMR(GreedyCriterion):
    """Minimum redundancy, maximum relevance: I(f;D) - mean I(f;s). As in praznik.

    Parameters
    ----------
    n_features_to_select : int or "auto", default=10

    Attributes
    ----------
    scores_ : ndarray
        The criterion in bits, when a column was picked or last rated.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> MRMR(3).fit(*load_wine(return_X_y=True)).selected_
    array([ 6,  9, 12])
    """

    title = "mRMR"
    full_name = "minimum redundancy, maximum relevance"
    citation = "Peng et al., 2005"

    def _against(self, info: Information, pick: int) -> np.ndarray:
        return info.mutual(pick)

    def _merit(self, info: Information, combined: np.ndarray, n_picks: int) -> np.ndarray:
        return info.relevance - combined / n_picks


class NMIFS(MRMR):
    """Normalized MIFS: I(f;D) - mean I(f;s) / min(H(f), H(s)). As in kywang95/CDNFS.

    Parameters
    ----------
    n_features_to_select : int or "auto", default=10

    Attributes
    ----------
    scores_ : ndarray
        The criterion, when a column was picked or last rated.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> NMIFS(3).fit(*load_wine(return_X_y=True)).selected_
    array([ 6,  9, 12])
    """

    title = "NMIFS"
    full_name = "normalized mutual information feature selection"
    citation = "as in kywang95/CDNFS"

    def _against(self, info: Information, pick: int) -> np.ndarray:
        return ratio(info.mutual(pick), np.minimum(info.entropy, info.entropy[pick]))


class JMI(GreedyCriterion):
    """Joint mutual information: Σ I(f,s;D). As in praznik.

    Parameters
    ----------
    n_features_to_select : int or "auto", default=10

    Attributes
    ----------
    scores_ : ndarray
        The criterion in bits, when a column was picked or last rated.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> JMI(3).fit(*load_wine(return_X_y=True)).selected_
    array([ 6,  9, 12])
    """

    title = "JMI"
    full_name = "joint mutual information"
    citation = "Yang and Moody, 1999"

    def _against(self, info: Information, pick: int) -> np.ndarray:
        return info.pair_relevance(pick)


class JMIM(PairCriterion):
    """Joint mutual information maximization: min I(f,s;D). As in praznik.

    Parameters
    ----------
    n_features_to_select : int or "auto", default=10

    Attributes
    ----------
    scores_ : ndarray
        The criterion in bits, when a column was picked or last rated.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> JMIM(3).fit(*load_wine(return_X_y=True)).selected_
    array([ 6,  9, 12])
    """

    title = "JMIM"
    full_name = "joint mutual information maximization"
    citation = "Bennasar et al., 2015"


class CMIM(PairCriterion):
    """Conditional mutual information maximization: min(I(f;D), min I(f;D|s)). As in praznik.

    Parameters
    ----------
    n_features_to_select : int or "auto", default=10

    Attributes
    ----------
    scores_ : ndarray
        The criterion in bits, when a column was picked or last rated.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> CMIM(3).fit(*load_wine(return_X_y=True)).selected_
    array([ 6,  9, 12])
    """

    title = "CMIM"
    full_name = "conditional mutual information maximization"
    citation = "Fleuret, 2004"

    def _ceiling(self, info: Information) -> np.ndarray:
        return info.relevance

    def _discount(self, info: Information, pick: int) -> float:
        return info.relevance[pick]


class IWFS(GreedyCriterion):
    """Interaction weights: (1 + SU(f,D)) Π (1 + I(f;s;D) / (H(f) + H(s))).

    As in koehnden/is-seminar.

    Parameters
    ----------
    n_features_to_select : int or "auto", default=10

    Attributes
    ----------
    scores_ : ndarray
        The criterion, when a column was picked or last rated.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> IWFS(3).fit(*load_wine(return_X_y=True)).selected_
    array([ 6,  9, 12])
    """

    title = "IWFS"
    full_name = "interaction weight feature selection"
    citation = "as in koehnden/is-seminar"
    _combine = np.multiply

    def _first_merit(self, info: Information) -> np.ndarray:
        return 1 + info.class_uncertainty

    def _against(self, info: Information, pick: int) -> np.ndarray:
        interaction = info.pair_relevance(pick) - info.relevance - info.relevance[pick]
        return 1 + ratio(interaction, info.entropy + info.entropy[pick])

    def _merit(self, info: Information, combined: np.ndarray, n_picks: int) -> np.ndarray:
        return combined * self._first_merit(info)
