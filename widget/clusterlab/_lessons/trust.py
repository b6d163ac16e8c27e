"""Whether clusters are groups in the data: valleys, resampling, and what Pollard's theorem does not say."""

from functools import partial

from clusterlab import datasets
from clusterlab._lessons import clouds
from clusterlab._lessons.scene import Lesson, Scene

_judged_scene = partial(Scene, panels=["toolbar", "findings", "scatter"], reach={"n_clusters": range(1, 9)})

TRUST = Lesson(
    "Are the clusters real?",
    [
        _judged_scene(
            "Slices of noise",
            "These rows are spread evenly, and k-means still returns tidy clusters. They are slices: the "
            "rows are as dense on each border as anywhere else. The line under the toolbar says so.",
            "Change the number of clusters. Is any cluster ever distinct?",
            datasets.uniform,
            {"n_clusters": 3},
        ),
        _judged_scene(
            "A valley all around",
            "A cluster is distinct if the rows thin out all around it. Three of these are. The other four "
            "are halves of groups, with no valley between them. Such a cut is unstable if other rows would "
            "put it elsewhere.",
            "Lower the number of clusters until all are distinct.",
            clouds.five_groups,
            {"n_clusters": 7},
        ),
        _judged_scene(
            "Would other rows agree?",
            "For its verdict, the explorer clusters random halves of the rows out of sight. This long cloud "
            "is cut at the same place each time. So its two slices are stable, and are still no groups.",
            "Raise the number of clusters to 6. How many are now unstable?",
            clouds.one_long_cloud,
            {"n_clusters": 2},
        ),
        Scene(
            "How far do the centres move?",
            "Treat a table of three groups as the population, and draw from it again and again. With as "
            "many draws as it has rows, the three centres barely move.",
            "Choose 5 clusters. Do the centres still stay in place?",
            partial(datasets.blobs, 120),
            {"n_clusters": 3, "n_paths": 12, "scale": "none"},
            kind="lab",
            reach={"n_clusters": range(2, 6)},
        ),
        Scene(
            "Even slices settle",
            "Pollard's theorem says that with enough rows the centres settle on the population's best. Here "
            "they do, at 1/6, 1/2 and 5/6, though the population is flat. More data makes clusters "
            "repeatable. Only a valley makes them groups.",
            "Choose Mixture of 3. Does the convergence tell you which population has groups?",
            "uniform",
            {"n_clusters": 3, "n_paths": 12},
            kind="lab",
            reach={"distribution": ["mixture-of-3"]},
        ),
    ],
)
