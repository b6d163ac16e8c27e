"""Rows gathered by cluster, and samples of each cluster."""

from collections.abc import Hashable
from typing import Any

import numpy as np

# A cluster's sample is a multiple of this, since a block of references costs the same however full it is.
_SAMPLE_UNIT = 32


class Groups:
    """Cluster ``c`` has the label ``labels[c]`` and the rows ``order[bounds[c]:bounds[c + 1]]``."""

    def __init__(self, labels: np.ndarray, sizes: np.ndarray, order: np.ndarray) -> None:
        self.labels, self.sizes, self.order = labels, sizes, order
        self.bounds = np.concatenate([[0], np.cumsum(sizes)])

    def part(self, cluster: int) -> slice:
        return slice(self.bounds[cluster], self.bounds[cluster + 1])

    def sample(self, size: int, random_state: int | None) -> "Groups":
        """About ``size`` rows, in row order within each cluster.

        Shares follow the roots of the clusters' sizes: a small cluster has few rows of its own to
        serve, but may be the runner-up for many.
        """
        random = np.random.default_rng(random_state)
        shares = size * np.sqrt(self.sizes) / np.sqrt(self.sizes).sum()
        units = np.maximum(1, np.rint(shares / _SAMPLE_UNIT).astype(int))
        sizes = np.minimum(self.sizes, units * _SAMPLE_UNIT)
        picks = [
            np.sort(random.choice(self.order[self.part(cluster)], count, replace=False))
            for cluster, count in enumerate(sizes)
        ]
        return Groups(self.labels, sizes, np.concatenate(picks))


def group_rows(labels: np.ndarray) -> Groups:
    """Gather rows by their labels, leaving out those labelled -1."""
    shifted = labels.astype(np.intp) + 1
    counts = np.bincount(shifted)
    # NumPy sorts narrow integers in linear time.
    order = np.argsort(shifted.astype(np.min_scalar_type(len(counts))), kind="stable")
    present = np.flatnonzero(counts[1:])
    return Groups(present, counts[1:][present], order[counts[0] :])


def number_labels(labels: Any, n_rows: int) -> np.ndarray:
    """Any hashable labels as numbers from 0."""
    if isinstance(labels, str) or not hasattr(labels, "__len__") or getattr(labels, "ndim", 1) != 1:
        raise TypeError("labels must be a flat sequence with one label for each row.")
    if len(labels) != n_rows:
        raise ValueError(f"There are {len(labels):,} labels for {n_rows:,} rows. Give one for each row.")
    if isinstance(labels, np.ndarray) and labels.dtype.kind in "biu" and not np.ma.is_masked(labels):
        return np.unique_inverse(labels).inverse_indices
    # Not through an array, which would turn 1 and "1" into the same text, and tuples into rows.
    numbers: dict[Hashable, int] = {}
    try:
        numbered = np.array([numbers.setdefault(label, len(numbers)) for label in labels])
    except TypeError as error:
        raise TypeError(f"labels must be hashable values, such as numbers or text: {error}") from None
    for label, number in numbers.items():
        # NaN differs from itself, and pandas' NA will not say.
        if label is None or not isinstance(same := label == label, bool | np.bool_) or not same:
            row = (numbered == number).argmax()
            raise ValueError(f"The label of row {row} is missing. Drop such rows, or give them a label.")
    return numbered
