"""Greedy information-theoretic criteria. Below, f is a candidate, s a pick and D the class."""

from dataclasses import dataclass

import numpy as np

from ...core.parameters import Allowed
from ...measures.information import Information, ratio
from ..greedy import GreedyCriterion


class MIM(GreedyCriterion):
    """Mutual information maximization: I(f;D). As in praznik."""

    title = "MIM"
    _combine = np.minimum

    def _against(self, info: Information, pick: int) -> np.ndarray:
        return info.relevance


@dataclass(repr=False, eq=False)
class MIFS(GreedyCriterion):
    """Mutual information feature selection: I(f;D) - beta Σ I(f;s). As in scikit-feature."""

    title = "MIFS"
    allowed = GreedyCriterion.allowed | {"beta": Allowed(0)}

    beta: float = 0.5

    def _against(self, info: Information, pick: int) -> np.ndarray:
        return info.mutual(pick)

    def _merit(self, info: Information, combined: np.ndarray, n_picks: int) -> np.ndarray:
        return info.relevance - self.beta * combined


class MRMR(GreedyCriterion):
    """Minimum redundancy, maximum relevance: I(f;D) - mean I(f;s). As in praznik."""

    title = "mRMR"

    def _against(self, info: Information, pick: int) -> np.ndarray:
        return info.mutual(pick)

    def _merit(self, info: Information, combined: np.ndarray, n_picks: int) -> np.ndarray:
        return info.relevance - combined / n_picks


class NMIFS(MRMR):
    """Normalized MIFS: I(f;D) - mean I(f;s) / min(H(f), H(s)). As in kywang95/CDNFS."""

    title = "NMIFS"

    def _against(self, info: Information, pick: int) -> np.ndarray:
        return ratio(info.mutual(pick), np.minimum(info.entropy, info.entropy[pick]))


class JMI(GreedyCriterion):
    """Joint mutual information: Σ I(f,s;D). As in praznik."""

    title = "JMI"

    def _against(self, info: Information, pick: int) -> np.ndarray:
        return info.pair_relevance(pick)


class JMIM(JMI):
    """Joint mutual information maximization: min I(f,s;D). As in praznik."""

    title = "JMIM"
    _combine = np.minimum


class CMIM(GreedyCriterion):
    """Conditional mutual information maximization: min(I(f;D), min I(f;D|s)). As in praznik."""

    title = "CMIM"
    _combine = np.minimum

    def _against(self, info: Information, pick: int) -> np.ndarray:
        return np.minimum(info.relevance, info.pair_relevance(pick) - info.relevance[pick])


class IWFS(GreedyCriterion):
    """Interaction weights: (1 + SU(f,D)) Π (1 + I(f;s;D) / (H(f) + H(s))).

    As in koehnden/is-seminar.
    """

    title = "IWFS"
    _combine = np.multiply

    def _first_merit(self, info: Information) -> np.ndarray:
        return 1 + info.class_uncertainty

    def _against(self, info: Information, pick: int) -> np.ndarray:
        interaction = info.pair_relevance(pick) - info.relevance - info.relevance[pick]
        return 1 + ratio(interaction, info.entropy + info.entropy[pick])

    def _merit(self, info: Information, combined: np.ndarray, n_picks: int) -> np.ndarray:
        return combined * self._first_merit(info)
