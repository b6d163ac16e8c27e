import numpy as np
import pytest

import clusterlab as cl
from clusterlab._methods.mixture import COVARIANCES, choose_mixture_count


def grid(n_clusters, n_rows):
    centers = 12.0 * np.column_stack(np.divmod(np.arange(n_clusters), 7))
    return centers[np.arange(n_rows) % n_clusters] + np.random.default_rng(0).normal(size=(n_rows, 2))


@pytest.mark.parametrize("covariance", COVARIANCES)
@pytest.mark.parametrize("n_clusters", [1, 3, 23])
def test_the_count_is_found_and_both_its_neighbours_are_tried(n_clusters, covariance):
    X = grid(n_clusters, 1200)
    count, counts, bics = choose_mixture_count(X, covariance)
    assert count == n_clusters == counts[bics.argmin()]
    assert {max(1, count - 1), count + 1} <= set(counts)
    assert (np.diff(counts) > 0).all()
    assert bics.min() == pytest.approx(cl.mixture(X, count, covariance=covariance).bic)


def test_only_the_limit_ends_a_search_that_is_improving():
    count, counts, _ = choose_mixture_count(grid(4, 800), most=4)
    assert count == counts[-1] == 4


def test_many_rows_are_sampled_by_the_seed():
    first, again = (choose_mixture_count(grid(3, 50_000), random_state=1) for _ in range(2))
    assert first[0] == 3
    np.testing.assert_array_equal(first[2], again[2])


def test_the_floor_under_the_variances_is_no_evidence():
    rng = np.random.default_rng(0)
    assert choose_mixture_count(rng.normal(size=(2000, 3)).round())[0] == 1
    assert choose_mixture_count(rng.normal(size=(120, 40)))[0] == 1
    assert choose_mixture_count(grid(3, 600).round())[0] == 3
    assert choose_mixture_count(np.ones((50, 2)))[0] == 1
    assert choose_mixture_count(np.c_[[0.0, 1, 2, 10, 11, 12]])[0] == 2


def test_an_outlier_gets_a_component_without_hiding_the_clusters():
    assert choose_mixture_count(np.vstack([grid(3, 600), [1e6, 1e6]]))[0] == 4
