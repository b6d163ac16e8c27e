import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn import preprocessing

from clusterlab._arrays import group_means, group_sums, normalize_rows, row_spans, zero_rows

CELLS = np.random.default_rng(0).normal(size=(50, 3))
each_layout = pytest.mark.parametrize("make", [np.array, sparse.csr_array])


@pytest.mark.parametrize(("n_rows", "width"), [(0, 1), (5, 1), (1000, 300), (70, 10**6)])
def test_spans_cover_each_row_once(n_rows, width):
    assert [row for span in row_spans(n_rows, width) for row in range(n_rows)[span]] == list(range(n_rows))


@each_layout
def test_unit_rows_match_scikit_learn(make):
    assert_allclose(sparse.csr_array(normalize_rows(make(CELLS))).toarray(), preprocessing.normalize(CELLS))
    assert zero_rows(make([[0.0, 0], [1, -1]])).tolist() == [True, False]


@each_layout
@pytest.mark.parametrize("dtype", [np.int16, np.int64])
def test_group_sums_and_means_match_pandas_and_ignore_noise(make, dtype):
    labels = np.random.default_rng(1).choice([-1, 0, 2], len(CELLS)).astype(dtype)
    groups = pd.DataFrame(CELLS).groupby(labels)
    assert_allclose(group_sums(make(CELLS), labels, 3), groups.sum().reindex(range(3), fill_value=0))
    assert_allclose(group_means(make(CELLS), labels, 3), groups.mean().reindex(range(3)))


@each_layout
def test_no_groups_have_no_means(make):
    assert group_means(make(CELLS), np.full(len(CELLS), -1), 0).shape == (0, 3)
