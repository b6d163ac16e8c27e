"""Leiden: clusters as communities in the graph of the rows' neighbours."""

from functools import partial
from typing import Any

from clusterlab import datasets
from clusterlab._lessons import clouds
from clusterlab._lessons.scene import Lesson, Scene

_graph_scene = partial(Scene, panels=["toolbar", "scatter"])


def _leiden(n_clusters: int) -> dict[str, Any]:
    return {"method": "leiden", "n_clusters": n_clusters, "tool": "graph"}


COMMUNITIES = Lesson(
    "Communities",
    [
        _graph_scene(
            "Rows as a graph",
            "Link each row to its nearest, and forget the rest. A community has more links inside it than "
            "chance would give, and modularity measures by how much. Leiden searches for such groups.",
            "Go from 1 cluster to 6. Cuts through a group add a little too. Which is the last big gain?",
            clouds.close_groups,
            _leiden(2),
            reach={"n_clusters": range(1, 9)},
        ),
        _graph_scene(
            "Links follow any shape",
            "Links run along each arc, and only a few cross the gap between them. A community needs no "
            "centre, so Leiden parts the arcs by cutting just those.",
            "Choose k-means. Where does it cut through the links?",
            partial(datasets.moons, 240),
            _leiden(2),
            reach={"method": ["kmeans"]},
        ),
        _graph_scene(
            "Communities within communities",
            "The resolution says how much chance counts against a community, and a higher one gives more of "
            "them. The tree holds every resolution. The four groups hold together over a wide range, and "
            "below that each falls to pieces.",
            "Drag the cut down until there are 5 clusters. What does the fifth cut through?",
            partial(datasets.blobs, 160, n_clusters=4),
            _leiden(4),
            panels=["scatter", "dendrogram"],
            reach={"n_clusters": range(1, 13)},
        ),
        _graph_scene(
            "Communities in noise",
            "These rows are spread evenly. But links are short, so any patch keeps most of its own, and the "
            "modularity of nine patches beats that of four real groups. It cannot show that groups exist.",
            "Change the number of clusters. Do the borders run through gaps?",
            partial(datasets.uniform, 300),
            _leiden(9),
            reach={"n_clusters": range(1, 13)},
        ),
    ],
)
