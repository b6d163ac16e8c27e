"""Colours that follow clusters' members from one run to the next. A colour is a position in the palette."""

from collections.abc import Sequence
from itertools import count, islice

import numpy as np
import scipy

from clusterlab._analysis.core.limits import MAX_CLUSTERS
from clusterlab._analysis.identity.names import INTACT
from clusterlab._methods.agreement import contingency_table

SAFE_COLORS = 10
"""The palette's first colours are the ones chosen for colour-blind readers."""


def carry_colors(before: np.ndarray, colors: Sequence[int], labels: np.ndarray, n_clusters: int) -> list[int]:
    """A position in the palette for each new cluster, such that as many rows as possible keep theirs.

    When there are safe colours for all, a cluster that has changed much takes one.
    """
    shared = contingency_table(labels, before, (n_clusters, len(colors)))
    is_intact = shared >= INTACT * np.maximum(shared.sum(axis=0), shared.sum(axis=1, keepdims=True))
    kept = {
        int(new): colors[old]
        for new, old in zip(*scipy.optimize.linear_sum_assignment(shared, maximize=True), strict=True)
        if shared[new, old] and (is_intact[new, old] or colors[old] < SAFE_COLORS or n_clusters > SAFE_COLORS)
    }
    unused = (color for color in count() if color not in kept.values())
    return [kept[cluster] if cluster in kept else next(unused) for cluster in range(n_clusters)]


def recall_colors(
    before: np.ndarray, colors: Sequence[int], labels: np.ndarray, n_clusters: int
) -> list[int] | None:
    """The colours that these clusters had, if all of them, and no others, were there before."""
    if n_clusters != len(colors) or not n_clusters:
        return None
    shared = contingency_table(labels, before, (n_clusters, n_clusters))
    sizes = np.bincount(labels + 1, minlength=n_clusters + 1)[1:]
    olds = shared.argmax(axis=1)
    is_same = len(set(olds)) == n_clusters and (shared.max(axis=1) >= INTACT * sizes).all()
    return [colors[old] for old in olds] if is_same else None


def extend_colors(colors: list[int]) -> list[int]:
    """Add the colours that further clusters would get, up to the most there can be."""
    unused = (color for color in count() if color not in colors)
    return [*colors, *islice(unused, MAX_CLUSTERS - len(colors))]
