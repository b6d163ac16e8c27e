"""Names that follow clusters' members from one run to the next.

Labels here are one per input row, with -1 for no cluster, so runs on different rows can be compared.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy

from clusterlab._analysis.core.row_set import RowSet

INTACT = 0.75
"""A named cluster is flagged when it keeps, or is made of, less than this share of the rows named."""
_LEAST_SHARE, _LEAST_SHARE_WITH_NOISE = 0.25, 0.1
"""Of a name's rows that are in clusters, and of all of them. A cluster with fewer is only a fragment."""


@dataclass(frozen=True, eq=False)
class Name:
    """A name, tied to the rows it was given to. It outlives runs in which no cluster can carry it."""

    text: str
    members: RowSet
    is_adopted: bool = False
    """Whether it came with given labels, and was not typed by the user."""
    needs_whole: bool = False
    """Set once the user names a part of these rows, or a cluster that has others too. It then waits until
    they are a cluster again."""


@dataclass(frozen=True, eq=False)
class Naming:
    names: dict[int, Name]
    flags: dict[int, str]
    """What has become of a named group, for the clusters where it was split or merged."""
    loose: frozenset[int] = frozenset()
    """The clusters that carry a name which was given to more or to fewer rows."""

    @property
    def texts(self) -> dict[int, str]:
        return {cluster: name.text for cluster, name in self.names.items()}


def rename(
    names: Sequence[Name],
    texts: Mapping[int, str],
    labels: np.ndarray,
    n_clusters: int,
    renewed: int | None = None,
) -> tuple[Name, ...]:
    """Names that give these clusters these texts. Those that no cluster carries now are kept for later.

    A name that stays the same stays tied to its first rows, except on the ``renewed`` cluster.
    """
    naming = place_names(names, labels, n_clusters)
    shown = naming.names
    fresh = {cluster: Name(text, RowSet(labels == cluster)) for cluster, text in texts.items()}
    kept = {at: name for at, name in shown.items() if texts.get(at) == name.text and at != renewed}
    ended = [name for cluster, name in shown.items() if cluster not in naming.loose or cluster not in texts]
    dormant = [name for name in names if name not in ended and name.text not in texts.values()]
    waiting = [replace(name, needs_whole=True) for name in dormant]
    # An older name must not drift onto a cluster that has none, or has just lost its own.
    for older in (waiting if {*dormant} & {*shown.values()} else dormant, waiting):
        renamed = (*(fresh | kept).values(), *older)
        if texts and place_names(renamed, labels, n_clusters).texts == texts:
            return renamed
    return (*fresh.values(),)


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
    n_members = np.array([[np.count_nonzero(name.members.mask)] for name in names])
    likeness[(of_name < _LEAST_SHARE) | (shared < _LEAST_SHARE_WITH_NOISE * n_members)] = 0
    is_mostly_named = of_cluster > 0.5
    has_other_parts = is_mostly_named.sum(axis=1, keepdims=True) > is_mostly_named
    is_whole = (of_name >= INTACT) & (of_cluster >= INTACT) & ~has_other_parts
    likeness[np.array([[name.needs_whole] for name in names]) & ~is_whole] = 0
    placed = {
        int(cluster): int(index)
        for index, cluster in zip(*scipy.optimize.linear_sum_assignment(likeness, maximize=True), strict=True)
        if likeness[index, cluster]
    }
    flags, loose = {}, set()
    for cluster in range(n_clusters):
        own = placed.get(cluster)
        others = [index for index in range(len(names)) if index != own]
        inside = [index for index in others if of_name[index, cluster] > 0.5]
        absorbed = [names[i].text for i in inside if own is not None and not _overlap(names[i], names[own])]
        if own is not None and (absorbed or not is_whole[own, cluster]):
            loose.add(cluster)
        origins = [names[index].text for index in others if of_cluster[index, cluster] > 0.5]
        if own is None:
            if origins:
                flags[cluster] = f"Split from {origins[0]}"
        elif absorbed:
            flags[cluster] = f"Merged with {', '.join(absorbed)}"
        elif of_name[own, cluster] < INTACT:
            flags[cluster] = f"Split: holds {of_name[own, cluster]:.0%} of the rows first named"
        elif of_cluster[own, cluster] < INTACT:
            flags[cluster] = f"Merged: {1 - of_cluster[own, cluster]:.0%} of its rows are new"
    return Naming(
        {cluster: names[index] for cluster, index in sorted(placed.items())}, flags, frozenset(loose)
    )


def _overlap(name: Name, other: Name) -> bool:
    """Whether one was given to a part of the other's rows, so that finding them together is no news."""
    rows, others = name.members.mask, other.members.mask
    return bool(2 * np.count_nonzero(rows & others) > min(np.count_nonzero(rows), np.count_nonzero(others)))
