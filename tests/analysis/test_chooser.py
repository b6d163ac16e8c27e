"""The default's answer and each method's automatic count, judged by the groups that were generated."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import load_digits, load_wine
from sklearn.metrics import adjusted_rand_score

import clusterlab as cl
from clusterlab._analysis.advice.suggestions import find_better
from clusterlab._analysis.advice.trust import trust_of
from clusterlab._analysis.core import limits
from clusterlab._methods.choose import Entry, counts_to_try
from clusterlab._methods.choose.columns import find_parting_columns
from tests.analysis.corpus import GROUPS, around
from tests.analysis.runs import labels_of, run_of


def make(name, seed=0):
    return GROUPS[name](np.random.default_rng(seed))


@pytest.mark.parametrize("name", GROUPS)
def test_the_default_finds_each_kind_of_group(name):
    rows, truth = make(name)
    assert adjusted_rand_score(truth, labels_of(rows)) >= 0.85


def test_public_tables():
    birds, (wine, cultivars) = cl.datasets.penguins().dropna(subset="body_mass_g"), load_wine(return_X_y=True)
    for table, truth in (birds, birds["species"]), (pd.DataFrame(wine), cultivars):
        run = run_of(table)
        assert (run.clustering.count, run.plan.map.name) == (3, "pca")
        assert adjusted_rand_score(truth, run.clustering.labels) >= 0.78
    run = run_of(load_digits().data)
    assert adjusted_rand_score(load_digits().target, run.clustering.labels) >= 0.85
    assert run.plan.map.name == "neighbors"


def test_where_kmeans_is_as_good_it_is_kmeans_with_its_steps():
    run = run_of(cl.datasets.blobs(n_clusters=5).data)
    assert (run.plan.method, run.clustering.count, run.clustering.trace[0].kind) == ("kmeans", 5, "seed")


def test_a_long_cloud_is_cut_into_stable_slices():
    run = run_of(np.random.default_rng(0).normal(size=(600, 3)) * [5, 1, 1])
    assert (run.plan.method, set(trust_of(run).verdicts)) == ("kmeans", {"slice"})


@pytest.mark.parametrize("method", ["kmeans", "tree", "leiden"])
@pytest.mark.parametrize("count", [9, 11, 17])
def test_a_named_method_gets_the_exact_count(method, count):
    rng = np.random.default_rng(count)
    rows, truth = around(rng, rng.normal(0, 6, (count, 12)), 20)
    assert adjusted_rand_score(truth, labels_of(rows, method=method)) == 1


def test_a_grid_of_a_hundred_groups_looks_like_noise_at_first():
    rows, _ = around(np.random.default_rng(0), 9 * np.indices((10, 10)).reshape(2, -1).T, 12)
    assert run_of(rows, method="kmeans").clustering.count == 100


def test_close_groups_within_two_distant_ones():
    rng = np.random.default_rng(0)
    rows, _ = around(rng, rng.normal(0, 8, (23, 8)) + 200 * (np.arange(23) % 2)[:, None], 20)
    assert run_of(rows, method="kmeans").clustering.count == 23


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("values", "count"), [([3], 1), ([3, 4], 2), ([0] * 30, 1), ([2, 2, 5, 5, 9, 9], 3)])
def test_few_distinct_rows(layout, values, count):
    assert run_of(layout(np.array(values, float)[:, None])).clustering.count == count


@pytest.mark.parametrize("name", ["rings", "wide"])
def test_a_sample_is_judged_and_every_row_labelled(monkeypatch, name):
    monkeypatch.setattr(limits, "JUDGED_ROWS", (240, 240))
    rows, truth = make(name)
    assert adjusted_rand_score(truth, labels_of(rows)) == 1


def test_a_method_that_takes_means_is_not_chosen_under_another_distance():
    rows, truth = make("near and far")
    run = run_of(rows, metric="manhattan")
    assert (adjusted_rand_score(truth, run.clustering.labels), list(run.clustering.findings)) == (1, [])


def test_groups_that_other_columns_drown_are_offered():
    rng = np.random.default_rng(0)
    rows, truth = around(rng, np.pad([[0, 0], [7, 0], [3.5, 6]], [(0, 0), (0, 40)]), 100)
    table = pd.DataFrame(rows).add_prefix("v")
    assert find_better(run_of(table)).changes == {"columns": ["v0", "v1"]}
    assert adjusted_rand_score(truth, labels_of(table[["v0", "v1"]])) > 0.95
    assert find_better(run_of(table.iloc[:, 2:])) is None


def test_the_steps_of_logged_counts_are_no_groups():
    rows = np.log(np.random.default_rng(0).poisson(np.random.default_rng(1).gamma(2, 8, (3000, 3))) + 1)
    assert find_parting_columns(rows) == []


def rounded(rng):
    return around(rng, 4 * np.eye(3), 70)[0].round(1)


def embeddings(rng):
    rows, _ = around(rng, rng.normal(0, 0.4, (5, 48)), 40)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


TABLES = {
    "rounded": rounded,
    "embeddings": embeddings,
    "noise": lambda rng: rng.exponential(size=(150, 4)),
    "sparse": lambda rng: sparse.csr_array(embeddings(rng).clip(0)),
}


@pytest.mark.parametrize("name", TABLES)
def test_neither_order_nor_copies_matter(name):
    rng = np.random.default_rng(len(name))
    rows = TABLES[name](rng)
    taken = rng.permutation(np.arange(rows.shape[0]).repeat(rng.integers(1, 4, rows.shape[0])))
    for method in "auto", "hdbscan", "leiden", "kmeans", "tree", "mixture":
        first, again = (labels_of(each, method=method, covariance="diag") for each in (rows, rows[taken]))
        assert first.max() == again.max()
        if method in ("auto", "hdbscan", "leiden"):
            np.testing.assert_array_equal(first[taken] < 0, again < 0)
            assert adjusted_rand_score(first[taken], again) == 1


@pytest.mark.parametrize("method", ["auto", "hdbscan", "leiden"])
@pytest.mark.parametrize("step", [0.5, 2])
def test_a_table_with_ties_may_be_shuffled_and_tripled(method, step):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(step * (rounded(rng) / step).round() + 0.1, columns=[*"abc"])
    taken = rng.permutation(np.arange(len(table)).repeat(3))
    first, again = (labels_of(each, method=method, scale="standard") for each in (table, table.iloc[taken]))
    assert adjusted_rand_score(first[taken], again) == 1


def test_given_distances_may_be_shuffled():
    rng = np.random.default_rng(0)
    square, taken = squareform(pdist(embeddings(rng))), rng.permutation(200)
    first, again = (labels_of(each, metric="precomputed") for each in (square, square[taken][:, taken]))
    assert adjusted_rand_score(first[taken], again) == 1


@pytest.mark.parametrize("method", ["kmeans", "mixture"])
def test_the_steps_of_unique_rows_are_those_of_every_row(method):
    rows = rounded(np.random.default_rng(0))[np.arange(300) % 210]
    found = run_of(rows, method=method, n_clusters=4, unique_rows=True).clustering
    np.testing.assert_array_equal(found.renumbered_trace().labels_at(-1), found.labels)
    assert (
        adjusted_rand_score(
            found.labels[:210], labels_of(rows[:210], method=method, n_clusters=4, unique_rows=True)
        )
        == 1
    )
    for step in (each for each in found.trace if each.picked is not None):
        np.testing.assert_allclose(step.centers[-1], rows[step.picked], atol=1e-9)


@pytest.mark.parametrize("n_columns", [2, 10, 20])
def test_hdbscan_invents_no_clusters(n_columns):
    for seed in range(2):
        assert (
            labels_of(np.random.default_rng(seed).normal(size=(500, n_columns)), method="hdbscan").max() == -1
        )


@pytest.mark.parametrize("n_columns", [8, 60])
def test_hdbscan_hides_no_outliers(n_columns):
    rng = np.random.default_rng(0)
    rows, truth = around(rng, 12 * np.eye(3, n_columns), 100)
    rows[:5] += 40 * np.eye(5, n_columns, 3)
    labels = labels_of(rows, method="hdbscan")
    assert labels[:5].tolist() == [-1] * 5
    assert adjusted_rand_score(truth[5:], labels[5:]) > 0.98


def test_agreement_is_scikit_learns():
    one, other = (np.random.default_rng(count).integers(count, size=200) for count in (3, 5))
    other[:90] = one[:90]
    first, second = (Entry("any", labels, None, False, None) for labels in (one, other))
    assert first.agreement(second) == pytest.approx(adjusted_rand_score(one, other))


@pytest.mark.parametrize("peak", [2, 11, 37, 99, 160])
def test_the_search_for_a_count_ends_on_any_peak(peak):
    tried, counts = set(), counts_to_try([], [], 160)
    while counts:
        tried.update(counts)
        counts = counts_to_try(tried, [min(tried, key=lambda count: abs(count - peak))], 160)
    assert peak in tried
    assert len(tried) < 35
