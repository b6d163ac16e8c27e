"""The search finds true neighbours, and rules out nearly everything else without pricing it."""

import numpy as np
import pytest
from scipy.spatial import KDTree

from clusterlab._kernels.trees.clusters import PAIR_OVERHEAD, WARD, Clusters
from clusterlab._kernels.trees.ordering import spatial_order
from clusterlab._kernels.trees.search import Neighbours, find_neighbours
from clusterlab._kernels.trees.sieve import Frame, build_sieve

# More blocks than two levels of boxes hold, and a count that leaves the last tile part empty.
CLOUD = np.random.default_rng(0).normal(size=(10_001, 2))
INPUTS = {
    "cloud": CLOUD,
    "offset": CLOUD + 1.7e9,
    "outlier": np.vstack([CLOUD, [1e100, 0]]),
    "far groups": CLOUD + 1e9 * (np.arange(10_001) % 3)[:, None],
    "tiny": CLOUD * 1e-130,
    "many magnitudes": np.repeat(1.02 ** np.arange(10_001)[:, None], 2, axis=1),
    "grid": np.indices((101, 101)).reshape(2, -1).T * 1.0,
}


@pytest.mark.parametrize("name", INPUTS)
def test_neighbours_are_exact_and_take_little_work(name):
    order = spatial_order(INPUTS[name])
    everyone = np.arange(len(order))
    np.testing.assert_array_equal(np.sort(order), everyone)
    rows = INPUTS[name][order]
    clusters, neighbours = Clusters.of_rows(WARD, rows, np.ones(len(rows))), Neighbours.unknown(len(rows))

    work = find_neighbours(
        everyone, build_sieve(clusters, everyone, Frame.of_rows(rows)), clusters, neighbours
    )

    expected = KDTree(rows).query(rows, 2)[0][:, 1]
    np.testing.assert_allclose(np.sqrt(neighbours.costs), expected, rtol=1e-12)
    np.testing.assert_allclose(np.linalg.norm(rows - rows[neighbours.nearest], axis=1), expected, rtol=1e-12)
    assert work < 7 * PAIR_OVERHEAD * len(rows)
