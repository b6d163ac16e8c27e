"""Suggestions: their speed, and how well they match reference labels."""

from functools import partial

import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, load_iris
from sklearn.metrics import adjusted_rand_score, silhouette_score

import clusterlab as cl
from benchmarks import harness
from benchmarks.harness import Case, Race

PEER = "scikit-learn's k-means and silhouette, k 2 to 20"
FIRST_MUST, BEST_MUST = 0.69, 0.76


def race():
    X, truth = harness.blobs(5000, 16, 8)

    def theirs():
        fits = (KMeans(count, random_state=0).fit_predict(X) for count in range(2, 21))
        return max(fits, key=partial(silhouette_score, X))

    def check(suggestions, labels):
        assert adjusted_rand_score(truth, suggestions[0].labels) >= adjusted_rand_score(truth, labels) - 0.02

    return Race(partial(cl.suggest, X), theirs, check)


def cases(data):
    yield Case("suggest, 5,000 x 16", PEER, race, must=3, goal=10)


def scores(X, references):
    """The adjusted Rand index of the explorer's default, of the first suggestion, and of the best.

    The best-matching reference counts, without the rows that it marks 0. With no suggestion the default does.
    """

    def score(labels):
        return max(adjusted_rand_score(each[each > 0], labels[each > 0]) for each in references)

    explorer = cl.ClusterExplorer(X)
    default = score(explorer.labels_)
    suggested = [score(each.labels) for each in explorer.suggestions_] or [default]
    explorer.close()
    return default, suggested[0], max(suggested)


def named_sets(data):
    """Each one's name, rows and classes, and the score that one of its suggestions must reach."""
    yield "Iris", *load_iris(return_X_y=True), 0.85
    penguins = cl.datasets.penguins().dropna(subset="body_mass_g")
    yield "Penguins", penguins, penguins["species"], 0.85
    yield "Digits", *load_digits(return_X_y=True), 0.8
    if data:
        with np.load(data / "banking77.npz") as questions:
            yield "banking77", questions["vectors"].astype(float), questions["intent"], 0.45


def report(data):
    def row(name, values, first_must=None, best_must=None):
        musts = zip(values, (None, first_must, best_must), strict=True)
        cells = (f"{value:.3f}{harness.MISSED if must and value < must else ''}" for value, must in musts)
        return harness.table_row(
            name, *cells, "; ".join(str(must) for must in (first_must, best_must) if must)
        )

    lines = [harness.table_header("Data", "Default k-means", "First suggestion", "Best of three", "Must")]
    for name, X, classes, must in named_sets(data):
        lines.append(row(name, scores(X, [np.unique_inverse(classes).inverse_indices + 1]), best_must=must))
    if data:
        with np.load(data / "battery.npz") as battery:
            names = [name for name in battery.files if not name.endswith("_labels")]
            table = [scores(battery[name], battery[f"{name}_labels"]) for name in names]
        lines += map(row, names, table)
        lines.append(row(f"**Mean of these {len(names)}**", np.mean(table, axis=0), FIRST_MUST, BEST_MUST))
    return "\n".join(lines)
