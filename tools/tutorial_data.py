"""The tutorials' tables: two of scikit-learn's, and generated ones."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.datasets import load_breast_cancer, load_diabetes


def _save(features: pd.DataFrame, target: str, classes: ArrayLike, path: Path) -> None:
    # Orange reads the prefix as "class, categorical".
    table = features.assign(**{f"cD#{target}": classes})
    table.to_csv(path, index=False, lineterminator="\n")


def _tumors(folder: Path) -> None:
    data = load_breast_cancer(as_frame=True)
    features, classes = data.data, data.target_names[data.target]
    is_new = np.arange(len(classes)) % 28 == 27
    _save(features[~is_new], "diagnosis", classes[~is_new], folder / "tumors.csv")
    _save(features[is_new], "diagnosis", classes[is_new], folder / "new-tumors.csv")
    renamed = features[is_new].rename(columns={"worst concave points": "worst concave pts"})
    _save(renamed, "diagnosis", classes[is_new], folder / "new-tumors-renamed.csv")


def _diabetes(folder: Path) -> None:
    data = load_diabetes(as_frame=True, scaled=False)
    names = {
        "bmi": "body mass index",
        "bp": "blood pressure",
        "s1": "total cholesterol",
        "s2": "LDL",
        "s3": "HDL",
        "s4": "cholesterol / HDL",
        "s5": "triglycerides (log)",
        "s6": "blood sugar",
    }
    # Orange reads the prefix as "class, numeric".
    table = data.data.rename(columns=names).assign(**{"cC#progression": data.target})
    table.to_csv(folder / "diabetes.csv", index=False, lineterminator="\n", float_format="%g")


def _noise(folder: Path) -> None:
    values = np.random.default_rng(1).integers(0, 100, (60, 2000))
    features = pd.DataFrame(values, columns=[f"random {i + 1}" for i in range(2000)])
    _save(features, "coin", ["heads", "tails"] * 30, folder / "noise.csv")


def _genes(folder: Path) -> None:
    """Three pathways of 12 co-expressed genes each respond to the disease; 1,464 genes do not."""
    random, sick = np.random.default_rng(0), np.arange(100) % 2
    values, names = random.normal(size=(100, 1500)), [f"gene {i + 1}" for i in range(1500)]
    members = random.permutation(1500)[:36].reshape(3, 12)
    for pathway, shift, genes in zip("ABC", (2.0, 1.6, 1.4), members, strict=True):
        activity = shift * sick + random.normal(size=100)
        values[:, genes] = activity[:, None] + 0.3 * values[:, genes]
        for gene in genes:
            names[gene] += f" ({pathway})"
    features = pd.DataFrame(np.round(8 + values, 1), columns=names)
    _save(features, "tissue", np.where(sick, "sick", "healthy"), folder / "simulated-genes.csv")


def _plants(folder: Path) -> None:
    """A plant thrives if its water suits its light. Height, measured twice, shows that faintly."""
    random, n_rows = np.random.default_rng(1), 300
    light, water = random.uniform(size=(2, n_rows))
    thrives = (light > 0.5) == (water > 0.3)
    thrives ^= np.arange(n_rows) % 25 == 0  # or the pair would be named as giving the target away
    vigor = 0.5 * thrives + random.normal(size=n_rows)
    features = pd.DataFrame(
        {
            "pot size": random.uniform(10, 30, n_rows),
            "height": 30 + 5 * (vigor + random.normal(0, 0.2, n_rows)),
            "height again": 30 + 5 * (vigor + random.normal(0, 0.2, n_rows)),
            "water": 400 * water,
            "light": 12 * light,
            "room temperature": random.normal(21, 2, n_rows),
        }
    ).round(1)
    _save(features, "plant", np.where(thrives, "thrives", "wilts"), folder / "simulated-plants.csv")


def _patients(folder: Path) -> None:
    """Each patient has levels of their own in 30 markers. The disease raises the first three."""
    random, n_patients, n_samples = np.random.default_rng(0), 40, 5
    sick = np.arange(n_patients) % 2
    levels = random.normal(size=(n_patients, 30))
    levels[:, :3] += sick[:, None]
    patients = np.repeat(np.arange(n_patients), n_samples)
    values = 10 + levels[patients] + random.normal(0, 0.25, (len(patients), 30))
    features = pd.DataFrame(values.round(1), columns=[f"marker {i + 1}" for i in range(30)])
    features.insert(0, "mS#patient", [f"P{patient + 1:02}" for patient in patients])  # text
    health = np.where(sick[patients], "sick", "healthy")
    _save(features, "health", health, folder / "simulated-patients.csv")


def _customers(folder: Path) -> None:
    """New customers who complain tend to leave, and only those who left fill in a survey."""
    random, n_rows = np.random.default_rng(0), 1000
    months, complaints = random.integers(1, 73, n_rows), random.poisson(1, n_rows)
    unrest = 1.1 * complaints - months / 18 + random.logistic(size=n_rows)
    has_left = unrest > np.quantile(unrest, 0.96)
    features = pd.DataFrame(
        {
            "age": random.integers(18, 80, n_rows),
            "region": random.choice(["north", "south", "east", "west"], n_rows),
            "months as a customer": months,
            "monthly fee": random.integers(15, 90, n_rows),
            "complaints": complaints,
            "paper bills": random.choice(["no", "yes"], n_rows),
            "exit survey": np.where(
                has_left, random.choice(["price", "service"], n_rows), "not asked"
            ),
        }
    )
    _save(
        features,
        "customer",
        np.where(has_left, "left", "stayed"),
        folder / "simulated-customers.csv",
    )


def write_tables(folder: Path) -> None:
    for write in (_tumors, _diabetes, _noise, _genes, _plants, _patients, _customers):
        write(folder)
