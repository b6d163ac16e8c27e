"""Choose few rows whose nearest neighbours give back nearly all the labels.

It starts from a random sample and adds, in rounds, rows that the sample labels wrongly. So the rows gather
along the borders between clusters, as in Hart's condensed nearest neighbour rule.
"""

import numpy as np
from scipy import sparse

from clusterlab._kernels.progress import checkpoint, portion
from clusterlab._methods.distances import Distance
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.neighbors import nearest_rows
from clusterlab._model.predictors import NearestRow

WRONG_SHARE = 0.005
"""Of each cluster, and of the noise."""

_FIRST_ROWS, _FEWEST_FIRST_ROWS, _FIRST_VALUES = 2_000, 200, 200_000
_SPACING_ROWS, _REACH_IN_SPACINGS = 2_000, 2


def follow_shapes(matrix: Matrix, labels: np.ndarray, metric: Distance) -> NearestRow:
    """Only equal rows with unequal labels can leave more than ``WRONG_SHARE`` of a cluster wrong."""
    n_rows, rng = len(labels), np.random.default_rng(0)
    row_size = max(1, matrix.nnz // n_rows) if sparse.issparse(matrix) else matrix.shape[1]
    n_first = np.clip(_FIRST_VALUES // row_size, _FEWEST_FIRST_ROWS, _FIRST_ROWS)
    allowed = WRONG_SHARE * np.bincount(labels + 1)
    held, added = np.empty(0, np.intp), rng.choice(n_rows, min(n_rows, n_first), replace=False)
    nearest, distances, done = np.zeros(n_rows, np.intp), np.full(n_rows, np.inf), 0.0
    while len(added):
        checkpoint(done)
        with portion(done, done := done + (1 - done) / 4):  # The number of rounds is not known.
            found = nearest_rows(matrix[added], matrix, 1, metric=metric)
        is_nearer = found.distances[:, 0] < distances
        nearest[is_nearer] = len(held) + found.indices[is_nearer, 0]
        distances[is_nearer], distances[added] = found.distances[is_nearer, 0], 0
        held = np.append(held, added)
        wrong = np.flatnonzero((labels[held][nearest] != labels) & (distances > 0))
        is_short = np.bincount(labels[wrong] + 1, minlength=len(allowed)) > allowed
        # One row often mends its neighbours too, so only a part of the wrong ones is added.
        wrong = rng.permutation(wrong[is_short[labels[wrong] + 1]])
        added = wrong[: min(len(held), max(_FEWEST_FIRST_ROWS, len(wrong) // 2))]
    copies = distances == 0
    used, own = _commonest_labels(nearest[copies], labels[copies])
    rows = matrix[held[used]]
    return NearestRow(own, rows, metric, _reach(rows, own, metric, labels, distances))


def _commonest_labels(places: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct places, and the commonest label at each. A later copy of a held row has no place."""
    n_labels = int(labels.max()) + 2
    pairs, counts = np.unique(places * n_labels + labels + 1, return_counts=True)
    pairs = pairs[np.argsort(-counts, kind="stable")]
    used, firsts = np.unique(pairs // n_labels, return_index=True)
    return used, pairs[firsts] % n_labels - 1


def _reach(
    rows: Matrix, own: np.ndarray, metric: Distance, labels: np.ndarray, distances: np.ndarray
) -> float | None:
    """Where a method calls some rows noise, a new row far from every cluster must be noise too."""
    members = np.flatnonzero(own >= 0)[:_SPACING_ROWS]
    if labels.min() >= 0 or len(members) < 2:
        return None
    spacings = nearest_rows(rows, rows[members], 2, metric=metric).distances[:, 1]
    widest = max(spacings.max(), distances[labels >= 0].max())
    return float(_REACH_IN_SPACINGS * widest)
