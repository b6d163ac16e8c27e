"""The sweep that chooses its own range, judges other methods, and minds the width of the rows."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import silhouette_score

from clusterlab import datasets
from clusterlab._kernels.progress import watching
from clusterlab._methods.distances import DISTANCES
from clusterlab._methods.inputs import as_matrix
from clusterlab._methods.silhouette import measure_silhouettes
from clusterlab._methods.sweep import candidates, describe_sweep, doubtful_below, sweep_stages


def until_suggested(X, **options):
    return next(stage for stage in sweep_stages(as_matrix(X), None, **options) if stage.suggested)


def around(centers, size):
    rows = np.repeat(np.asarray(centers, float), size, axis=0)
    return rows + np.random.default_rng(0).normal(size=rows.shape)


def scattered(count, n_columns, spread):
    return np.random.default_rng(count).normal(size=(count, n_columns)) * spread


def standardised(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


def tree_cuts(metric):
    def fit(rows, counts):
        tree = linkage(squareform(rows) if metric == "precomputed" else pdist(rows, metric), "average")
        return (fcluster(tree, count, "maxclust") for count in counts)

    return fit


@pytest.mark.parametrize("count", [9, 10, 11, 17, 43])
def test_many_groups_are_counted_and_both_neighbours_tried(count):
    result = until_suggested(around(scattered(count, 12, 6), 15))
    assert result.suggested == count
    assert {count - 1, count + 1} <= set(result.n_clusters.tolist())
    assert (np.diff(result.n_clusters) > 0).all()
    assert np.isfinite(result.gap).all()


def test_a_grid_of_a_hundred_groups_looks_like_noise_at_first():
    result = until_suggested(around(9 * np.indices((10, 10)).reshape(2, -1).T, 12))
    assert abs(result.gap[:10]).max() < 0.15
    assert result.suggested == 100


def test_close_groups_within_two_distant_ones():
    centers = scattered(23, 8, 8) + 200 * (np.arange(23) % 2)[:, None]
    assert until_suggested(around(centers, 20)).suggested == 23


def test_rings_are_not_sliced_ever_finer():
    assert until_suggested(datasets.rings(2000).data).suggested < 15


def test_the_penguins_need_no_more_than_ten():
    X = datasets.penguins().select_dtypes("float").dropna().to_numpy()
    result = until_suggested(standardised(X))
    assert (result.suggested, candidates(result), result.n_clusters[-1]) == (2, [2, 3], 10)


@pytest.mark.parametrize("n_columns", [1, 2, 5, 16])
@pytest.mark.parametrize("kind", ["uniform", "normal"])
def test_noise_stops_early_with_no_structure(kind, n_columns):
    result = until_suggested(getattr(np.random.default_rng(1), kind)(size=(300, n_columns)))
    assert result.suggested == 1
    assert result.n_clusters[-1] <= 20


def test_groups_that_touch():
    group, found = np.repeat(np.arange(5), [80, 25, 25, 35, 35]), []
    corners = np.array([(1, 2), (0, 0), (0, 3), (2, 0), (2, 3)])
    for seed in range(5):
        offsets = np.random.default_rng(seed).random((200, 2))
        offsets[group > 0, 1] *= 2
        found.append(until_suggested(standardised(corners[group] + offsets)).suggested)
    assert found.count(5) >= 4


@pytest.mark.parametrize("seed", range(3))
def test_the_values_of_a_count_are_not_groups(seed):
    rng = np.random.default_rng(seed)
    assert until_suggested(standardised(rng.poisson(0.7, 300))).suggested == 1
    assert until_suggested(rng.integers(1, 6, (400, 2))).suggested == 1
    assert until_suggested(rng.poisson(np.repeat([2, 30], 150))).suggested == 2


@pytest.mark.parametrize("at_least", [1, 10, 37, 500])
def test_the_range_covers_what_is_asked(at_least):
    result = until_suggested(around([(0, 0), (9, 0)], 30), at_least=at_least)
    assert min(at_least, 60) in result.n_clusters
    assert result.suggested == 2


def test_the_end_of_the_range_is_never_the_best():
    result = until_suggested(around(scattered(30, 12, 50), 2))
    assert result.suggested < result.n_clusters[-1] < 30
    assert f"at {result.n_clusters[-1]}" not in describe_sweep(result)


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("values", "count"), [([3], 1), ([3, 4], 1), ([0] * 30, 1), ([2, 2, 5, 5, 9, 9], 3)])
def test_few_distinct_rows(layout, values, count):
    *_, result = sweep_stages(as_matrix(layout(np.array(values, float)[:, None])), None)
    assert result.suggested == count


def test_stages_keep_what_they_said_and_progress_never_falls():
    fractions = []
    with watching(fractions.append):
        *earlier, last = sweep_stages(around(scattered(13, 5, 9), 10), None)
    for stage in earlier:
        for name in "inertia", "silhouette", "gap":
            values, final = (
                getattr(stage, name),
                getattr(last, name)[np.isin(last.n_clusters, stage.n_clusters)],
            )
            assert ((values == final) | np.isnan(values)).all()
    assert [stage.suggested for stage in earlier[-2:]] == [None, 13]
    assert (np.diff([fraction for fraction in fractions if fraction is not None]) > -1e-9).all()


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "precomputed"])
def test_another_method_is_judged_by_its_own_labels(metric):
    X = around(scattered(12, 10, 8), 12)
    matrix = squareform(pdist(X)) if metric == "precomputed" else X
    *_, result = sweep_stages(matrix, None, fit=tree_cuts(metric), metric=DISTANCES[metric])
    (labels,) = tree_cuts(metric)(matrix, [5])
    assert result.suggested == 12
    assert result.silhouette[4] == pytest.approx(silhouette_score(matrix, labels, metric=metric), abs=1e-5)
    cost = sum(X[labels == label].var(axis=0).sum() * (labels == label).sum() for label in range(1, 6))
    assert_allclose(result.inertia[4], cost if metric == "euclidean" else np.nan)
    assert_array_equal(result.stability[result.n_clusters == 12], 1)


def test_given_distances_are_sampled_on_both_sides():
    square = squareform(pdist(around([(0, 0), (12, 0), (0, 12)], 100)))
    options = {"fit": tree_cuts("precomputed"), "metric": DISTANCES["precomputed"], "sample_size": 120}
    assert until_suggested(square, **options).suggested == 3


def test_clear_groups_in_many_columns_are_neither_weak_nor_doubtful():
    X = around(scattered(6, 384, 0.6), 50)
    assert describe_sweep(until_suggested(X)).startswith("6 clusters fit clearly better than noise")
    silhouettes = measure_silhouettes(X, np.repeat(np.arange(6), 50))
    assert 0.1 < silhouettes.mean < 0.15
    assert 0 < doubtful_below(silhouettes) < silhouettes.values.min()


@pytest.mark.parametrize(
    ("values", "bound"), [([0.7, 0.5], 0.1), ([0.12, np.nan], 0.03), ([-0.2], 0), ([np.nan], 0.1)]
)
def test_the_bound_of_doubt(values, bound):
    assert doubtful_below(np.array(values)) == bound
