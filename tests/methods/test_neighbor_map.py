"""The neighbour map, judged by brute-force neighbours and by known groups."""

import pickle

import numpy as np
import pytest
from scipy import sparse
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.datasets import load_digits

import clusterlab as cl
from clusterlab._kernels import pool
from clusterlab._kernels.map_forces import BAND, move_bands
from clusterlab._kernels.progress import watching
from clusterlab._methods.distances import DISTANCES
from clusterlab._methods.inputs import as_matrix
from clusterlab._methods.neighbor_map import fit_neighbor_map, kept, kept_neighbors, map_sample_size, placing
from clusterlab._methods.neighbor_map.layout import _interleave
from clusterlab._methods.neighbors import find_neighbors, inverted

OF_ANY_WIDTH = [name for name, each in DISTANCES.items() if each.width is None]
SIX = np.array([0.0, 1, 2, 10, 11, 12])
HALVES = np.repeat([0, 1], 3)
SCIPY_NAMES = {"manhattan": "cityblock", "precomputed": "euclidean"}


def blobs(n_rows=400, n_columns=12, n_groups=8, seed=0):
    random = np.random.default_rng(seed)
    labels = random.integers(n_groups, size=n_rows)
    centers = random.normal(scale=4, size=(n_groups, n_columns))
    return centers[labels] + random.normal(size=(n_rows, n_columns)), labels


def given(X, metric, layout=np.asarray):
    return squareform(pdist(X)) if metric == "precomputed" else as_matrix(layout(X))


def nearest(X, k, metric="euclidean"):
    square = cdist(X, X, SCIPY_NAMES.get(metric, metric))
    np.fill_diagonal(square, np.inf)
    return np.argsort(square, axis=1, kind="stable")[:, :k]


def same_class_share(points, labels, k=10):
    return (labels[nearest(points, k)] == labels[:, None]).mean()


def shared_neighbors(X, points, k=10, metric="euclidean"):
    return (nearest(X, k, metric)[:, :, None] == nearest(points, k)[:, None]).any(axis=2).mean()


@pytest.fixture(scope="module")
def digits():
    X, labels = load_digits(return_X_y=True)
    return as_matrix(X), labels


@pytest.mark.parametrize("n_nodes", [2, BAND - 1, BAND, 3 * BAND + 5])
def test_a_step_follows_the_forces(n_nodes):
    random = np.random.default_rng(0)
    weights = np.triu(random.random((n_nodes, n_nodes)) * (random.random((n_nodes, n_nodes)) < 0.3), 1)
    weights += np.eye(n_nodes, k=1)
    weights += weights.T
    points, velocities = random.normal(size=(2, n_nodes, 2))
    offsets = points[:, None] - points
    squares = np.square(offsets).sum(axis=2)
    pushes = 0.7 / ((1 + squares) * (0.2 + squares)) - weights / (1 + squares)
    moves = 0.8 * velocities + 0.5 * (pushes[:, :, None] * offsets).sum(axis=1) / weights.sum(axis=1)[:, None]

    bands = _interleave(sparse.csr_array(weights), np.arange(n_nodes))
    repeated = np.arange(len(bands.mobilities) + BAND) % n_nodes
    old, moving = (np.ascontiguousarray(each[repeated].T, np.float32) for each in (points, velocities))
    new, scratch = np.empty_like(old), np.empty((2, len(bands.others)), np.float32)
    forces = np.arange(1, n_nodes), 0.7, 0.2, 0.5, 0.8
    move_bands(0, len(bands.starts) - 1, old, new, moving, *bands, *forces, n_nodes, scratch)
    np.testing.assert_allclose(new.T[:n_nodes], points + moves, atol=1e-5)
    np.testing.assert_allclose(moving.T[:n_nodes], moves, atol=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_digits_lie_among_their_own_kind(digits, seed):
    X, labels = digits
    points = cl.neighbor_map(X, random_state=seed)
    assert same_class_share(points, labels) > 0.97
    assert shared_neighbors(X, points) > 0.48


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("metric", OF_ANY_WIDTH)
def test_every_metric_keeps_groups_apart(metric, layout):
    X, labels = blobs()
    assert same_class_share(cl.neighbor_map(given(X, metric, layout), metric=metric), labels) > 0.99


def test_the_metric_decides_who_is_near():
    X, labels = blobs()
    X *= 10 ** np.random.default_rng(0).uniform(-20, 20, size=(len(X), 1))
    assert same_class_share(cl.neighbor_map(X, metric="cosine"), labels) > 0.99
    assert same_class_share(cl.neighbor_map(X), labels) < 0.5


def test_condensed_distances_equal_square_ones():
    condensed = pdist(blobs(60)[0])
    maps = [cl.neighbor_map(each, metric="precomputed") for each in (condensed, squareform(condensed))]
    np.testing.assert_array_equal(*maps)


def test_the_map_is_turned_like_its_start(digits):
    X, _ = digits
    scores = cl.pca(X).scores
    for start, points in [
        (scores, cl.neighbor_map(X)),
        (scores[:, ::-1], fit_neighbor_map(X, start=scores[:, ::-1] * 1e6 + 1e9).points),
        (-scores, fit_neighbor_map(X, start=-scores, sample_size=600).points),
    ]:
        np.testing.assert_allclose(orthogonal_procrustes(points, start)[0], np.eye(2), atol=0.1)
        assert min(np.corrcoef(points[:, axis], start[:, axis])[0, 1] for axis in range(2)) > 0.7


def test_a_start_on_one_spot_still_unfolds():
    X, labels = blobs()
    assert same_class_share(fit_neighbor_map(X, start=np.zeros((len(X), 2))).points, labels) > 0.99


def test_a_seed_gives_one_map_with_any_number_of_threads(monkeypatch):
    X, _ = blobs(9000, 3)
    maps = []
    for threads in 1, 3:
        monkeypatch.setattr(pool, "THREADS", threads)
        maps.append(cl.neighbor_map(X))
    np.testing.assert_array_equal(*maps)
    assert not np.array_equal(cl.neighbor_map(X[:99]), cl.neighbor_map(X[:99], random_state=1))


@pytest.mark.parametrize("count", [5, 15, 40])
def test_given_neighbours_change_nothing(count):
    X, _ = blobs()
    result = pickle.loads(pickle.dumps(fit_neighbor_map(X, neighbors=find_neighbors(X, count))))
    np.testing.assert_array_equal(result.points, fit_neighbor_map(X).points)
    assert result.sample is None


@pytest.mark.parametrize("sample_size", [None, 150])
def test_frames_lead_from_the_start_to_the_result(sample_size):
    X, _ = blobs()
    frames = []
    points = fit_neighbor_map(X, sample_size=sample_size, on_frame=frames.append).points
    np.testing.assert_array_equal(points, fit_neighbor_map(X, sample_size=sample_size).points)
    np.testing.assert_array_equal(frames[-1], points)
    assert 20 <= len(frames) <= 60
    assert {frame.shape for frame in frames} == {(len(X), 2)}
    assert np.corrcoef(frames[0][:, 0], cl.pca(X).scores[:, 0])[0, 1] > 0.9


@pytest.mark.parametrize("sample_size", [None, 150])
def test_progress_rises_and_can_cancel(sample_size):
    X, _ = blobs()
    heard = []
    with watching(heard.append):
        fit_neighbor_map(X, sample_size=sample_size)
    fractions = [each for each in heard if each is not None]
    assert np.diff(fractions).min() > -1e-9
    assert 0.99 < fractions[-1] <= 1

    def cancel(fraction):
        if fraction and fraction > 0.9:
            raise InterruptedError

    with watching(cancel), pytest.raises(InterruptedError):
        fit_neighbor_map(X, sample_size=sample_size)


@pytest.mark.parametrize("exact_work", [np.inf, 0], ids=["exact", "districts"])
@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("metric", OF_ANY_WIDTH)
def test_rows_outside_the_sample_join_their_groups(metric, layout, exact_work, monkeypatch):
    monkeypatch.setattr(inverted, "EXACT_WORK", exact_work)
    monkeypatch.setattr(inverted, "_CHUNK_CELLS", 2000)
    X, labels = blobs(700)
    result = fit_neighbor_map(given(X, metric, layout), metric=DISTANCES[metric], sample_size=250)
    assert len(result.sample) == 250
    assert (np.diff(result.sample) > 0).all()
    assert same_class_share(result.points, labels) > 0.99


def test_districts_place_noisy_rows_about_as_well_as_an_exact_search(monkeypatch):
    X, labels = blobs(3000, 50, 20)
    X += np.random.default_rng(1).normal(scale=4.5, size=X.shape)
    exact = same_class_share(fit_neighbor_map(X, sample_size=1500).points, labels)
    monkeypatch.setattr(inverted, "EXACT_WORK", 0)
    assert same_class_share(fit_neighbor_map(X, sample_size=1500).points, labels) > exact - 0.01 > 0.9


def test_a_copy_of_a_sampled_row_lands_on_it():
    X = np.tile(blobs(40)[0], (20, 1))
    points = fit_neighbor_map(X, sample_size=400).points
    np.testing.assert_array_equal(points, np.tile(points[:40], (20, 1)))


def test_a_row_between_two_groups_is_put_in_one():
    points = np.array([[0.0, 0], [0, 0.2], [0.2, 0], [20, 0], [20, 0.2]])
    guides = placing.Guides(np.array([[3, 0, 4, 1, 2]], np.int32), np.ones((1, 5), np.float32))
    assert np.hypot(*guides.place(points)[0]) < 0.3


@pytest.mark.parametrize("sample_size", [1, 2, 5, 6, 7])
def test_any_sample_size_maps_every_row(sample_size):
    result = fit_neighbor_map(as_matrix(SIX), sample_size=sample_size)
    assert np.isfinite(result.points).all()
    assert (result.sample is None) == (sample_size >= 6)


def test_the_sample_shrinks_as_distances_get_dearer():
    def size(n_rows, n_columns, **options):
        return map_sample_size(np.broadcast_to(0.0, (n_rows, n_columns)), **options)

    assert size(300, 10_000) == 300
    assert 10**6 > size(10**6, 2) > size(10**6, 384) > size(10**6, 384, metric=DISTANCES["manhattan"]) >= 2000


@pytest.mark.parametrize("n_neighbors", [1, 15])
@pytest.mark.parametrize("n_rows", [1, 2, 3, 15, 16, 17, 33])
def test_tiny_inputs_get_distinct_points(n_rows, n_neighbors):
    points = cl.neighbor_map(blobs(n_rows, 4)[0], n_neighbors=n_neighbors)
    assert points.shape == (n_rows, 2)
    assert abs(points).max() < 100
    assert (pdist(points) > 1e-3).all()


@pytest.mark.parametrize(
    "X",
    [SIX + 1.7e9, sparse.csr_array(SIX[:, None] + 1.7e9), np.float32(SIX + 1e5), SIX * 1e130, SIX * 1e-130],
)
def test_offsets_and_scales_keep_the_halves(X):
    assert same_class_share(cl.neighbor_map(X), HALVES, k=2) == 1


@pytest.mark.parametrize("copies", [1, 2, 3, 60])
def test_equal_rows_share_a_point_and_do_not_tear_groups(copies):
    X, labels = blobs(200)
    points = cl.neighbor_map(np.vstack([X, np.repeat(X[:50], copies, axis=0)]))
    np.testing.assert_array_equal(points[200:], np.repeat(points[:50], copies, axis=0))
    assert same_class_share(points[:200], labels) > 0.99


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_districts_cope_with_few_distinct_rows(metric, monkeypatch):
    monkeypatch.setattr(inverted, "EXACT_WORK", 0)
    X = np.tile([[1.0, 2], [-1, -2]], (500, 1))
    points = fit_neighbor_map(X, metric=DISTANCES[metric], sample_size=200).points
    np.testing.assert_array_equal(points, np.tile(points[:2], (500, 1)))
    assert points[0, 0] > points[1, 0]


def test_few_distinct_rows():
    assert not cl.neighbor_map(np.ones((40, 3))).any()
    points = cl.neighbor_map(np.tile([2, 5, 9], 500))
    assert len(np.unique(points, axis=0)) == 3
    assert points[0, 0] < points[1, 0] < points[2, 0]


def test_zero_distances_that_form_a_chain_share_a_point():
    points = cl.neighbor_map([0, 1, 5, 0, 5, 5], metric="precomputed")
    assert len(np.unique(points[:3], axis=0)) == 1
    assert (points[3] != points[0]).any()


def test_a_graph_in_many_pieces_stays_together_and_apart():
    X, labels = blobs(1500, 30, 50)
    points = cl.neighbor_map(X, n_neighbors=8)
    assert same_class_share(points, labels) > 0.99
    radii = np.hypot(*points.T)
    assert radii.max() < 3 * np.median(radii)


def test_a_huge_outlier_does_not_squash_the_map():
    X, labels = blobs()
    X[7] = 1e9
    points = cl.neighbor_map(X)
    assert same_class_share(points, labels) > 0.99
    assert abs(points).max() < 5 * points.std()


def test_any_layout_gives_the_same_map_and_is_left_unchanged():
    X = np.random.default_rng(0).integers(200, size=(60, 4))
    frozen = X.astype(float)
    frozen.flags.writeable = False
    expected = cl.neighbor_map(X)
    strided = np.repeat(X, 2, axis=1)[:, ::2]
    for each in frozen, np.asfortranarray(X), strided, X.astype(">f8"), X.astype(np.uint8), X.tolist():
        np.testing.assert_array_equal(cl.neighbor_map(each), expected)
    plain, start = X.astype(float), expected.copy()
    fit_neighbor_map(plain, metric=DISTANCES["correlation"], start=start)
    np.testing.assert_array_equal(plain, X)
    np.testing.assert_array_equal(start, expected)
    maps = [cl.neighbor_map(form(X)) for form in (sparse.csr_array, sparse.csc_matrix, sparse.coo_array)]
    assert all(np.array_equal(each, maps[0]) for each in maps)


@pytest.mark.parametrize(
    ("X", "options", "error", "words"),
    [
        (SIX * 1e200, {}, ValueError, "scale"),
        (SIX * 1e-200, {}, ValueError, "scale"),
        ([0, np.nan, 1], {}, ValueError, "row 1"),
        ([[1, 2], [0, 0], [3, 1]], {"metric": "cosine"}, ValueError, "row 1 is all zeros"),
        (SIX, {"metric": "near"}, ValueError, "metric must be one of"),
        (SIX, {"n_neighbors": 0}, ValueError, "n_neighbors"),
        (SIX, {"n_neighbors": 2.5}, TypeError, "n_neighbors"),
        (SIX, {"random_state": -1}, ValueError, "random_state"),
    ],
)
def test_bad_input_is_named(X, options, error, words):
    with pytest.raises(error, match=words):
        cl.neighbor_map(X, **options)


def test_parts_that_do_not_fit_are_named():
    X, _ = blobs()
    with pytest.raises(ValueError, match="start must have 400 rows and 2 columns"):
        fit_neighbor_map(X, start=X[:, :3])
    with pytest.raises(ValueError, match="neighbours are those of 50 rows"):
        fit_neighbor_map(X, neighbors=find_neighbors(X[:50], 15))
    with pytest.raises(ValueError, match="points has a missing value"):
        kept_neighbors(X, np.full((400, 2), np.nan))
    X[321] = 0
    with pytest.raises(ValueError, match="row 321 is all zeros"):
        fit_neighbor_map(X, metric=DISTANCES["cosine"], sample_size=50)


def test_distances_passed_as_rows_get_a_warning():
    with pytest.warns(UserWarning, match="precomputed"):
        cl.neighbor_map(squareform(pdist(blobs(30)[0])))


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("metric", OF_ANY_WIDTH)
def test_kept_neighbours_equal_brute_force(metric, layout):
    X, _ = blobs(150)
    share = kept_neighbors(given(X, metric, layout), X[:, :2], metric=DISTANCES[metric], k=7)
    assert share == pytest.approx(shared_neighbors(X, X[:, :2], 7, metric))


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("metric", OF_ANY_WIDTH)
def test_a_shortlist_loses_no_neighbour(metric, layout, monkeypatch):
    monkeypatch.setattr(kept, "_FEWEST_SCOUTS", 1)
    X, _ = blobs(900)
    X[450:] = X[np.arange(450) % 30]
    queries, square = np.arange(0, 900, 111), cdist(X, X, SCIPY_NAMES.get(metric, metric))
    found = kept._nearest_others(given(X, metric, layout), queries, 10, DISTANCES[metric])
    assert (found != queries[:, None]).all()
    expected = np.sort(square[queries], axis=1)[:, 1:11]
    np.testing.assert_allclose(square[queries[:, None], found], expected, atol=1e-12)


def test_kept_neighbours_are_estimated_closely(digits):
    X, _ = digits
    scores = cl.pca(X).scores
    assert kept_neighbors(X, scores) == pytest.approx(shared_neighbors(X, scores), abs=0.015)


@pytest.mark.parametrize("offset", [0, 1e6])
@pytest.mark.parametrize("copies", [1, 3, 30])
def test_a_faithful_map_keeps_all_despite_ties(copies, offset):
    grid = np.tile(np.indices((7, 9)).reshape(2, -1).T * 0.1, (copies, 1))
    assert kept_neighbors(as_matrix(grid + offset), grid @ [[0.6, 0.8], [-0.8, 0.6]]) == 1


def test_rows_of_one_direction_tie_under_cosine():
    random = np.random.default_rng(0)
    directions = np.tile(random.normal(size=(4, 2)), (30, 1))
    assert (
        kept_neighbors(directions * random.uniform(1, 9, (120, 1)), directions, metric=DISTANCES["cosine"])
        == 1
    )


def test_tied_rows_do_not_stand_in_for_nearer_ones():
    # Each row has one twin, and ties with all others. The map parts every pair of twins.
    square = 1 - np.kron(np.eye(20), np.ones((2, 2)))
    points = np.column_stack([np.arange(40), np.arange(40) % 2 * 1000])
    assert kept_neighbors(square, points, metric=DISTANCES["precomputed"], k=4) == 0.75


def test_a_collapsed_map_keeps_only_what_chance_does():
    X, _ = blobs()
    assert kept_neighbors(X, np.zeros((400, 2))) < 0.05
    assert kept_neighbors(X[:1], np.zeros((1, 2))) == 1
