"""What a flat picture of many columns hides, and what it distorts."""

from functools import partial

from clusterlab._lessons import clouds
from clusterlab._lessons.scene import Lesson, Scene

_map_scene = partial(Scene, panels=["scatter", "maps"])

MAPS = Lesson(
    "Maps",
    [
        _map_scene(
            "What PCA hides",
            "Eight groups in eight columns, each as far from all the others. PCA keeps under a third of the "
            "variance, so groups overlap in its picture. Yet every silhouette, measured in all eight "
            "columns, is high. The clusters are sound, and the picture is at fault.",
            "Choose Neighbours above the plot. How many groups do you count now?",
            clouds.equidistant,
            {"n_clusters": 8, "map": "pca"},
            panels=["scatter", "maps", "silhouette"],
            reach={"map": ["neighbors"]},
        ),
        _map_scene(
            "Sizes and gaps mean little",
            "A neighbour map puts each row among its nearest rows, and promises no more. These groups look "
            "alike. In fact one is about five times as wide as the others, and eight times as far from them "
            "as they are from each other.",
            "Choose PCA, which keeps nearly all the variance here. Which group is the wide one?",
            clouds.unlike_groups,
            {"n_clusters": 3, "map": "neighbors"},
            reach={"map": ["pca"]},
        ),
        _map_scene(
            "Clumps that are not there",
            "These rows are spread evenly over a square. The map draws chance neighbours together, and so "
            "makes clumps and gaps. Judge clusters by the columns, and not by their look on a map.",
            "Choose PCA to see the rows as they are.",
            clouds.even_square,
            {"n_clusters": 1, "map": "neighbors"},
            reach={"map": ["pca"]},
        ),
    ],
)
