"""The linkages by their definitions, and comparisons of trees."""

from itertools import combinations

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist

AGGLOMERATIVE = ("single", "complete", "average", "centroid", "ward")


def assert_same_tree(actual, expected, rtol=1e-9):
    np.testing.assert_array_equal(actual[:, [0, 1, 3]], expected[:, [0, 1, 3]])
    np.testing.assert_allclose(actual[:, 2], expected[:, 2], rtol=rtol)


def height_between(left, right, method):
    if method in ("centroid", "ward"):
        gap = np.linalg.norm((left - left[0]).mean(axis=0) - (right - left[0]).mean(axis=0))
        factor = 2 * len(left) * len(right) / (len(left) + len(right))
        return gap * np.sqrt(factor) if method == "ward" else gap
    return {"single": np.min, "complete": np.max, "average": np.mean}[method](cdist(left, right))


def assert_each_merge_is_cheapest(tree, rows, method, weights=None):
    """Replay a tree on rows that are repeated by their weights, pricing every pair at every step."""
    assert len(tree) == len(rows) - 1
    weights = np.ones(len(rows), int) if weights is None else weights
    clusters = {leaf: np.tile(row, (weights[leaf], 1)) for leaf, row in enumerate(np.asarray(rows, float))}
    leaves = dict.fromkeys(clusters, 1)
    heights = {(a, b): height_between(clusters[a], clusters[b], method) for a, b in combinations(clusters, 2)}
    for node, (a, b, height, count) in enumerate(tree, start=len(rows)):
        np.testing.assert_allclose([heights[a, b], min(heights.values())], height, rtol=1e-9, atol=1e-13)
        merged, leaves[node] = np.vstack([clusters.pop(a), clusters.pop(b)]), leaves[a] + leaves[b]
        assert count == leaves[node]
        heights = {pair: value for pair, value in heights.items() if a not in pair and b not in pair}
        heights |= {(other, node): height_between(part, merged, method) for other, part in clusters.items()}
        clusters[node] = merged
    assert method == "centroid" or len(tree) == 0 or hierarchy.is_monotonic(tree)
