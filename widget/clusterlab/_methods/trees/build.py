"""Building a tree."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.inputs import Matrix, as_matrix, check_choice, check_values

LINKAGES = ("single", "complete", "average", "centroid", "ward")


def linkage(X: Any, method: str = "ward", *, metric: str = "euclidean") -> np.ndarray:
    """Cluster rows into a tree, and return it as SciPy's linkage matrix."""
    return build_tree(as_matrix(X), method, metric=metric)


def build_tree(
    matrix: Matrix, method: str, *, metric: str = "euclidean", weights: np.ndarray | None = None
) -> np.ndarray:
    """The tree of a matrix whose rows each stand for ``weights`` equal rows."""
    check_choice(method, "method", LINKAGES)
    check_values(matrix)
    n = matrix.shape[0]
    if n == 1:
        return np.empty((0, 4))
    rows = matrix.toarray() if sparse.issparse(matrix) else matrix
    distances = pdist(rows, "cityblock" if metric == "manhattan" else metric)
    if weights is None or method in ("single", "complete"):
        return hierarchy.linkage(distances, method)
    sizes = np.array(weights, float)
    gaps = squareform(distances if method == "average" else distances**2)
    np.fill_diagonal(gaps, np.inf)
    tree, nodes, leaves = np.empty((n - 1, 4)), np.arange(n), np.ones(n)

    def costs(i: int) -> np.ndarray:
        return gaps[i] * (2 * sizes[i] * sizes / (sizes[i] + sizes) if method == "ward" else 1)

    bounds = np.zeros(n)
    for step in range(n - 1):
        checkpoint(step / n)
        while (lowest := costs(a := int(bounds.argmin())).min()) > bounds[a]:
            bounds[a] = lowest
        b = int(costs(a).argmin())
        leaves[a] += leaves[b]
        tree[step] = *sorted(nodes[[a, b]]), lowest if method == "average" else lowest**0.5, leaves[a]
        share = sizes[a] / (sizes[a] + sizes[b])
        shrink = 0 if method == "average" else share * (1 - share) * gaps[a, b]
        gaps[a] = gaps[:, a] = np.maximum(share * gaps[a] + (1 - share) * gaps[b] - shrink, 0)
        gaps[b] = gaps[:, b] = bounds[b] = np.inf
        sizes[a] += sizes[b]
        nodes[a], bounds[a] = n + step, 0
    return tree
