"""Print real snapshots as JSON, with what Python makes of them. js/test/contract.test.ts decodes them."""

import json
import sys

import numpy as np

import clusterlab as cl
from clusterlab._widgets.offline import to_base64
from clusterlab._widgets.wire import encode_mask


def explorer(data, n_clusters, **settings):
    w = cl.ClusterExplorer(data, n_clusters, background=False, **settings)
    w.selection = [0, 5, 8]
    run, trace = w._session.run, w.trace_
    return {
        "state": w._saved_state(),
        "labelsByStep": [trace.labels_at(step) % 256 for step in range(len(trace))],
        "silhouettes": run.silhouettes.values,
        "selected": np.flatnonzero(np.isin(run.prepared.rows, w.selection)),
        "cuts": [run.tree.cut(count) for count in range(1, 5)],
        "countsAtHeights": [
            (height, cl.cut_tree(run.tree.merges, height=height).max() + 1) for height in (0, 3, 9.5)
        ],
        "scores": run.pca.scores[:, 0],
    }


def main():
    mask = np.arange(21) % 3 == 0
    payloads = {
        "explorers": {
            "penguins": explorer(cl.datasets.penguins(), 4, init="random", color_by="sex"),
            "ties": explorer([0, 1, 4, 20, 23, 26, 29, 60, 61], 3, linkage="single"),
            "inversion": explorer([[0, 0, 0], [10, 0, 0], [5, 9, 0], [40, 0, 0]] * 3, 2, linkage="centroid"),
        },
        "mask": {"bits": mask.astype(int), "packed": encode_mask(mask)},
    }

    def plain(value):
        return to_base64(value) if isinstance(value, bytes) else value.tolist()

    json.dump(payloads, sys.stdout, default=plain, allow_nan=False)


if __name__ == "__main__":
    main()
