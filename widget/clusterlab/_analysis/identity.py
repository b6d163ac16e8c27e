"""Colours and names that follow clusters' members from one run to the next.

Labels here are one per input row, with -1 for no cluster, so runs on different rows can be compared.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count, islice

import numpy as np
from scipy.optimize import linear_sum_assignment

from clusterlab._analysis.limits import MAX_CLUSTERS
from clusterlab._methods.agreement import contingency_table

SAFE_COLORS = 10
"""The palette's first colours are the ones chosen for colour-blind readers."""

_INTACT = 0.75
"""A named cluster is flagged when it keeps, or is made of, less than this share of the rows named."""


def carry_colors(before: np.ndarray, colors: Sequence[int], labels: np.ndarray, n_clusters: int) -> list[int]:
    """A position in the palette for each new cluster, such that as many rows as possible keep theirs."""
    shared = contingency_table(labels, before, (n_clusters, len(colors)))
    kept = {
        int(new): colors[old]
        for new, old in zip(*linear_sum_assignment(shared, maximize=True), strict=True)
        if shared[new, old] and colors[old] < max(n_clusters, SAFE_COLORS)
    }
    unused = (color for color in count() if color not in kept.values())
    return [kept[cluster] if cluster in kept else next(unused) for cluster in range(n_clusters)]


def extend_colors(colors: list[int]) -> list[int]:
    """Add the colours that further clusters would get, up to the most there can be."""
    unused = (color for color in count() if color not in colors)
    return [*colors, *islice(unused, MAX_CLUSTERS - len(colors))]


class RowSet:
    """Some input rows, at a bit each, so that a long history of them stays small."""

    def __init__(self, mask: np.ndarray) -> None:
        self.key, self._length = np.packbits(mask).tobytes(), len(mask)

    @property
    def mask(self) -> np.ndarray:
        return np.unpackbits(np.frombuffer(self.key, np.uint8), count=self._length).view(bool)


@dataclass(frozen=True, eq=False)
class Name:
    """A name, tied to the rows it was given to. It outlives runs in which no cluster can carry it."""

    text: str
    members: RowSet
    is_adopted: bool = False
    """Whether it came with given labels, and was not typed by the user."""


@dataclass(frozen=True, eq=False)
class Naming:
    names: dict[int, Name]
    flags: dict[int, str]
    """What has become of a named group, for the clusters where it was split or merged."""

    @property
    def texts(self) -> dict[int, str]:
        return {cluster: name.text for cluster, name in self.names.items()}


def rename(
    names: Sequence[Name], texts: Mapping[int, str], labels: np.ndarray, n_clusters: int
) -> tuple[Name, ...]:
    """Names that give these clusters these texts. Those that no cluster carries now are kept for later."""
    shown = place_names(names, labels, n_clusters).names
    fresh = {cluster: Name(text, RowSet(labels == cluster)) for cluster, text in texts.items()}
    kept = {cluster: name for cluster, name in shown.items() if texts.get(cluster) == name.text}
    dormant = [name for name in names if name not in shown.values() and name.text not in texts.values()]
    renamed = (*(fresh | kept).values(), *dormant)
    # An older name could drift onto a cluster that has just lost its own.
    return (
        renamed if texts and place_names(renamed, labels, n_clusters).texts == texts else (*fresh.values(),)
    )


def place_names(names: Sequence[Name], labels: np.ndarray, n_clusters: int) -> Naming:
    """Give each name to the cluster most like the rows it was given to, one name a cluster."""
    if not names or not n_clusters:
        return Naming({}, {})
    shared = np.array([np.bincount(labels[n.members.mask] + 1, minlength=n_clusters + 1)[1:] for n in names])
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
