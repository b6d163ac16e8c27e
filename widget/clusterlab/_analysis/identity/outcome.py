"""What the worker commits: a clustering with its colours, carried over from the one before."""

from dataclasses import dataclass, field, replace

import numpy as np

from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.data import check_codes
from clusterlab._analysis.core.limits import MAX_CLUSTERS
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.tree import Tree
from clusterlab._analysis.identity.colors import carry_colors, extend_colors, recall_colors

_MOST_RECALLED, _RECALLED_ROWS = 12, 10_000_000
"""Each earlier colouring has a label for every row, so large data keeps fewer."""


@dataclass(frozen=True, eq=False)
class Coloring:
    """Each input row's cluster and each cluster's colour, as a session file keeps them."""

    labels: np.ndarray
    colors: tuple[int, ...]

    def __post_init__(self) -> None:
        check_codes(self.labels, len(self.colors))
        if len({*self.colors} & {*range(MAX_CLUSTERS + 1)}) < len(self.colors):
            raise ValueError("The clusters' colours are damaged.")

    def colors_for(self, space: FittedSpace, clustering: Clustering) -> list[int]:
        before = self.labels[space.prepared.rows]
        return carry_colors(before, self.colors, clustering.labels, clustering.count)


@dataclass(frozen=True, eq=False)
class Outcome:
    id: str
    """Equal for equal spaces and methods. Requests name it, to say what the user was looking at."""
    title: str
    space: FittedSpace
    clustering: Clustering
    colors: list[int]
    """Each cluster's position in the palette."""
    cut_colors: list[int] | None = None
    """For a cut, the colour of each path of its tree (see ``Tree.cut``)."""
    error: Exception | None = None
    """Why there are no clusters, if the method failed."""
    earlier: tuple[Coloring, ...] = ()
    """Other clusterings of these rows, the latest first. One that comes back gets its colours back."""
    is_provisional: bool = False
    """Whether it only stands in until the method is chosen."""
    key: object = field(default_factory=object)

    @property
    def labels(self) -> np.ndarray:
        """One for each input row."""
        return self.space.for_input_rows(self.clustering.labels, np.int16(-1))

    @property
    def n_steps(self) -> int:
        return len(self.clustering.trace or [None])

    def colors_for(self, space: FittedSpace, labels: np.ndarray, count: int) -> list[int]:
        """The colours that other clusters would get, even in another space or on painted rows."""
        before = space.data.take_over(self.labels, self.space.data, -1)[space.prepared.rows]
        is_same_data, rows = space.data is self.space.data, space.prepared.rows
        for each in (
            self.earlier if is_same_data and not recall_colors(before, self.colors, labels, count) else ()
        ):
            if len(each.colors) == count and (
                colors := recall_colors(each.labels[rows], each.colors, labels, count)
            ):
                return colors
        return carry_colors(before, self.colors, labels, count)

    def following(self, before: "Outcome | None") -> "Outcome":
        """This outcome, remembering the colours of the one before."""
        if not before or before.space.data is not self.space.data:
            return self
        labels, count = self.labels, self.clustering.count
        is_new = before.colors and not recall_colors(before.labels, before.colors, labels, count)
        earlier = (
            (Coloring(before.labels, tuple(before.colors)), *before.earlier) if is_new else before.earlier
        )
        return replace(self, earlier=earlier[: max(1, min(_MOST_RECALLED, _RECALLED_ROWS // len(labels)))])

    def colors_of_paths(self, tree: Tree) -> list[int]:
        """What the browser shows while the cut is dragged, and so what a cut must get."""
        if self.cut_colors and self.clustering.tree and self.clustering.tree.id == tree.id:
            return self.cut_colors
        count = min(max(1, self.clustering.count), tree.n_leaves)
        return extend_colors(self.colors_for(self.space, tree.cut(count), count))


def choose_colors(
    before: Outcome | None, space: FittedSpace, clustering: Clustering
) -> tuple[list[int], list[int] | None]:
    """The ``colors`` and ``cut_colors`` of a clustering that follows another."""
    paths = np.argsort(clustering.numbers)
    if before and clustering.tree and before.space.id == space.id:
        of_paths = before.colors_of_paths(clustering.tree)
        return [of_paths[path] for path in paths], of_paths
    count = clustering.count
    return before.colors_for(space, clustering.labels, count) if before else list(range(count)), None
