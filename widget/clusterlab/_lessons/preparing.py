"""What the distance sees: units, long tails and codes."""

from functools import partial

from clusterlab._lessons import clouds
from clusterlab._lessons.scene import Lesson, Scene

_steered_scene = partial(Scene, panels=["toolbar", "scatter"])

PREPARING = Lesson(
    "Preparing data",
    [
        _steered_scene(
            "The largest numbers decide",
            "The two groups differ in length. But a gram counts as much as a centimetre, and mass holds over "
            "95% of the variance. So k-means divides the rows by mass, and cuts across both groups.",
            "Raise the number of clusters to 4. Does any border follow the gap?",
            clouds.mixed_units,
            {"n_clusters": 2, "scale": "none"},
            reach={"n_clusters": range(1, 7)},
        ),
        _steered_scene(
            "One scale for all columns",
            "The same rows, with each column divided by its standard deviation. The units no longer matter, "
            "the gap in length is the widest in the picture, and k-means finds the two groups.",
            "Raise the number of clusters to 4. Does any cluster cross the gap?",
            clouds.mixed_units,
            {"n_clusters": 2, "scale": "standard"},
            reach={"n_clusters": range(1, 7)},
        ),
        _steered_scene(
            "A long tail",
            "Each kind of customer spends about seven times as much as the one before. Scaling keeps that "
            "tail, so k-means splits the big spenders and joins the other two kinds. Logs turn equal ratios "
            "into equal distances.",
            "Press Take logs, and see the three kinds come apart.",
            clouds.long_tailed,
            {"n_clusters": 3, "scale": "standard"},
            panels=["toolbar", "findings", "scatter"],
        ),
        _steered_scene(
            "A code is not a quantity",
            "A third column holds a shop's number. The distance takes shop 903 to be far from shop 117, so "
            "the clusters follow the numbers, and mix the two age groups that are drawn here.",
            "Press Leave it out, which takes the shop out of the distance.",
            clouds.with_a_code,
            {"n_clusters": 2, "scale": "standard", "axes": ("age", "basket")},
            panels=["toolbar", "findings", "scatter", "clusters"],
        ),
    ],
)
