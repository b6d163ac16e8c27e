"""HDBSCAN: clusters as dense regions with sparse ones between them."""

from functools import partial
from typing import Any

from clusterlab._lessons import clouds
from clusterlab._lessons.scene import TO_A_TREE, Lesson, Scene

_SIZES = (5, 6, 7, 8, 9, 10, 11, 13, 14, 16, 17, 19, 22, 24, 27, 30, 33, 37)
"""Stops of the slider."""
_steered_scene = partial(Scene, panels=["toolbar", "scatter"])


def _hdbscan(min_cluster_size: int, n_clusters: int) -> dict[str, Any]:
    """The number of clusters is for the other methods, which the tasks turn to."""
    return {"method": "hdbscan", "min_cluster_size": min_cluster_size, "n_clusters": n_clusters}


DENSITY = Lesson(
    "Density",
    [
        _steered_scene(
            "Some rows are noise",
            "HDBSCAN looks for regions that are dense with rows, and parted by sparse ones. It is not told "
            "how many. It finds the three groups, and leaves most of the scattered rows grey, as noise.",
            "Choose k-means. Where do the scattered rows go?",
            clouds.groups_amid_noise,
            _hdbscan(20, 3),
            reach={"method": ["kmeans"]},
        ),
        _steered_scene(
            "Any shape",
            "A cluster grows from row to nearby row, so it can follow an arc. Single linkage does that too, "
            "but stray rows mislead it. HDBSCAN counts a row in a sparse place as far from all others.",
            "Choose Tree, with single linkage.",
            clouds.moons_amid_noise,
            _hdbscan(20, 2),
            reach=TO_A_TREE,
        ),
        _steered_scene(
            "How small is a cluster?",
            "In place of k, you say how few rows may count as a cluster. With 10, the two groups of 15 rows "
            "are clusters. Above 15 they are too small, and become noise.",
            "Slide Smallest cluster past 15, and watch the tree.",
            clouds.small_groups,
            _hdbscan(10, 4),
            panels=["toolbar", "scatter", "dendrogram"],
            reach={"min_cluster_size": _SIZES},
        ),
        _steered_scene(
            "No valley, no border",
            "On the left, a tight group lies amid a diffuse one. The density only rises toward their middle, "
            "so HDBSCAN sees one cluster there. A mixture needs no valley, and tells the two apart.",
            "Choose Mixture.",
            clouds.no_valley,
            _hdbscan(20, 3),
            reach={"method": ["mixture"]},
        ),
    ],
)
