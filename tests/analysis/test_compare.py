import itertools

import dask.array as da
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.metrics import adjusted_rand_score

from clusterlab import datasets
from clusterlab._analysis.clusterers.given import read_labels
from clusterlab._analysis.describe.compare import compare
from clusterlab._tables import Prepared, read_source

FIVE = read_source(pd.DataFrame({"a": [0, 2, 4, 20, 26], "kind": list("ppqqq")}, index=list("vwxyz")))


def test_kmeans_and_ward_dispute_thirty_penguins():
    matrix = Prepared(read_source(datasets.penguins())).matrix
    means = KMeans(3, n_init=20, random_state=0).fit_predict(matrix)
    ward = AgglomerativeClustering(3).fit_predict(matrix)
    comparison = compare(means, ward, ["0", "1", "2"])
    assert comparison.n_disputed == comparison.rows_in(None, means, ward).sum() == 30
    assert comparison.matched == ((0, 0), (1, 1), (2, 2))


@pytest.mark.parametrize("seed", range(12))
def test_the_table_and_its_match_agree_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    n_clusters, n_levels = rng.integers(1, 5, 2)
    labels, other = rng.integers(-1, n_clusters, 40), rng.integers(-1, n_levels, 40)
    comparison = compare(labels, other, list("abcd")[:n_levels])
    assert comparison.clusters == (*range(n_clusters), -1)
    assert comparison.levels == tuple("abcd"[code] for code in comparison.codes)
    agreed = np.zeros(40, bool)
    for (row, cluster), (column, code) in itertools.product(
        *map(enumerate, (comparison.clusters, comparison.codes))
    ):
        inside = (labels == cluster) & (other == code)
        assert_array_equal(comparison.rows_in((row, column), labels, other), inside)
        assert comparison.counts[row][column] == inside.sum()
        agreed |= inside & ((row, column) in comparison.matched)
    matches = itertools.permutations(range(4))
    assert agreed.sum() == max(np.sum((labels >= 0) & (np.take(match, labels) == other)) for match in matches)
    assert_array_equal(comparison.rows_in(None, labels, other), (other >= 0) & ~agreed)
    assert comparison.n_compared - comparison.n_disputed == agreed.sum()
    expected = adjusted_rand_score(labels[other >= 0], other[other >= 0])
    assert comparison.adjusted_rand_index == pytest.approx(expected)


def test_what_cannot_be_compared_is_refused():
    labels = np.array([0, 1])
    with pytest.raises(ValueError, match="None of the clustered rows"):
        compare(labels, np.array([-1, -1]), ["a"])
    with pytest.raises(ValueError, match="limit is 1,000"):
        compare(labels, labels, list(map(str, range(1001))))
    with pytest.raises(ValueError, match="no cell"):
        compare(labels, labels, ["a", "b"]).rows_in((0, 3), labels, labels)


@pytest.mark.parametrize(
    ("labels", "codes", "levels"),
    [
        ([2, 2, 2, 10, 10], [0, 0, 0, 1, 1], ["2", "10"]),
        (np.array([7, -1, 2, -2, 7]), [1, -1, 0, -1, 1], ["2", "7"]),
        ([7.0, np.nan, 2, 2, 7], [1, -1, 0, 0, 1], ["2", "7"]),
        (["b", None, "a", "-1", "b"], [1, -1, 0, -1, 1], ["a", "b"]),
        (pl.Series([True, False, None, True, True]), [1, 0, -1, 1, 1], ["False", "True"]),
        (pd.Categorical(list("bbaab"), list("abc")), [1, 1, 0, 0, 1], ["a", "b"]),
        (pd.Series([0, 0, 1, 1, 1]), [0, 0, 1, 1, 1], ["0", "1"]),
        (pd.Series([1, 1, 1, 0, 0], index=list("zyxwv")), [0, 0, 1, 1, 1], ["0", "1"]),
        ("kind", [0, 0, 1, 1, 1], ["p", "q"]),
    ],
)
def test_labels_from_elsewhere_become_codes_without_gaps(labels, codes, levels):
    found_codes, found_levels = read_labels(labels, FIVE)
    assert (found_codes.tolist(), found_levels) == (codes, levels)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([0, 1], "has 2 values. Give one label for each of the 5 rows"),
        ([], "each of the 5 rows"),
        (np.zeros((5, 2)), "has 2 columns"),
        ([0.5, 1, 1, 2, 2], "whole numbers or text, but one is 0.5"),
        ([-1] * 5, "no clusters"),
        ("kinds", 'Did you mean "kind"'),
    ],
)
def test_bad_labels_are_refused_with_their_cause(labels, message):
    with pytest.raises(ValueError, match=message):
        read_labels(labels, FIVE)


@pytest.mark.parametrize("make", [np.array, da.from_array])
def test_labels_for_a_whole_dask_array_follow_its_sample(make):
    labels = np.arange(150_000) % 3
    source = read_source(da.from_array(labels, chunks=40_000))
    assert_array_equal(read_labels(make(labels), source)[0], source.numbers(0))
