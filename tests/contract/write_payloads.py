"""Print real snapshots as JSON, with what Python makes of them. js/test/contract.test.ts decodes them."""

import json
import sys

import numpy as np

import clusterlab as cl


def explorer(data, n_clusters, **settings):
    w = cl.ClusterExplorer(data, n_clusters, background=False, **settings)
    w.selection = [0, 5, 8]
    run, trace = w._session.run, w.trace_
    return {
        "state": w._saved_page(),
        "labelsByStep": [trace.labels_at(step) % 256 for step in range(len(trace))],
        "silhouettes": run.silhouettes.values,
        "selected": np.flatnonzero(np.isin(run.space.prepared.rows, w.selection)),
        "cuts": [run.plan.tree.cut(count) for count in range(1, 5)],
        "countsAtHeights": [
            (height, cl.cut_tree(run.plan.tree.merges, height=height).max() + 1) for height in (0, 3, 9.5)
        ],
        "scores": run.space.pca.scores[:, 0],
    }


def main():
    mask = np.arange(21) % 3 == 0
    payloads = {
        "explorers": {
            "penguins": explorer(cl.datasets.penguins(), 4, init="random", color_by="sex"),
            "ties": explorer([0, 1, 4, 20, 23, 26, 29, 60, 61], 3, linkage="single"),
            "inversion": explorer([[0, 0, 0], [10, 0, 0], [5, 9, 0], [40, 0, 0]] * 3, 2, linkage="centroid"),
        },
        "mask": {"bits": mask.astype(int), "packed": np.packbits(mask, bitorder="little")},
    }

    json.dump(payloads, sys.stdout, default=lambda value: value.tolist(), allow_nan=False)


if __name__ == "__main__":
    main()
