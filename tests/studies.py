"""Tables shaped like real studies."""

import numpy as np
import pandas as pd
from Orange.data import Domain, table_from_frame

from orangecontrib.reduct.validation.truth import Truth


def truth_of(labels, units=None, weights=None, values=None, time=None):
    labels, rows = np.asarray(labels), np.arange(len(labels))
    units = rows if units is None else np.asarray(units)
    weights = np.ones(len(labels)) if weights is None else np.asarray(weights, float)
    return Truth(labels, labels.max() + 1, weights, units, rows, values, time)


def patients(seed=0, n_patients=40, n_visits=4, effect=0.0, changing=0.0, fingerprint=1.0):
    """Measurements, the class and the patient of each visit, in no order."""
    random = np.random.default_rng(seed)
    patient = random.permutation(np.repeat(np.arange(n_patients), n_visits))
    y = (patient % 2) ^ (random.random(len(patient)) < changing)
    X = fingerprint * random.normal(size=(n_patients, 20))[patient]
    X += 0.4 * random.normal(size=X.shape)
    X[:, :3] += effect * y[:, None]
    return pd.DataFrame(X).add_prefix("m"), y, patient


def churn(seed=0, n_rows=1500, share=0.04):
    """A rare class that three of eight columns drive."""
    random = np.random.default_rng(seed)
    y = random.permutation(np.arange(n_rows) < share * n_rows).astype(int)
    X = random.normal(size=(n_rows, 8))
    X[:, :3] += 0.9 * y[:, None]
    return pd.DataFrame(X).add_prefix("m"), y


def to_table(frame, y, metas=()):
    table = table_from_frame(frame.assign(outcome=pd.Categorical(np.where(y, "yes", "no"))))
    domain = table.domain
    features = [v for v in domain.attributes if v.name not in ("outcome", *metas)]
    moved = [v for v in domain.attributes if v.name in metas]
    return table.transform(Domain(features, domain["outcome"], [*domain.metas, *moved]))
