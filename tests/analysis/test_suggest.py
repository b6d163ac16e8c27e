"""cl.suggest, judged by the labels that the data was made from."""

import pickle
from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.metrics import adjusted_rand_score

import clusterlab as cl
from clusterlab._kernels.progress import watching
from clusterlab._methods.landscape import survey_landscape
from tests.analysis.corpus import NOISE


def scores(X, truth):
    return [adjusted_rand_score(truth, each.labels) for each in cl.suggest(X)]


def test_public_tables():
    birds = cl.datasets.penguins().dropna(subset="body_mass_g")
    wine, cultivars = load_wine(return_X_y=True)
    assert max(scores(*load_iris(return_X_y=True))) >= 0.85
    assert scores(birds, birds["species"])[0] >= 0.85
    assert max(scores(birds.filter(regex="_mm|_g").to_numpy(), birds["species"])) >= 0.85
    assert scores(wine / wine.std(axis=0), cultivars)[0] >= 0.85
    assert max(scores(*load_digits(return_X_y=True))) >= 0.8


@pytest.mark.parametrize("shape", [(300, 1), (400, 2), (150, 9)])
@pytest.mark.parametrize("kind", NOISE)
def test_noise_gets_none(kind, shape):
    assert cl.suggest(NOISE[kind](np.random.default_rng(0), shape)) == []


@pytest.mark.parametrize("rows", [[1.0], [1.0, 2.0], np.ones((50, 3)), np.arange(12.0)])
def test_too_little_to_go_by(rows):
    assert cl.suggest(rows) == []


def test_copies_of_a_few_rows_are_their_own_clusters():
    truth = np.arange(90) % 3
    assert scores(np.array([[0, 0], [5, 1], [2, 9]])[truth], truth) == [1]


@pytest.mark.parametrize(
    "make",
    [
        lambda: cl.datasets.rings().data,
        lambda: load_iris().data,
        cl.datasets.penguins,
        lambda: cl.datasets.blobs(400, n_clusters=5, n_columns=12).data,
        lambda: cl.datasets.topics(200).data,
        lambda: cl.datasets.moons(5_500).data,
    ],
    ids=["rings", "iris", "table with gaps", "mapped", "sparse", "sampled"],
)
def test_they_differ_and_their_settings_reproduce_their_labels(make):
    suggestions = cl.suggest(data := make())
    assert 1 <= len(suggestions) <= 3
    for each in suggestions:
        explorer = cl.ClusterExplorer(data, **each.settings)
        assert_array_equal(explorer.labels_, each.labels)
        assert f" {explorer.n_clusters_} " in each.reason
        assert ("a sample of 5,000 rows" in each.reason) == (data.shape[0] > 5_000)
        explorer.close()
    assert all(adjusted_rand_score(a.labels, b.labels) < 0.85 for a, b in combinations(suggestions, 2))


def test_a_sample_still_labels_every_row():
    moons = cl.datasets.moons(5_500)
    assert scores(moons.data, moons.labels)[0] > 0.99


@pytest.mark.parametrize(
    "change", [lambda X: X * 1e-9, lambda X: X * 1e9, lambda X: X + 1e7, np.float32, sparse.csr_array]
)
def test_units_offsets_and_layouts_do_not_matter(change):
    rings = cl.datasets.rings()
    assert scores(change(rings.data), rings.labels)[0] == 1


def test_results_repeat_and_pickle_and_leave_the_input_alone():
    X = load_iris().data
    first, again = cl.suggest(X), pickle.loads(pickle.dumps(cl.suggest(X)))
    assert [(each.settings, each.reason, each.labels.tolist()) for each in first] == [
        (each.settings, each.reason, each.labels.tolist()) for each in again
    ]
    assert_array_equal(X, load_iris().data)
    assert cl.suggest(X, random_state=np.random.default_rng(1))[0].settings == first[0].settings


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ([1, np.nan, 3], {}, "NaN"),
        ([1, np.inf], {}, "inf"),
        (None, {}, "X"),
        ([1, 2], {"random_state": "a"}, "random"),
    ],
)
def test_bad_input_is_named(rows, options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        cl.suggest(rows, **options)


def test_progress_is_reported_throughout_and_can_cancel():
    X, heard = cl.datasets.rings().data, []
    with watching(heard.append):
        cl.suggest(X)
    assert {int(4 * share) for share in heard if share is not None} >= {0, 1, 2, 3}

    def cancel_midway(share):
        if share and share > 0.5:
            raise KeyboardInterrupt

    with watching(cancel_midway), pytest.raises(KeyboardInterrupt):
        cl.suggest(X)


@pytest.mark.parametrize("count", [2, 3, 5])
def test_clarity_is_the_entropy_of_separate_clusters_and_near_0_for_slices(count):
    truth = np.arange(200 * count) % count
    rows = np.random.default_rng(0).normal(size=(len(truth), 2)) + [[100, 0]] * truth[:, None]
    landscape = survey_landscape(rows)
    assert landscape.clarity(truth) == pytest.approx(np.log(count))
    assert landscape.clarity((rows[:, 1] > 0).astype(int)) < 0.01
