"""Time and memory on large tables."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

import orangecontrib.reduct as reduct
from orangecontrib.reduct.core.dataset import Matrix
from orangecontrib.reduct.selectors.base import Selector

from .tables import generated, load
from .timing import duration, in_new_process, once, peak_megabytes, seconds

Sample: TypeAlias = tuple[Matrix, np.ndarray]

HEADER = ["Work", "Measured"]
_SELECTORS = [name for name in reduct.__all__ if issubclass(getattr(reduct, name), Selector)]


def untuned(name: str) -> Selector:
    selector = getattr(reduct, name)()
    radius = {"RNRS": 0.35, "DNRS": 0.15}.get(name)
    return selector if radius is None else selector.set_params(radius=radius)


def numbers(n_rows: int, n_features: int) -> Sample:
    table = generated(n_rows, n_features)
    return table.X, table.Y


def answers(n_rows: int, n_features: int) -> Sample:
    """From 1 to 5, as on a Likert scale."""
    X, y = numbers(n_rows, n_features)
    return np.clip(np.round(X), -2, 2) + 3, y


def word_counts(n_rows: int, n_words: int, density: float, zipf: bool = False) -> Sample:
    """Random words, and ten that 8% of one class's rows hold and 1% of the other's.

    The random ones are equally rare, or with `zipf` as unequal as those of a language.
    """
    random = np.random.default_rng(0)
    y, n_drawn = random.integers(2, size=n_rows), int(n_rows * n_words * density)
    rates = np.where(y[:, None] == np.arange(10) % 2, 0.08, 0.01)
    telling_rows, telling_words = np.nonzero(random.random(rates.shape) < rates)
    rows = np.append(random.integers(n_rows, size=n_drawn), telling_rows)
    shares = 1 / np.arange(n_words, 0, -1) if zipf else np.ones(n_words)
    words = np.append(random.choice(n_words, n_drawn, p=shares / shares.sum()), telling_words)
    counts = random.geometric(0.7, len(rows)).astype(float)
    return sparse.csr_matrix((counts, (rows, words)), (n_rows, n_words)), y


def fit_once(name: str, n_rows: int, n_features: int) -> tuple[float, float]:
    untuned(name).fit(*numbers(500, 20))
    return once(untuned(name).fit, *numbers(n_rows, n_features)), peak_megabytes()


def fit_words(name: str) -> tuple[float, float]:
    selector = getattr(reduct, name)()
    selector.fit(*word_counts(300, 500, 0.01))
    return once(selector.fit, *word_counts(5000, 50_000, 0.002)), peak_megabytes()


def fit_tf_idf(name: str, zipf: bool) -> tuple[float, float]:
    selector = getattr(reduct, name)()
    selector.fit(*word_counts(300, 500, 0.01))
    counts, y = word_counts(5000, 50_000, 0.002, zipf)
    return once(selector.fit, TfidfTransformer().fit_transform(counts), y), peak_megabytes()


def _with_memory(work: str, taken: float, megabytes: float) -> list[str]:
    return [work, f"{duration(taken)}, {megabytes:.0f} MiB"]


def _title(name: str) -> str:
    return getattr(reduct, name).title


def _growth(name: str, tables: str, few: Sample, many: Sample) -> list[str]:
    X, y = few
    selector = untuned(name).fit(X[:2000], y[:2000])
    short, long = once(selector.fit, *few), once(selector.fit, *many)
    return [f"{_title(name)}, {tables}", f"{duration(short)} and {duration(long)}"]


def _dense_rows(folder: Path) -> Iterator[list[str]]:
    for name, data in (("FNDFI", "leukemia"), ("FNDFI", "madelon"), ("RNRS", "madelon")):
        table = load(folder, data)
        yield [f"{name}, {data}", duration(seconds(untuned(name).fit, table.X, table.Y))]
    for n_rows, n_features in ((100_000, 50), (200, 50_000)):
        for name in ("FNDFI", "RNRS", "SAMBFC"):
            measured = in_new_process(fit_once, name, n_rows, n_features)
            yield _with_memory(f"{name}, {n_rows:,} × {n_features:,}", *measured)
    few, many = numbers(50_000, 20), numbers(200_000, 20)
    for name in ("FisherScore", "FNDFI", "RNRS", "SAMBFC"):
        yield _growth(name, "50,000 and 200,000 rows × 20", few, many)


def _sparse_rows() -> Iterator[list[str]]:
    for name in _SELECTORS:
        work = f"{_title(name)} at its defaults, 5,000 × 50,000 word counts, 0.2% filled"
        yield _with_memory(work, *in_new_process(fit_words, name))
    for name in ("RNRS", "DNRS", "FRFS"):
        for zipf, words in ((False, "equally rare words"), (True, "words by Zipf's law")):
            work = f"{name} at its defaults, 5,000 × 50,000 tf-idf of {words}"
            yield _with_memory(work, *in_new_process(fit_tf_idf, name, zipf))


def _answer_rows() -> Iterator[list[str]]:
    few, many = answers(2000, 50), answers(8000, 50)
    for name in _SELECTORS:
        yield _growth(name, "2,000 and 8,000 rows × 50 answers from 1 to 5", few, many)


def rows(folder: Path) -> Iterator[list[str]]:
    yield from _dense_rows(folder)
    yield from _sparse_rows()
    yield from _answer_rows()
