import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from clusterlab._methods.agreement import adjusted_rand_index, contingency_table


@pytest.mark.parametrize("n_rows", [0, 1, 2, 3, 50, 200_000])
@pytest.mark.parametrize("n_groups", [1, 4, 1000])
def test_adjusted_rand_index_equals_scikit_learns(n_rows, n_groups):
    random = np.random.default_rng(n_rows)
    a = random.integers(-1, n_groups - 1, size=n_rows)
    b = np.where(random.random(n_rows) < 0.3, random.integers(3, size=n_rows), a)
    assert adjusted_rand_index(a, b) == pytest.approx(adjusted_rand_score(a, b))


def test_contingency_table_leaves_out_rows_with_no_cluster():
    a, b = np.array([0, 0, 2, -1, 2], np.int8), np.array([1, 1, 0, 0, -1])
    assert contingency_table(a, b).tolist() == [[0, 2], [0, 0], [1, 0]]
    assert contingency_table(a, b, shape=(3, 3)).tolist() == [[0, 2, 0], [0, 0, 0], [1, 0, 0]]
