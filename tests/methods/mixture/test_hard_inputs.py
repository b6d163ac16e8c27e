import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

import clusterlab as cl
from clusterlab._methods import inputs
from clusterlab._methods.mixture import COVARIANCES, MixtureSettings, check_mixture

SIX = np.array([0.0, 1, 2, 10, 11, 12])[:, None]
RNG = np.random.default_rng(0)
GROUPS = np.arange(300) % 3
BLOBS = RNG.normal(size=(300, 3)) + 15 * np.eye(3)[GROUPS]

each_covariance = pytest.mark.parametrize("covariance", COVARIANCES)


def assert_groups(result, expected):
    assert len(set(zip(result.labels, expected, strict=True))) == len(set(expected)) == len(result.centers)
    assert np.isfinite(result.log_likelihood)
    np.testing.assert_allclose(result.probabilities.sum(axis=1), 1)
    assert (np.diff([step.cost for step in result.trace]) <= 0).all()


@each_covariance
@pytest.mark.parametrize(
    ("X", "scale"),
    [
        (SIX + 1.7e9, 1),
        (sparse.csr_array(SIX + 1.7e9), 1),
        (np.float32(SIX + 1e5), 1),
        (SIX * 1e130, 1e130),
        (SIX * 1e-130, 1e-130),
    ],
)
def test_offsets_and_scales_cost_no_digits(X, scale, covariance):
    result = cl.mixture(X, 2, covariance=covariance)
    assert_groups(result, [0, 0, 0, 1, 1, 1])
    np.testing.assert_allclose(result.covariances, 2 / 3 * scale**2, rtol=1e-12)
    expected = np.log(0.5 / scale) - (np.log(2 * np.pi * 2 / 3) + 1) / 2
    assert result.log_likelihood == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("scale", [1e200, 1e-200])
def test_a_scale_that_cannot_be_squared_is_named(scale):
    with pytest.raises(ValueError, match="scale of X"):
        cl.mixture(SIX * scale, 2)


@each_covariance
@pytest.mark.parametrize(
    "X",
    [
        np.column_stack([BLOBS, np.zeros(300)]),
        np.column_stack([BLOBS, np.full(300, 1.7e9)]),
        np.column_stack([BLOBS, np.full(300, 1e20 / 3)]),
        np.column_stack([BLOBS * 1e-15, np.tile([0.3, 0.1 + 0.2], 150)]),
        np.column_stack([BLOBS, BLOBS[:, 0] * 1e-200]),
        np.column_stack([BLOBS, BLOBS.sum(axis=1)]),
        np.outer(BLOBS[:, 0] + 40 * GROUPS, [0.1, 0.2, 0.2]),
        BLOBS[GROUPS],
    ],
    ids=[
        "zeros",
        "constant",
        "huge constant",
        "rounding",
        "tiny column",
        "dependent",
        "rank 1",
        "duplicates",
    ],
)
def test_flat_directions_do_no_harm(X, covariance):
    assert_groups(cl.mixture(X, 3, covariance=covariance), GROUPS)


@pytest.mark.parametrize("covariance", ["full", "tied", "diag"])
def test_the_columns_units_do_not_matter(covariance):
    units = np.array([1e-100, 1, 1e100])
    X = np.column_stack([BLOBS[:, :2], 100 * GROUPS + BLOBS[:, 2]])
    plain, scaled = (cl.mixture(each, 3, covariance=covariance, init=each[:3]) for each in (X, X * units))
    assert scaled.log_likelihood == pytest.approx(plain.log_likelihood, rel=1e-10)


@each_covariance
def test_an_outlier_or_a_wide_gap_does_not_blur_the_clusters(covariance):
    plain = cl.mixture(BLOBS, 3, covariance=covariance)
    apart = cl.mixture(BLOBS + 1e7 * GROUPS[:, None], 3, covariance=covariance)
    assert apart.log_likelihood == pytest.approx(plain.log_likelihood, rel=1e-7)
    spoiled = np.vstack([BLOBS, np.full(3, 1e12)])
    assert_groups(cl.mixture(spoiled, 4, covariance=covariance), [*GROUPS, 3])
    assert_groups(cl.mixture(spoiled, 1, covariance=covariance), [0] * 301)


def test_a_distant_start_costs_no_digits():
    result = cl.mixture(BLOBS, 1, init=[[1e9, 1e9, 1e9]], max_iter=1)
    np.testing.assert_allclose(result.covariances[0], np.cov(BLOBS.T, bias=True), rtol=1e-10)


@each_covariance
def test_collapsing_components_neither_stop_nor_lower_the_climb(covariance):
    X = np.vstack([np.random.default_rng(1).normal(size=(60, 3)), np.ones((20, 3))])
    result = cl.mixture(X, 5, covariance=covariance, tol=1e-9, max_iter=1000)
    gains = -np.diff([step.cost for step in result.trace if step.kind == "assign"])
    assert gains.min() > 0
    assert gains[-1] < 1e-6  # It ended by levelling off, not on an update that had to be refused.


@each_covariance
def test_as_many_components_as_distinct_rows_or_more(covariance):
    assert_groups(cl.mixture([0, 1, 5, 12], 4, covariance=covariance), range(4))
    assert_groups(cl.mixture([7], 1, covariance=covariance), [0])
    starts = [10, 16, 1, 18]
    assert_groups(
        cl.mixture(sparse.csr_array([[5], [7], [12], [17]]), 4, covariance=covariance, init=starts), range(4)
    )
    values = [2, 2, 2, 5, 5, 9, 9]
    for X in values, sparse.csr_array(np.c_[values]):
        with pytest.warns(UserWarning, match="only 3 distinct rows"):
            assert_groups(cl.mixture(X, 5, covariance=covariance), values)
    with pytest.warns(UserWarning, match="only 1 distinct row"):
        assert_groups(cl.mixture(np.ones((9, 2)), 2, covariance=covariance), [0] * 9)


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_a_column_that_varies_in_one_row_has_a_floor_in_its_own_units(layout):
    X = np.column_stack([np.random.default_rng(0).normal(size=5000), np.zeros(5000)])
    X[1, 1] = 1e-20
    result = cl.mixture(layout(X), 1, covariance="diag")
    np.testing.assert_allclose(result.covariances[0], X.var(axis=0))


def read_only(X):
    X = X.copy()
    X.flags.writeable = False
    return X


def with_wide_indices(X):
    X = sparse.csr_array(X)
    X.indices, X.indptr = X.indices.astype(np.int64), X.indptr.astype(np.int64)
    return X


@pytest.mark.parametrize(
    "layout",
    [
        read_only,
        np.asfortranarray,
        lambda X: X.repeat(2, axis=1)[:, ::2],
        lambda X: X.astype(">f8"),
        np.uint8,
        np.ndarray.tolist,
        sparse.csc_array,
        sparse.coo_matrix,
        with_wide_indices,
    ],
)
def test_any_layout_gives_the_same_result_and_is_left_alone(layout):
    X = abs(BLOBS).round()
    given = layout(X.copy())
    result, expected = (cl.mixture(each, 3, init=X[:3]) for each in (given, X))
    np.testing.assert_array_equal(result.probabilities, expected.probabilities)
    np.testing.assert_array_equal(given.toarray() if sparse.issparse(given) else given, X)


def test_wide_sparse_rows_need_a_diagonal_covariance():
    X = sparse.random_array((300, 5000), density=0.01, random_state=0).tocsr()
    with pytest.raises(ValueError, match=r"5,000 columns.*covariance='diag'"):
        cl.mixture(X, 2)
    start = [X[:150].mean(axis=0), X[150:].mean(axis=0)]
    ours, dense = (cl.mixture(each, 2, covariance="diag", init=start) for each in (X, X.toarray()))
    assert ours.log_likelihood == pytest.approx(dense.log_likelihood)


def test_what_cannot_be_estimated_or_held_is_refused(monkeypatch):
    with pytest.raises(ValueError, match=r"fewer than 51 rows.*'diag'"):
        check_mixture(40, 50, False, "tied")
    with pytest.raises(ValueError, match=r"too many to estimate.*'diag'"):
        check_mixture(10**6, 3000, False, "full")
    with pytest.raises(ValueError, match="zeros of a sparse matrix"):
        check_mixture(10**6, 10**5, True, "diag")
    monkeypatch.setattr(inputs, "machine_memory", lambda: 1e6)
    with pytest.raises(MemoryError, match="'diag'"):
        cl.mixture(np.random.default_rng(0).normal(size=(200, 100)), 5)


def test_distances_as_data_get_a_warning():
    with pytest.warns(UserWarning, match="distances"):
        cl.mixture(cdist(SIX, SIX), 2, covariance="diag")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": [0, np.nan, 2]}, "NaN.*row 1"),
        ({"n_clusters": 7}, "only 6 rows"),
        ({"init": [1, 2, 3]}, "a row per cluster"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        cl.mixture(**{"X": SIX, "n_clusters": 2} | arguments)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("covariance", "round"),
        ("init", "random"),
        ("init", [np.nan]),
        ("n_init", 0),
        ("max_iter", 1.5),
        ("tol", -1),
        ("random_state", "seed"),
    ],
)
def test_settings_check_themselves(name, value):
    with pytest.raises((TypeError, ValueError), match=name):
        MixtureSettings(**{name: value})
