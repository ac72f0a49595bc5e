"""Feature selectors for scikit-learn and Orange. Importing them loads neither Orange nor Qt."""

from importlib import import_module
from typing import Any

_CRITERIA = ["MIM", "MIFS", "NMIFS", "MRMR", "JMI", "JMIM", "CMIM", "IWFS"]
_MODULES = {
    "FisherScore": "selectors.methods.fisher",
    "FNDFI": "selectors.methods.fndfi",
    "SAMBFC": "selectors.methods.sambfc",
    "RNRS": "selectors.methods.rnrs",
    **dict.fromkeys(_CRITERIA, "selectors.methods.criteria"),
    "BestFeatures": "selectors.methods.best",
    "FCBF": "selectors.methods.fcbf",
    "CFS": "selectors.methods.cfs",
    "DNRS": "selectors.methods.dnrs",
    "FRFS": "selectors.methods.frfs",
    "RelevantFeatures": "selectors.methods.relevant",
    "NothingToSelect": "core.errors",
    "DataWarning": "core.errors",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    # On demand, so that the canvas starts without importing Numba.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
