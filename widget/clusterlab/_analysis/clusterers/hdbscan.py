"""HDBSCAN. Its tree is a stage, so a new smallest size costs only one pass over that."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from clusterlab._analysis.clusterers.base import Candidate, Count, Hierarchical
from clusterlab._analysis.core import limits
from clusterlab._analysis.core.clustering import Clustering, from_labels
from clusterlab._analysis.core.controls import Control, menu
from clusterlab._analysis.core.judged import judged_rows, judged_size, terrain_of
from clusterlab._analysis.core.neighbors import density_model
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import identify, if_ready, stage
from clusterlab._analysis.core.subspace import distinct_rows
from clusterlab._analysis.core.tree import RowGroups, Tree
from clusterlab._findings import MISLEADING, Finding
from clusterlab._kernels.progress import checkpoint
from clusterlab._kernels.trees.numbering import number_merges
from clusterlab._methods.choose import shows_groups
from clusterlab._methods.density import DensityModel
from clusterlab._methods.density.model import NOISE_CHOICES
from clusterlab._methods.density.outliers import far_from_center
from clusterlab._methods.density.selection import check_cluster_size
from clusterlab._methods.distinct import Distinct
from clusterlab._methods.inputs import check_choice
from clusterlab._methods.trees.thinning import thin_tree

_NOISE = {"keep": "Keep", "nearest": "To nearest"}
_SLIDER_STOPS = 40
_SIZE_FACTORS = (1, 0.5, 2, 4, 8)  # Of the automatic size, which comes first.
_SMALLEST_SUGGESTED = 5


@stage("Building the tree")
def _density_tree(space: FittedSpace) -> Tree:
    within, distinct = distinct_rows(space)
    model, notes = density_model(within), list[str]()
    if model.leaf_of_row is None:
        merges, leaf_of_row = _among_all_rows(model.edges, distinct), None
    else:
        merges, leaf_of_row = model.tree, model.leaf_of_row[distinct.places]
    if len(merges) >= limits.EXACT_TREE_ROWS and not space.chosen.exact:
        merges, thinned = thin_tree(merges, limits.MICRO_CLUSTERS)
        leaf_of_row = thinned if leaf_of_row is None else thinned[leaf_of_row]
        notes.append(
            f"The tree is drawn among {len(merges) + 1:,} rows, each standing for the rows that join it "
            f"first. {limits.FOR_EVERY_ROW}"
        )
    groups = None if leaf_of_row is None else RowGroups(leaf_of_row, np.bincount(leaf_of_row))
    title = "HDBSCAN's tree on a neighbour map" if model.is_embedded else "HDBSCAN's tree"
    title += f", over {len(merges) + 1:,} groups of rows" if groups else ""
    height = "Reachability on the map" if model.is_embedded else "Mutual reachability"
    return Tree(identify(space, "density"), None, space.distance, merges, groups, title, height, notes)


def _among_all_rows(edges: np.ndarray, distinct: Distinct) -> np.ndarray:
    """The tree with a leaf for each row, in which copies join at no height."""
    copies = np.delete(np.arange(len(distinct.places)), distinct.rows)
    of_copies = np.column_stack([copies, distinct.rows[distinct.places[copies]], np.zeros(len(copies))])
    of_distinct = np.column_stack([distinct.rows[edges[:, :2].astype(np.intp)], edges[:, 2]])
    return number_merges(np.vstack([of_copies, of_distinct]))


@dataclass(frozen=True)
class HDBSCAN(Hierarchical):
    min_cluster_size: Count = "auto"
    noise: str = "keep"

    label, has_keywords = "HDBSCAN", True

    def __post_init__(self) -> None:
        size = self.min_cluster_size
        if not isinstance(size, str):
            check_cluster_size(size)
        elif size != "auto":
            raise ValueError(f"min_cluster_size must be a whole number or 'auto', not {size!r}.")
        check_choice(self.noise, "noise", NOISE_CHOICES)

    def fit(self, space: FittedSpace) -> Clustering:
        within, distinct = distinct_rows(space)
        model = density_model(within)
        asked = size = model.automatic_size if self.min_cluster_size == "auto" else self.min_cluster_size
        labels, probabilities = model.cluster(size, self.noise)
        while labels.max() >= limits.MAX_CLUSTERS:
            size *= 2
            labels, probabilities = model.cluster(size, self.noise)
        if model.is_embedded:  # The map draws even a remote row to its nearest cluster.
            is_far = far_from_center(within.matrix, labels)
            probabilities = np.where(is_far, 0, probabilities)
            labels = np.where(is_far & (self.noise == "keep"), -1, labels)
        labels, probabilities, findings = labels[distinct.places], probabilities[distinct.places], []
        if self.min_cluster_size == "auto" and labels.max() > 0 and not _shows_groups(space, labels):
            text = "HDBSCAN found no clusters: the rows form one group, with only chance clumps in it."
            findings.append(
                Finding("no clusters", text, MISLEADING, "Show the clumps", {"min_cluster_size": size})
            )
            labels, probabilities = np.full(space.n_rows, -1), np.zeros(space.n_rows)
        elif size > asked:
            text = (
                f"A smallest cluster of {asked:,} rows gives over {limits.MAX_CLUSTERS} clusters, "
                f"which is more than the explorer shows, so it is {size:,} here."
            )
            findings.append(
                Finding("raised cluster size", text, MISLEADING, f"Use {size:,}", {"min_cluster_size": size})
            )
        n_given = np.count_nonzero((probabilities == 0) & (labels >= 0))
        given = f"{n_given:,} of {len(labels):,} rows lie outside the dense regions, and join the nearest."
        return from_labels(
            space,
            labels,
            row_values={"probability": probabilities},
            findings=findings,
            notes=[*_notes(space, model), *[given] * bool(n_given)],
        )

    def refit(self, space: FittedSpace, rows: np.ndarray) -> np.ndarray:
        """Which rows are noise wavers more than the clusters do, so none is."""
        size = self.min_cluster_size
        size = density_model(distinct_rows(space)[0]).automatic_size if size == "auto" else size
        scaled = HDBSCAN(size, "nearest").for_share(len(rows) / space.n_rows)
        return Hierarchical.refit(scaled, space, rows)

    def for_share(self, share: float) -> Self:
        size = self.min_cluster_size
        return self if size == "auto" else replace(self, min_cluster_size=max(2, round(size * share)))

    def tree(self, space: FittedSpace) -> Tree:
        return _density_tree(space)

    @classmethod
    def candidates(cls, space: FittedSpace, counts: Sequence[int]) -> Iterator[Candidate]:
        within, distinct = distinct_rows(space)
        model = density_model(within)
        finds = "{} dense regions of any shape" + (" on the neighbour map" if model.is_embedded else "")
        sizes = (max(_SMALLEST_SUGGESTED, int(model.automatic_size * factor)) for factor in _SIZE_FACTORS)
        for size in dict.fromkeys(sizes):
            checkpoint()
            yield Candidate(cls(size, "nearest"), model.cluster(size, "nearest")[0][distinct.places], finds)

    def controls(self, space: FittedSpace) -> list[Control]:
        model = if_ready(lambda: density_model(distinct_rows(space)[0]))
        # Two clusters cannot both have over half of the rows.
        sizes = np.geomspace(2, max(2, space.n_rows // 2), _SLIDER_STOPS)
        return [
            Control(
                *("min_cluster_size", "Smallest cluster", self.min_cluster_size),
                hint="The fewest rows that count as a cluster",
                place="steps",
                stops=sorted({round(float(f"{size:.2g}")) for size in sizes}),
                automatic=model.automatic_size if model else None,
            ),
            menu("noise", "Noise", self.noise, _NOISE, place="steps"),
        ]


def _shows_groups(space: FittedSpace, labels: np.ndarray) -> bool:
    judged = judged_rows(space, judged_size(space), 0)
    return shows_groups(judged.space.matrix, terrain_of(judged.space), labels[judged.rows])


def _notes(space: FittedSpace, model: DensityModel) -> Iterator[str]:
    if model.is_embedded:
        yield (
            f"HDBSCAN works on a neighbour map of the {space.width:,} columns, "
            "as density says little in so many."
        )
    if model.leaf_of_row is not None:
        yield (
            f"HDBSCAN is fitted to a sample of {len(model.tree) + 1:,} rows, and each other row "
            f"follows its nearest among them. {limits.FOR_EVERY_ROW}"
        )
