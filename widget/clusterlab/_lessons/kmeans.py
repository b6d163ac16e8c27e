"""How k-means works, how to choose k, and how to judge the result."""

from functools import partial

from clusterlab import datasets
from clusterlab._lessons import clouds
from clusterlab._lessons.scene import Lesson, Scene

_STUCK = {"n_clusters": 5, "init": "random", "random_state": 0}

STEPS = Lesson(
    "k-means",
    [
        Scene(
            "Two steps, repeated",
            "Pick k rows as centres, once. Then alternate: each row joins its nearest centre, and each "
            "centre moves to the mean of its rows. Neither step can raise the cost, the summed squared "
            "distance.",
            "Go to the first step and press Next step. Before each move, guess where the centres will go.",
            partial(datasets.blobs, spread=1.5),
            {"n_clusters": 3, "init": "random", "refine": False, "random_state": 0},
        ),
        Scene(
            "Stuck in a local optimum",
            "No row wants to move, so the run has ended. Yet two centres share one group, while one centre "
            "serves two. The steps only go downhill, and no centre can pass its neighbours.",
            "Drag one of the two crowded centres to the group that lacks one, then Run from here.",
            clouds.five_groups,
            _STUCK | {"refine": False, "tool": "centers"},
        ),
        Scene(
            "A jump gets out",
            "The same start, with refinement. Once stuck, the least useful centre jumps to where the cost is "
            "highest. The jump is kept only if the run then ends at a lower cost.",
            "Play the run, and watch the cost curve flatten and then fall again.",
            clouds.five_groups,
            _STUCK,
        ),
        Scene(
            "Your own points",
            "Every centre ends at the mean of its rows, so every row pulls on one.",
            "Paint a fourth group. How large, or how far away, must it be to win a centre?",
            datasets.blobs,
            {"n_clusters": 3, "tool": "paint"},
        ),
    ],
)

CHOOSING_K = Lesson(
    "Choosing k",
    [
        Scene(
            "The elbow",
            "More centres always cost less, so the lowest cost cannot choose k. Look for where the gains "
            "stop: here at 4, where the silhouette also peaks.",
            "Click 3 and then 5 in the right-hand plot. What does each get wrong?",
            partial(datasets.blobs, n_clusters=4),
            {"n_clusters": 4},
            ["scatter", "sweep"],
            reach={"n_clusters": range(1, 11)},
        ),
        Scene(
            "More than one answer",
            "Two pairs of groups: both 2 and 4 are good answers, and the measures mark both. Which is right "
            "depends on what the clusters are for.",
            "Click 2, 3 and 4. Why is 3 the least stable?",
            clouds.pairs_of_groups,
            {"n_clusters": 2},
            ["scatter", "sweep"],
            reach={"n_clusters": range(1, 11)},
        ),
        Scene(
            "No clusters at all",
            "k-means divides uniform noise as readily as real groups. The gap compares the cost with that of "
            "noise, stays near 0, and so reports no structure.",
            "Click several k. Does any division look more natural than the others?",
            datasets.uniform,
            {"n_clusters": 4},
            ["scatter", "sweep"],
            reach={"n_clusters": range(1, 11)},
        ),
    ],
)

SILHOUETTES = Lesson(
    "Silhouettes",
    [
        Scene(
            "One row's silhouette",
            "a is a row's mean distance to the rest of its cluster, and b its least mean distance to another "
            "cluster. The silhouette is near 1 when b is far larger, near 0 on a border, and negative "
            "beyond.",
            "Click a row on a border, then one on the far side of its cluster. Find the negative one.",
            clouds.close_groups,
            {"n_clusters": 3, "tool": "silhouette"},
            ["scatter", "silhouette"],
        ),
        Scene(
            "A good clustering",
            "One bar for each row, sorted within its cluster. With the right k every cluster is a broad "
            "block that reaches past the dashed mean.",
            "Drag over the shortest bars of a block, and see where those rows lie.",
            clouds.five_groups,
            {"n_clusters": 5},
            ["scatter", "silhouette"],
        ),
        Scene(
            "Too many clusters",
            "With k = 7, groups are cut in two. The halves become thin wedges that fall short of the mean, "
            "because their rows have another cluster close by.",
            "Change the number of clusters until no wedge is left.",
            clouds.five_groups,
            {"n_clusters": 7},
            ["toolbar", "scatter", "silhouette"],
            reach={"n_clusters": range(1, 11)},
        ),
    ],
)
