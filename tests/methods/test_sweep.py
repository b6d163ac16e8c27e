import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import load_wine
from sklearn.metrics import silhouette_score

from clusterlab import sweep
from clusterlab._analysis.choose.counts import advise_counts
from clusterlab._analysis.clusterers.kmeans import KMeans
from clusterlab._analysis.core.data import read_data
from clusterlab._analysis.core.space import Space
from clusterlab._kernels.progress import watching
from clusterlab._methods.distances import DISTANCES
from clusterlab._methods.kmeans import kmeans
from clusterlab._methods.silhouette.doubt import doubtful_below
from clusterlab._methods.sweep import sweep_sample_size, sweep_stages

ELBOW = [0, 1, 20, 21, 200, 201, 220, 221]


def advice(X):
    return advise_counts(Space(read_data(X)).fit(), KMeans())


def blobs(centers, size=40):
    rows = np.repeat(np.asarray(centers, float), size, axis=0)
    return rows + np.random.default_rng(0).normal(size=rows.shape)


def wine():
    X = load_wine().data
    return X / X.std(axis=0)


@pytest.mark.parametrize("n_columns", [1, 2, 5, 16])
@pytest.mark.parametrize("kind", ["uniform", "gaussian", "correlated"])
def test_noise_has_no_structure(kind, n_columns):
    for seed, n_rows in enumerate([60, 200, 500]):
        random = np.random.default_rng(seed)
        X = (random.uniform if kind == "uniform" else random.normal)(size=(n_rows, n_columns))
        assert advice(X @ random.normal(size=(n_columns, n_columns)) if kind == "correlated" else X) == (
            1,
            [],
        )


@pytest.mark.parametrize("n_columns", [1, 2, 16])
@pytest.mark.parametrize("count", range(2, 9))
def test_separate_blobs_are_counted_however_they_are_spaced(count, n_columns):
    random = np.random.default_rng(count)
    uneven = random.normal(size=(count, n_columns)) * random.lognormal(size=(count, 1))
    in_line = np.outer(np.arange(count), np.eye(n_columns)[0])
    for centers in uneven, in_line:
        assert advice(blobs(centers * 8 / pdist(centers).min())).suggested == count


def test_a_huge_outlier_is_one_more_cluster():
    X = np.vstack([blobs([(0, 0), (9, 0), (0, 9)]), [(1e9, 1e9)]])
    assert advice(X).suggested == 4


def test_wine_has_its_three_cultivars_at_the_costs_of_kmeans():
    X = wine()
    result = sweep(X)
    assert result.suggested == 3
    assert_allclose(result.inertia, [kmeans(X, count).inertia for count in range(1, 11)], rtol=0.02)
    assert result.silhouette[2] == pytest.approx(silhouette_score(X, kmeans(X, 3).labels), abs=1e-5)
    assert np.nanargmax(result.stability) == 2


def test_the_gap_of_two_tight_clusters_follows_from_the_cost_of_halving_a_line():
    result = sweep(blobs([[0], [40]], size=300), [1, 2])
    assert result.gap[0] == 0
    assert result.gap[1] == pytest.approx(np.log(result.inertia[0] / 4 / result.inertia[1]), abs=0.05)
    assert_array_equal(result.stability, [np.nan, 1])


def test_a_misleading_elbow_shows_both_candidates():
    result = sweep(ELBOW)
    assert_allclose(result.inertia[:4], [80802, 802, 402, 2])
    assert advice(ELBOW) == (result.suggested, [2]) == (4, [2])


@pytest.mark.parametrize("seed", range(5))
def test_the_cost_never_rises(seed):
    X = np.random.default_rng(seed).standard_cauchy(size=(60, 3)).round()
    assert (np.diff(sweep(X, [30, 1, 2, 3, 3, 7, 8, 9, 60], random_state=seed).inertia) <= 0).all()


def test_one_cluster_and_one_for_each_row():
    result = sweep([0, 1, 5, 12])
    assert_allclose(result.inertia, [89, 14, 0.5, 0])
    assert_array_equal(result.silhouette[[0, 3]], [np.nan, 0])


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(
    ("values", "suggested"),
    [
        ([3], 1),
        ([3, 4], 1),
        ([0] * 30, 1),
        ([0.1] * 30, 1),
        ([0.3, 0.1 + 0.2] * 9, 1),
        ([2, 2, 2, 5, 5, 9, 9], 3),
    ],
)
def test_few_distinct_rows(layout, values, suggested):
    result, n_distinct = sweep(layout(np.array(values, float)[:, None])), len(set(values))
    assert result.suggested == suggested
    assert_allclose(result.inertia[n_distinct - 1 :], 0, atol=1e-30)
    assert np.isnan(result.silhouette[n_distinct:]).all()


@pytest.mark.parametrize(
    "change", [sparse.csr_array, lambda X: X + 1.7e9, lambda X: X * 1e-130, lambda X: X * 1e130]
)
def test_layout_offset_and_scale_change_nothing(change):
    X = blobs([(0, 0), (9, 0), (0, 12)])
    expected, found = sweep(X, range(1, 4)), sweep(change(X), range(1, 4))
    assert found.suggested == expected.suggested == 3
    assert_allclose(found.silhouette, expected.silhouette, atol=1e-5)
    assert (abs(found.gap - expected.gap) <= 2 * expected.gap_error).all()


def test_topics_in_wide_sparse_rows():
    random = np.random.default_rng(0)
    topics = np.repeat(np.arange(3), 100)[:, None]
    words = np.hstack(
        [30 * topics + random.integers(30, size=(300, 15)), random.integers(20_000, size=(300, 15))]
    )
    X = sparse.csr_array((np.ones(words.size), words.ravel(), np.arange(0, words.size + 1, 30)))
    result = sweep(X, range(1, 6))
    assert result.suggested == 3


def test_stages_fill_in_and_never_change_what_they_said():
    fractions = []
    with watching(fractions.append):
        stages = list(sweep_stages(wine(), [1, 2, 4], advise=lambda: (3, [2], [])))
    assert [np.isfinite(stage.inertia).sum() for stage in stages] == [1, 2, 3, 3, 4, 4, 4]
    assert [stage.suggested for stage in stages] == [None] * 5 + [3, 3]
    assert (stages[0].advice, stages[0].candidates, stages[-1].candidates) == ("", [], [2, 3])
    assert stages[-1].advice == "Weighed against other methods, 3 clusters suit k-means best. Also look at 2."
    for name in "inertia", "silhouette", "gap", "gap_error", "stability":
        values = np.array([getattr(stage, name)[stage.n_clusters != 3] for stage in stages])
        assert ((values == values[-1]) | np.isnan(values)).all()
    known = [fraction for fraction in fractions if fraction is not None]
    assert (np.diff(known) > -1e-9).all()


def test_a_sample_scales_its_cost_to_all_rows():
    X = blobs([(0, 0), (9, 0), (0, 12)], size=20_000)
    *_, result = sweep_stages(X, [1, 2, 3], sample_size=sweep_sample_size(X))
    assert result.inertia[2] == pytest.approx(X.size, rel=0.05)


def test_one_seed_gives_one_result_which_pickles():
    first, second = sweep(ELBOW, random_state=5), pickle.loads(pickle.dumps(sweep(ELBOW, random_state=5)))
    assert_array_equal([first.gap, first.stability], [second.gap, second.stability])


@pytest.mark.parametrize(
    ("X", "counts", "error", "message"),
    [
        (ELBOW, 4, TypeError, "such as range"),
        (ELBOW, [], ValueError, "empty"),
        (ELBOW, [0, 1], ValueError, "at least 1"),
        (ELBOW, [2.5], TypeError, "whole number"),
        (ELBOW, [9, 10], ValueError, "only 8 rows"),
        ([0, np.nan, 1], [1, 2], ValueError, "missing value"),
    ],
)
def test_refusals(X, counts, error, message):
    with pytest.raises(error, match=message):
        sweep(X, counts)


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "precomputed"])
def test_another_method_is_measured_by_its_own_labels(metric):
    def cuts(rows, counts):
        tree = linkage(squareform(rows) if metric == "precomputed" else pdist(rows, metric), "average")
        return (fcluster(tree, count, "maxclust") for count in counts)

    X = blobs(np.random.default_rng(12).normal(0, 8, (12, 10)), 12)
    matrix = squareform(pdist(X)) if metric == "precomputed" else X
    *_, result = sweep_stages(matrix, [5, 12], fit=cuts, metric=DISTANCES[metric])
    (labels,) = cuts(matrix, [5])
    assert result.silhouette[0] == pytest.approx(silhouette_score(matrix, labels, metric=metric), abs=1e-5)
    cost = sum(X[labels == label].var(axis=0).sum() * (labels == label).sum() for label in range(1, 6))
    assert_allclose(result.inertia[0], cost if metric == "euclidean" else np.nan)
    *_, sampled = sweep_stages(matrix, [12], fit=cuts, metric=DISTANCES[metric], sample_size=120)
    assert result.stability[1] == sampled.stability[0] == 1


@pytest.mark.parametrize(
    ("values", "bound"), [([0.7, 0.5], 0.1), ([0.12, np.nan], 0.03), ([-0.2], 0), ([np.nan], 0.1)]
)
def test_the_bound_of_doubt(values, bound):
    assert doubtful_below(np.array(values)) == bound
