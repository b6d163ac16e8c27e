"""Colours and names that follow clusters' members from one run to the next.

Labels here are one per input row, with -1 for no cluster, so runs on different rows can be compared.
"""

from dataclasses import dataclass
from itertools import count, islice

import numpy as np
from scipy.optimize import linear_sum_assignment

from clusterlab._analysis.limits import MAX_CLUSTERS

SAFE_COLORS = 10
"""The palette's first colours are the ones chosen for colour-blind readers."""

_INTACT = 0.75
"""A named cluster is flagged when it keeps, or is made of, less than this share of the rows named."""


@dataclass(frozen=True, eq=False)
class Coloring:
    labels: np.ndarray
    colors: list[int]
    """Each cluster's position in the palette."""

    def carried_to(self, labels: np.ndarray, n_clusters: int) -> list[int]:
        """Colours for new clusters, such that as many rows as possible keep theirs."""
        n_before = len(self.colors)
        both = (labels >= 0) & (self.labels >= 0)
        pairs = labels[both].astype(np.int32) * n_before + self.labels[both]
        shared = np.bincount(pairs, minlength=n_clusters * n_before).reshape(n_clusters, n_before)
        kept = {
            int(new): self.colors[old]
            for new, old in zip(*linear_sum_assignment(shared, maximize=True), strict=True)
            if shared[new, old] and self.colors[old] < max(n_clusters, SAFE_COLORS)
        }
        unused = (color for color in count() if color not in kept.values())
        return [kept[cluster] if cluster in kept else next(unused) for cluster in range(n_clusters)]


def extend_colors(colors: list[int]) -> list[int]:
    """Add the colours that further clusters would get, up to the most there can be."""
    unused = (color for color in count() if color not in colors)
    return [*colors, *islice(unused, MAX_CLUSTERS - len(colors))]


@dataclass(frozen=True, eq=False)
class Name:
    """A name, tied to the rows it was given to. It outlives runs in which no cluster can carry it."""

    text: str
    packed_members: np.ndarray

    @staticmethod
    def of(text: str, members: np.ndarray) -> "Name":
        return Name(text, np.packbits(members))

    def moved_to(self, earlier_rows: np.ndarray) -> "Name":
        members = np.unpackbits(self.packed_members).view(bool)
        return Name.of(self.text, members[earlier_rows] & (earlier_rows >= 0))

    def count_in(self, labels: np.ndarray, n_clusters: int) -> np.ndarray:
        members = np.unpackbits(self.packed_members, count=len(labels)).view(bool)
        return np.bincount(labels[members] + 1, minlength=n_clusters + 1)[1:]


@dataclass(frozen=True)
class Naming:
    names: dict[int, Name]
    flags: dict[int, str]
    """What has become of a named group, for the clusters where it was split or merged."""


def place_names(names: list[Name], labels: np.ndarray, n_clusters: int) -> Naming:
    """Give each name to the cluster most like the rows it was given to, one name a cluster."""
    if not names:
        return Naming({}, {})
    shared = np.array([name.count_in(labels, n_clusters) for name in names])
    named_sizes = shared.sum(axis=1, keepdims=True)
    sizes = np.bincount(labels + 1, minlength=n_clusters + 1)[1:]
    of_name, of_cluster = shared / np.maximum(named_sizes, 1), shared / sizes
    likeness = shared / (named_sizes + sizes - shared)
    # A name may sit only where most of its rows went, never on a cluster that got a few strays.
    likeness[shared < shared.max(axis=1, keepdims=True) / 2] = 0
    placed = {
        int(cluster): int(index)
        for index, cluster in zip(*linear_sum_assignment(likeness, maximize=True), strict=True)
        if likeness[index, cluster]
    }
    flags = {}
    for cluster in range(n_clusters):
        own = placed.get(cluster)
        others = [index for index in range(len(names)) if index != own]
        absorbed = [names[index].text for index in others if of_name[index, cluster] > 0.5]
        origins = [names[index].text for index in others if of_cluster[index, cluster] > 0.5]
        if own is None:
            if origins:
                flags[cluster] = f"Split from {origins[0]}"
        elif absorbed:
            flags[cluster] = f"Merged with {', '.join(absorbed)}"
        elif of_name[own, cluster] < _INTACT:
            flags[cluster] = f"Split: holds {of_name[own, cluster]:.0%} of the rows first named"
        elif of_cluster[own, cluster] < _INTACT:
            flags[cluster] = f"Merged: {1 - of_cluster[own, cluster]:.0%} of its rows are new"
    return Naming({cluster: names[index] for cluster, index in sorted(placed.items())}, flags)
