"""The work whose files are stored here. It uses only public names, so that any release can run it.

To store what a release writes, run this with that release first on the path:

    PYTHONPATH=<its checkout>/widget python -m tests.stored.cases <its commit>
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.cluster import DBSCAN

import clusterlab as cl

FOLDER = Path(__file__).parent
penguins = cl.datasets.penguins


def rings():
    return cl.datasets.rings(200).data


def topics():
    return cl.datasets.topics(120).data


def customers():
    """What defaults may come to treat otherwise: an id, a code, long tails, a flag and many gaps."""
    rng, group = np.random.default_rng(0), np.arange(240) % 3
    table = pd.DataFrame(
        {
            "customer_id": 1000 + rng.permutation(240),
            "region": rng.integers(1, 4, 240),
            "spend": rng.lognormal(3 + 1.5 * group, 0.4).round(2),
            "visits": rng.poisson(3 + 9 * group),
            "age": rng.normal(30 + 15 * group, 4).round(),
            "member": rng.integers(0, 2, 240),
        }
    )
    return table.assign(age=table.age.mask(rng.random(240) < 0.25))


def distances():
    rows = cl.datasets.blobs(40).data
    return np.linalg.norm(rows[:, None] - rows, axis=2)


def name(w):
    w.names = {0: "First <b>", w.n_clusters_ - 1: "Łast"}


def recolour(w):
    for count in (6, 2, 4):
        w.n_clusters = count
        w.wait()
    name(w)


def edit(w):
    w.split(w.n_clusters_ - 1, 2)
    w.merge(0, 1)
    w.make_cluster(range(20, 90))
    w.make_cluster([100, 101, 102, 103, 104, 105])
    w.selection = [5, 110]
    name(w)


def assign(**settings):
    def work(w):
        for setting, value in settings.items():
            setattr(w, setting, value)
        name(w)

    return work


def leave(w):
    w.wait()


# Each is the table, the constructor's arguments, and what is then done.
CASES = {
    "defaults": (penguins, {}, leave),
    "named": (penguins, {}, name),
    "recoloured": (penguins, {}, recolour),
    "customers": (customers, {}, name),
    "rings": (rings, {}, name),
    "sparse": (topics, {}, name),
    "tree": (penguins, {"method": "tree", "n_clusters": 4}, name),
    "assigned tree": (rings, {}, assign(method="tree", linkage="single", n_clusters=2)),
    "options": (penguins, {"n_clusters": 3}, assign(loss=cl.Loss("absolute", cap=2), scale="robust")),
    "centres": (rings, {}, assign(init=np.array([[0.0, 1], [1, 0], [0, -1]]), refine=False)),
    "column of labels": (penguins, {"labels": "species"}, leave),
    "assigned labels": (penguins, {}, assign(labels=["a", "b", None, "c"] * 86)),
}
SINCE_SESSIONS = {
    "estimator": (penguins, {"method": DBSCAN(0.6)}, name),
    "edits": (penguins, {"n_clusters": 3}, edit),
    "edited customers": (customers, {"n_clusters": 4}, edit),
    "edited hdbscan": (rings, {"method": "hdbscan"}, edit),
    "mixture": (penguins, {"method": "mixture"}, name),
    "assigned mixture": (penguins, {}, assign(method="mixture", covariance="tied", max_iter=50, n_init=2)),
    "hdbscan": (rings, {"method": "hdbscan", "min_cluster_size": 10}, name),
    "auto": (rings, {"method": "auto"}, name),
    "auto with a count": (penguins, {"method": "auto", "n_clusters": 5}, name),
    "assigned auto": (penguins, {}, assign(method="auto")),
    "prepared": (
        customers,
        {"set_aside": [0, 7], "missing": "median"},
        assign(transform={"spend": "log", "visits": "rank"}, categories=["region"], set_aside=[0, 7, 9]),
    ),
    "category": (penguins, {"n_clusters": 3}, assign(columns=["bill_length_mm", "sex"], color_by="island")),
    "cosine": (topics, {"metric": "cosine", "n_clusters": 3}, assign(map="neighbors")),
    "manhattan": (penguins, {"metric": "manhattan", "method": "tree", "linkage": "average"}, name),
    "distances": (distances, {"metric": "precomputed", "method": "tree", "n_clusters": 3}, name),
}


def new_rows(data):
    """Near the table's rows, and equal to none."""
    if isinstance(data, pd.DataFrame):
        return data.assign(**{label: data[label] * 1.01 for label in data.select_dtypes(float)})
    return data * 1.01


def as_text(numbers):
    return " ".join(map(str, numbers))


def picture(w):
    return {
        "labels": as_text(w.labels_),
        "names": {str(cluster): text for cluster, text in w.names.items()},
        "colors": as_text(w.wait()._trace["colors"]),
    }


def store(make_table, arguments, work, has_files):
    with TemporaryDirectory() as folder:
        session, model, data = Path(folder, "session.json"), Path(folder, "model.json"), make_table()
        w = cl.ClusterExplorer(data, **arguments, **({"session": session} if has_files else {}))
        work(w)
        stored = {"picture": picture(w), "code": w.to_code().splitlines()}
        if has_files:
            w.to_model().save(model)
            stored |= {
                "selection": w.selection.tolist(),
                "predictions": as_text(w.predict(new_rows(data))),
                "session": json.loads(session.read_text()),
                "model": json.loads(model.read_text()),
            }
        w.close()
    return stored


if __name__ == "__main__":
    has_files = hasattr(cl, "Model")
    cases = CASES | SINCE_SESSIONS if has_files else CASES
    lines = (f"{json.dumps(case)}: {json.dumps(store(*cases[case], has_files))}" for case in cases)
    (FOLDER / f"{sys.argv[1]}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
