"""Every kernel, on small rows. ``python scripts/check.py bounds`` repeats this under Numba's bounds checks.

The sizes fall just short of and just past whole vectors and tiles, where an index is likeliest to spill.
"""

import importlib
import pkgutil

import numpy as np
import pytest
from numba.core.dispatcher import Dispatcher
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn import metrics

import clusterlab as cl
from clusterlab import _kernels
from clusterlab._kernels.neighbors.rough import roughly_nearest
from clusterlab._methods.density.selection import assign_noise
from clusterlab._methods.density.spanning import reachability_edges
from clusterlab._methods.distances import DISTANCES
from clusterlab._methods.neighbor_map.placing import Guides

SHAPES = [(7, 1), (63, 2), (65, 9), (1025, 17), (2561, 2), (257, 128), (130, 129)]


@pytest.fixture(params=SHAPES, ids=str)
def rows(request):
    random = np.random.default_rng(0)
    return random.normal(size=request.param) + 4 * random.integers(3, size=(request.param[0], 1))


def assert_nearest(rows, result):
    assert (result.labels == cdist(rows, result.centers).argmin(axis=1)).all()


@pytest.mark.parametrize("n_clusters", [1, 5, 33])
@pytest.mark.parametrize("layout", [np.array, sparse.csr_array])
def test_kmeans(rows, layout, n_clusters):
    assert_nearest(rows, cl.kmeans(layout(rows), min(n_clusters, len(rows)), tol=0))


def test_hartigans_transfers(rows):
    assert_nearest(rows, cl.kmeans(rows, 5, algorithm="hartigan-wong", tol=0))


def test_another_loss(rows):
    result = cl.kmeans(rows, 3, loss="absolute", max_iter=5)
    assert result.inertia == pytest.approx(np.linalg.norm(rows - result.centers[result.labels], axis=1).sum())


def test_exact_kmeans_on_a_line(rows):
    assert_nearest(rows[:, :1], cl.kmeans(rows[:, :1], 3, algorithm="exact"))


@pytest.mark.parametrize("layout", [np.array, sparse.csr_array])
@pytest.mark.parametrize("n_clusters", [2, 5])
def test_silhouettes(rows, layout, n_clusters):
    labels = np.arange(len(rows)) ** 2 % 11 % n_clusters
    expected = metrics.silhouette_samples(rows, labels)
    assert_allclose(cl.silhouette_samples(layout(rows), labels), expected, atol=1e-5)


@pytest.mark.parametrize("method", ["single", "ward", "average", "centroid"])
def test_trees(rows, method):
    assert_allclose(cl.linkage(rows, method)[:, 2], hierarchy.linkage(rows, method)[:, 2], rtol=1e-6)


def test_a_ward_tree_of_repeated_rows(rows):
    repeated = np.vstack([rows[:65], rows[:2]])
    assert_allclose(cl.linkage(repeated)[:, 2], hierarchy.ward(repeated)[:, 2], rtol=1e-6)


def test_cosine_distances(rows):
    unit = DISTANCES["cosine"].prepare(rows)
    assert_allclose(DISTANCES["cosine"].between(unit[:67], unit), cdist(rows[:67], rows, "cosine"), atol=1e-9)


def test_hdbscan(rows):
    labels = cl.hdbscan(rows, 3).labels
    assert (np.bincount(labels + 1)[1:] >= 3).all()
    filled = assign_noise(reachability_edges(rows, 3, DISTANCES["euclidean"]), labels)
    assert set(filled) == (set(labels) - {-1} or {-1})


def test_leiden(rows):
    assert np.bincount(cl.leiden(rows, n_neighbors=5).labels).all()


def test_mixtures(rows):
    assert_allclose(cl.mixture(rows, 2, max_iter=3).probabilities.sum(axis=1), 1)


def test_pca(rows):
    assert_allclose(cl.pca(rows, 1).explained_variance, np.linalg.eigvalsh(np.atleast_2d(np.cov(rows.T)))[-1])


@pytest.mark.parametrize("shape", [(16_385, 2), (3641, 9), (1929, 17), (257, 128)], ids=str)
def test_pca_beside_a_huge_outlier(shape):
    rows = np.random.default_rng(0).normal(size=shape)
    rows[5] = 1e9
    lengths = np.linalg.svd(rows - rows.mean(axis=0), compute_uv=False)
    assert_allclose(cl.pca(rows).explained_variance, lengths[:2] ** 2 / (len(rows) - 1), rtol=1e-4)


def test_the_neighbour_map(rows):
    assert np.isfinite(cl.neighbor_map(rows, n_neighbors=5)).all()


def test_the_rough_search(rows):
    references, queries = np.arange(1, len(rows)), np.arange(0, len(rows), 2)
    _, lengths = roughly_nearest(rows, references, rows, queries, 5)
    assert_allclose(lengths, np.sort(cdist(rows[queries], rows[references]))[:, :5], atol=5e-3)


def test_a_row_with_one_guide_is_placed_on_it(rows):
    nearest = np.arange(len(rows), dtype=np.int32)[::-1, None].copy()
    points = rows[:, [0, -1]].copy()
    assert_allclose(Guides(nearest, np.ones(nearest.shape, np.float32)).place(points), points[::-1])


def test_the_tests_above_ran_every_kernel():
    names = [module.name for module in pkgutil.walk_packages(_kernels.__path__, f"{_kernels.__name__}.")]
    unused = {
        f"{each.__module__}.{each.__name__}"
        for name in names
        for each in vars(importlib.import_module(name)).values()
        if isinstance(each, Dispatcher) and not each.targetoptions.get("forceinline") and not each.signatures
    }
    assert not unused, f"Add a test here that reaches {sorted(unused)}."
