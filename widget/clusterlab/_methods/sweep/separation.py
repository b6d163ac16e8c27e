"""Whether clusters stand clear of one another."""

import numpy as np

from clusterlab._arrays import group_means

_EPSILON = np.finfo(np.float64).eps


def are_separate(scores: np.ndarray, labels: np.ndarray) -> bool:
    """Whether every two clusters lie far apart for their spread along the line between their centres.

    The halves of a Gaussian are 2.7 of their standard deviations apart, and those of a box 3.5. This
    asks for 4.5, and for more of small clusters, which can be far apart by chance.
    """
    sizes = np.bincount(labels)
    centers = group_means(scores, labels, len(sizes))
    offsets = scores - centers[labels]
    lengths, spreads = np.empty((2, len(sizes), len(sizes)))
    for cluster, center in enumerate(centers):
        lines = centers - center
        lengths[cluster] = np.linalg.norm(lines, axis=1)
        directions = lines / np.maximum(lengths[cluster], _EPSILON)[:, None]
        spreads[cluster] = (offsets[labels == cluster] @ directions.T).std(axis=0)
    # A cluster of a row or two shows no spread of its own, so none counts as tighter than the average.
    spreads = np.maximum(np.maximum(spreads, spreads.T), offsets.std())
    is_apart = lengths > spreads * (4.5 + 12 / np.minimum.outer(sizes, sizes))
    return bool((is_apart | np.eye(len(sizes), dtype=bool)).all())
