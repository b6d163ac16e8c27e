import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score

from clusterlab import datasets

TABLES = ("penguins", "customers", "messages", "expression")
GENERATORS = [getattr(datasets, name) for name in datasets.__all__ if name not in ("Dataset", *TABLES)]


def best_kmeans(dataset):
    return KMeans(dataset.labels.max() + 1, n_init=20, random_state=0).fit_predict(dataset.data)


def values(dataset):
    return dataset.data.toarray() if sparse.issparse(dataset.data) else dataset.data


@pytest.mark.parametrize("generate", GENERATORS)
def test_generators_are_seeded_and_give_the_rows_asked_for(generate):
    dataset = generate(53, random_state=4)
    assert dataset.data.shape == (53, len(set(dataset.columns)))
    assert dataset.labels.shape == (53,)
    assert set(dataset.labels) == set(generate().labels)
    assert_array_equal(values(dataset), values(generate(53, random_state=4)))
    assert not np.array_equal(values(dataset), values(generate(53, random_state=5)))
    with pytest.raises(ValueError, match="n_rows must be at least"):
        generate(0)


@pytest.mark.parametrize("options", [{}, {"n_clusters": 12}, {"n_clusters": 6, "n_columns": 16}])
def test_kmeans_recovers_blobs(options):
    dataset = datasets.blobs(**options)
    assert adjusted_rand_score(dataset.labels, best_kmeans(dataset)) == 1


def test_blobs_have_the_stated_spread_and_separation():
    dataset = datasets.blobs(30_000, n_clusters=5, n_columns=3, spread=0.5)
    clusters = [dataset.data[dataset.labels == cluster] for cluster in range(5)]
    assert_allclose([rows.std(axis=0) for rows in clusters], 0.5, rtol=0.05)
    assert pdist([rows.mean(axis=0) for rows in clusters]).min() == pytest.approx(8, abs=0.05)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "name", ["unequal_sizes", "unequal_densities", "elongated", "moons", "rings", "outliers"]
)
def test_kmeans_at_its_best_fails_on_the_hard_shapes(name, seed):
    dataset = getattr(datasets, name)(random_state=seed)
    assert adjusted_rand_score(dataset.labels, best_kmeans(dataset)) < 0.6


@pytest.mark.parametrize("name", ["unequal_sizes", "elongated", "moons", "rings"])
def test_the_hard_shapes_are_plainly_apart(name):
    dataset = getattr(datasets, name)()
    found = hierarchy.fcluster(hierarchy.linkage(dataset.data), dataset.labels.max() + 1, "maxclust")
    assert adjusted_rand_score(dataset.labels, found) == 1


def test_outliers_take_a_centre_from_clusters_that_kmeans_would_find():
    spoilt, clean = datasets.outliers(), datasets.outliers(n_outliers=0)
    found = best_kmeans(spoilt)
    assert_array_equal(found == found[spoilt.labels.argmin()], spoilt.labels == -1)
    assert adjusted_rand_score(clean.labels, best_kmeans(clean)) == 1


def test_topics_are_found_despite_a_silhouette_near_zero():
    dataset = datasets.topics()
    assert dataset.data.shape[1] > 2000
    assert_allclose(np.linalg.norm(values(dataset), axis=1), 1)
    assert adjusted_rand_score(dataset.labels, best_kmeans(dataset)) > 0.9
    assert 0 < silhouette_score(dataset.data, dataset.labels) < 0.05


def test_each_topic_has_words_of_its_own():
    dataset = datasets.topics(n_clusters=5)
    assert len(set(dataset.columns)) == len(dataset.columns)
    leading = [
        dataset.columns[values(dataset)[dataset.labels == topic].sum(axis=0).argmax()] for topic in range(5)
    ]
    assert leading == ["orbit", "pitcher", "windows", "recipe", "guitar"]


@pytest.mark.parametrize(
    ("generate", "options", "error"),
    [
        (datasets.blobs, {"spread": -1}, ValueError),
        (datasets.moons, {"spread": "wide"}, TypeError),
        (datasets.blobs, {"n_clusters": 2.5}, TypeError),
        (datasets.topics, {"n_clusters": 6}, ValueError),
        (datasets.rings, {"random_state": -1}, ValueError),
    ],
)
def test_a_bad_argument_is_named(generate, options, error):
    with pytest.raises(error, match=next(iter(options))):
        generate(**options)


def test_the_penguins_are_the_published_table():
    table = datasets.penguins()
    assert table["species"].value_counts().to_dict() == {"Adelie": 152, "Gentoo": 124, "Chinstrap": 68}
    assert table["body_mass_g"].mean() == pytest.approx(4201.754, abs=1e-3)


@pytest.mark.parametrize("make", [datasets.customers, datasets.messages])
def test_the_made_up_tables_are_seeded_and_check_their_size(make):
    assert len(make(7)) == 7
    assert make(7).equals(make(7))
    assert not make(7).equals(make(7, random_state=1))
    with pytest.raises(ValueError, match="n_rows"):
        make(0)
