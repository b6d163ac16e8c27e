"""Stands in for a notebook whose cells run again and again beside one session file."""

import numpy as np
import pandas as pd

import clusterlab as cl


def customers(n_rows=240, seed=0):
    """Four plain groups, in no order, with an id."""
    rng = np.random.default_rng(seed)
    corners = np.array([[0, 0, 0], [9, 1, 3], [17, 12, 1], [30, 3, 9]])[rng.integers(0, 4, n_rows)]
    table = pd.DataFrame(rng.normal(corners).round(3), columns=["age", "spend", "score"])
    return table.assign(customer_id=1000 * seed + 5000 + rng.permutation(n_rows))


def run_all(path, table, *cells, arguments="3"):
    """Returns the notebook's variables, in a new kernel as it were."""
    variables = {"cl": cl, "np": np, "table": table, "path": path}
    for cell in (f"w = cl.ClusterExplorer(table, {arguments}, session=path)", *cells):
        exec(cell, variables)
    variables["w"].wait()
    return variables


def result(w, key=None):
    """Each row's cluster and name, by its index or by a column."""
    frame = w.to_frame()
    frame = frame if key is None else frame.set_index(key)
    return frame.reindex(columns=["cluster", "cluster_name"]).astype(object).fillna("").sort_index()


def remarks(w):
    return " ".join(w.wait()._edits["remarks"])
