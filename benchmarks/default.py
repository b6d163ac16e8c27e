"""The default: its speed, how well it matches reference labels, and how often it trusts noise."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, load_wine
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.neighbors import NearestNeighbors, kneighbors_graph

import clusterlab as cl
from benchmarks import harness
from benchmarks.harness import Case, Race
from benchmarks.leiden import as_igraph, communities_of

MUSTS = {"Real": 0.59, "Shapes": 0.79, "Digits": 0.85, "banking77": 0.52}


def by_default(data):
    explorer = cl.ClusterExplorer(data)
    labels = explorer.labels_
    explorer.close()
    return labels


def by_silhouette(X, sample_size=None):
    fits = (KMeans(count, random_state=0).fit_predict(X) for count in range(2, 21))
    return max(fits, key=partial(silhouette_score, X, sample_size=sample_size, random_state=0))


def by_leiden(X):
    links = kneighbors_graph(X, 15)
    return np.array(communities_of(as_igraph(links + links.T)))


def by_umap(X):
    """Its noise is given to the nearest cluster."""
    from sklearn.cluster import HDBSCAN
    from umap import UMAP

    points = UMAP(min_dist=0, random_state=0, n_jobs=1).fit_transform(X)
    labels = HDBSCAN(max(5, round(len(X) ** 0.5 / 2)), copy=True).fit_predict(points)
    if labels.max() < 0:
        return labels
    nearest = NearestNeighbors(n_neighbors=1).fit(points[labels >= 0]).kneighbors(points)[1]
    return labels[labels >= 0][nearest[:, 0]]


def race(make_rows, make_peer):
    X, truth = make_rows()

    def check(ours, theirs):
        assert adjusted_rand_score(truth, ours) >= adjusted_rand_score(truth, theirs) - 0.02

    return Race(partial(by_default, X), partial(make_peer, X), check)


def by_evoc(X):
    from evoc import EVoC

    return EVoC().fit_predict(X.astype(np.float32))


def cases(data):
    peer = "scikit-learn's k-means and silhouette, k 2 to 20"
    prepare = partial(race, partial(harness.blobs, 5000, 16, 8), by_silhouette)
    yield Case("The default's labels, 5,000 x 16", peer, prepare, 8, 20)
    for n_rows, must, goal in (20_000, 1, 3), (100_000, 2, 5):
        prepare = partial(race, partial(harness.embeddings, n_rows), by_evoc)
        yield Case(f"The default's labels, {n_rows:,} x 384", "EVoC", prepare, must, goal, is_slow=True)


def labelled_sets(data):
    """Each one's group, name, rows and references. In a reference, 0 marks rows that do not count."""

    def counted(classes):
        return [np.unique_inverse(classes).inverse_indices + 1]

    birds, wine, digits = cl.datasets.penguins().dropna(subset="body_mass_g"), load_wine(), load_digits()
    yield None, "Penguins", birds.filter(regex="_mm|_g"), counted(birds["species"])
    yield None, "Wine", pd.DataFrame(wine.data), counted(wine.target)
    yield None, "Digits", digits.data, counted(digits.target)
    if not data:
        return
    for path in sorted(data.glob("real/*.npz")):
        with np.load(path) as found:
            rows = pd.DataFrame(found["X"]).add_prefix("c") if path.stem.startswith("table") else found["X"]
            yield "Real", path.stem, rows, counted(found["labels"])
    with np.load(data / "banking77.npz") as questions:
        yield "Real", "banking77", questions["vectors"].astype(float), counted(questions["intent"])
    with np.load(data / "battery.npz") as battery:
        for name in (name for name in battery.files if not name.endswith("_labels")):
            yield "Shapes", name, battery[name], battery[f"{name}_labels"]


def as_points(rows):
    """The peers get a table standardised."""
    X = np.asarray(rows, float)
    if not isinstance(rows, pd.DataFrame):
        return X
    X = X[:, X.std(axis=0) > 0]
    return (X - X.mean(axis=0)) / X.std(axis=0)


def report(data):
    return score(data, {})


def slow_report(data):
    by_k = partial(by_silhouette, sample_size=1000)
    return score(
        data, {"k-means by silhouette": by_k, "igraph's Leiden": by_leiden, "UMAP, HDBSCAN": by_umap}
    )


def score(data, peers):
    def row(name, scores, must):
        ours, *others = (f"{score:.3f}" for score in scores)
        return harness.table_row(
            name, ours + (harness.MISSED if must and scores[0] < must else ""), *others, must or ""
        )

    lines, groups = [harness.table_header("Data", "The default", *peers, "k-means, told k", "Must")], {}
    for group, name, rows, references in labelled_sets(data):
        X = as_points(rows)
        told = KMeans(int(references[0].max()), random_state=0).fit_predict(X)
        scores = [
            max(adjusted_rand_score(each[each > 0], labels[each > 0]) for each in references)
            for labels in (by_default(rows), *(peer(X) for peer in peers.values()), told)
        ]
        groups.setdefault(group, []).append(scores)
        lines.append(row(name, scores, MUSTS.get(name)))
    for group in filter(None, groups):
        lines.append(
            row(
                f"**{group}: the mean of {len(groups[group])}**", np.mean(groups[group], axis=0), MUSTS[group]
            )
        )
    return "\n".join(lines)
