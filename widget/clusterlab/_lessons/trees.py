"""Hierarchical clustering, and the habits of its linkages."""

from functools import partial
from typing import Any

from clusterlab._lessons import clouds
from clusterlab._lessons.scene import Lesson, Scene
from clusterlab._methods.trees import LINKAGES

_BOTH = ["scatter", "dendrogram"]
_OTHER_WAYS = {"method": ("kmeans",), "linkage": LINKAGES}
_tree_scene = partial(Scene, panels=_BOTH)


def _tree(linkage: str, n_clusters: int, tool: str | None = None) -> dict[str, Any]:
    return {"method": "tree", "linkage": linkage, "n_clusters": n_clusters, "tool": tool}


TREES = Lesson(
    "Trees",
    [
        _tree_scene(
            "Merging by the closest rows",
            "Start with each row as its own cluster. Measure every pair of clusters, merge the closest two, "
            "and repeat until one is left. The tree records each merge at the height of its distance.",
            "Go to the first step and play.",
            clouds.few_points,
            _tree("single", 3, "merges"),
        ),
        _tree_scene(
            "Merging by the farthest rows",
            "The same rows, with another meaning of close. A merge's height is now the width of the cluster "
            "that it makes, so wide clusters are put off.",
            "Step back through the merges, and compare each line with its height in the tree.",
            clouds.few_points,
            _tree("complete", 3, "merges"),
        ),
        _tree_scene(
            "Merging by all pairs",
            "The mean over all pairs lies between the closest and the farthest, so no single row decides a "
            "merge. It still favours round clusters.",
            "Step to the last merges. Each line is one pair, and the height is their mean length.",
            clouds.few_points,
            _tree("average", 3, "merges"),
        ),
        _tree_scene(
            "Cutting the tree",
            "One tree holds a clustering for every k. Long stems mean that a wide range of cuts agree: here "
            "on two clusters, and lower down on four.",
            "Drag the cut down and up. Click a branch to find its rows.",
            clouds.pairs_of_groups,
            _tree("ward", 4),
            reach={"n_clusters": range(1, 13)},
        ),
        _tree_scene(
            "Single linkage ignores size",
            "Only the empty space between groups matters to single linkage. When that is wide, it parts a "
            "large group from a small one.",
            "Compare with k-means.",
            clouds.large_and_small,
            _tree("single", 2),
            panels=["toolbar", *_BOTH],
            reach=_OTHER_WAYS,
        ),
        _tree_scene(
            "Complete linkage evens out widths",
            "The same rows. Complete linkage would rather have two clusters of like width, so it cuts "
            "through the large group.",
            "Try each linkage. Which keep the large group whole?",
            clouds.large_and_small,
            _tree("complete", 2),
            panels=["toolbar", *_BOTH],
            reach=_OTHER_WAYS,
        ),
        _tree_scene(
            "Single linkage chains",
            "A thin line of stray rows joins the two groups early. The last merge is then a lone row, and a "
            "cut into two finds only that.",
            "Choose Erase, and wipe out the middle of the bridge.",
            clouds.bridged,
            _tree("single", 2, "paint"),
        ),
        _tree_scene(
            "Splitting from the top",
            "A divisive tree starts from one cluster and splits until every row is alone. It sees the large "
            "groups first, but can never undo a split. A costlier cluster splits higher up.",
            "Go to the first step, and step through the splits.",
            clouds.few_points,
            _tree("divisive", 3, "merges"),
        ),
    ],
)
