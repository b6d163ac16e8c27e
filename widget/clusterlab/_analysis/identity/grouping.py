"""*Groups* are a coarser level above the clusters, which always nest in them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clusterlab._analysis.core.clustering import Clustering, renumber
from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import stage
from clusterlab._analysis.identity.names import Name, Naming, place_names
from clusterlab._analysis.identity.outcome import Outcome
from clusterlab._methods.agreement import contingency_table

FAMILY, SHADES = 1000, 5
"""Colours from ``FAMILY`` up are so many shades of each of the palette's, as in js/src/draw/palette.ts."""


@dataclass(frozen=True, eq=False)
class Grouping:
    of_clusters: np.ndarray
    """Each cluster's group. Groups are numbered as they were arranged, or else by their first clusters."""
    labels: np.ndarray
    """Each input row's group, or -1."""
    naming: Naming
    colors: list[int]
    """Each cluster's shade of its group's colour, which is the group's number in the palette."""
    is_cut: bool
    """Whether the groups are a cut of the tree of which the clusters are one."""

    @property
    def count(self) -> int:
        return int(self.of_clusters.max()) + 1

    def texts(self, unnamed: str = "{}") -> list[str]:
        return [self.naming.texts.get(group, unnamed.format(group)) for group in range(self.count)]

    def members(self) -> tuple[RowSet, ...]:
        return tuple(RowSet(self.labels == group) for group in range(self.count))


@stage(None)
def group_clusters(
    space: FittedSpace, outcome: Outcome, count: int, members: tuple[RowSet, ...], names: tuple[Name, ...]
) -> Grouping:
    """``members`` are the rows of groups that the user has arranged. They hold for their own count only."""
    clustering, is_arranged = outcome.clustering, len(members) == count
    base = clustering.unedited or clustering
    if is_arranged:
        found = _by_majority(clustering, _labels_of(space, members))
    elif count > base.count:
        found = _join_nearest(clustering, count)
    else:  # The parts of a split stay with their parent, since it is the method's clusters that are grouped.
        groups = base.tree.cut(count) if base.tree else renumber(_join_nearest(base, count), base.labels)
        found = _by_majority(clustering, groups)
    _, firsts, codes = np.unique(found, return_index=True, return_inverse=True)
    of_clusters = (codes if is_arranged else np.argsort(np.argsort(firsts))[codes]).astype(np.int16)
    labels = renumber(of_clusters, outcome.labels)
    ranks = [int((of_clusters[:at] == group).sum()) for at, group in enumerate(of_clusters)]
    colors = [
        FAMILY + SHADES * int(group) + rank % SHADES for group, rank in zip(of_clusters, ranks, strict=True)
    ]
    is_cut = not is_arranged and base.tree is not None and count <= base.count
    return Grouping(of_clusters, labels, place_names(names, labels, len(firsts)), colors, is_cut)


def _labels_of(space: FittedSpace, members: Sequence[RowSet]) -> np.ndarray:
    labels = np.full(space.n_rows, -1)
    for group, rows in enumerate(members):
        labels[space.among_kept(rows)] = group
    return labels


def _by_majority(clustering: Clustering, groups: np.ndarray) -> np.ndarray:
    """A cluster with no row in any group, such as one made of noise, goes with the nearest that has."""
    shared = contingency_table(clustering.labels, groups, (clustering.count, max(1, groups.max() + 1)))
    found, is_known = shared.argmax(axis=1), shared.any(axis=1)
    for lone in np.flatnonzero(~is_known) if is_known.any() else ():
        gaps = np.linalg.norm(clustering.centers[is_known] - clustering.centers[lone], axis=1)
        found[lone] = found[is_known][gaps.argmin()]
    return found


def _join_nearest(clustering: Clustering, count: int) -> np.ndarray:
    """Ward's method, begun from the clusters: each join adds least to the sum of squares."""
    centers, sizes = clustering.centers - clustering.centers.mean(axis=0), clustering.sizes.astype(float)
    products, groups = centers @ centers.T, np.arange(clustering.count)
    squares = products.diagonal()[:, None] + products.diagonal() - 2 * products
    costs = squares / (1 / sizes[:, None] + 1 / sizes)
    np.fill_diagonal(costs, np.inf)
    for _ in range(clustering.count - count):
        one, other = np.unravel_index(costs.argmin(), costs.shape)
        # Lance and Williams' update.
        joined = (sizes[one] + sizes) * costs[one] + (sizes[other] + sizes) * costs[other]
        costs[one] = costs[:, one] = (joined - sizes * costs[one, other]) / (
            sizes[one] + sizes[other] + sizes
        )
        costs[other] = costs[:, other] = np.inf
        sizes[one] += sizes[other]
        groups[groups == other] = one
    return groups
