"""Where k-means fails, how its start matters, and what other methods do."""

from typing import Any

from clusterlab import datasets
from clusterlab._lessons import clouds
from clusterlab._lessons.scene import TO_A_TREE, Lesson, Scene

_STEERED = ["toolbar", "scatter"]
_POWERS = {"init_power": [0, 0.5, 1, 1.5, 2, 3, 4, 6, 10, 20, float("inf")]}

FAILURES = Lesson(
    "Where k-means fails",
    [
        Scene(
            "Unequal sizes",
            "One large group and two small ones. Borders lie midway between centres, so k-means cuts up the "
            "large group. That really does cost less than the true groups: no better search would help.",
            "Choose Tree, with single linkage.",
            datasets.unequal_sizes,
            {"n_clusters": 3},
            _STEERED,
            reach=TO_A_TREE,
        ),
        Scene(
            "Unequal densities",
            "The diffuse group holds most of the cost, so it gets two centres. The two tight groups are "
            "cheap to join, so they share one.",
            "Raise the number of clusters. How many does it take to part the tight groups?",
            datasets.unequal_densities,
            {"n_clusters": 3},
            _STEERED,
            reach={"n_clusters": range(1, 11)},
        ),
        Scene(
            "Shapes that are not round",
            "The border between two centres is always straight, and no straight line parts these two arcs.",
            "Choose Tree, with single linkage.",
            datasets.moons,
            {"n_clusters": 2},
            _STEERED,
            reach=TO_A_TREE,
        ),
        Scene(
            "Outliers",
            "Squaring makes six far rows cost more than a whole group does. They take a centre, and two real "
            "groups must share one.",
            "Under More, choose the truncated loss and set its cap to 3.",
            datasets.outliers,
            {"n_clusters": 3},
            _STEERED,
            reach={"loss": ["absolute", "truncated"], "cap": [0.5, 1, 2, 3, 4, 5, 10, 20]},
        ),
    ],
)


def _seeding(power: float, n_clusters: int, seed: int = 0) -> dict[str, Any]:
    textbook = {"init_power": power, "init_trials": 1, "refine": False, "tool": "seeding"}
    return textbook | {"n_clusters": n_clusters, "random_state": seed}


SEEDING = Lesson(
    "Seeding",
    [
        Scene(
            "Random starts",
            "With a = 0 every row is equally likely to be next, even one beside a centre. Two picks often "
            "land in one group, and many runs end in a poor optimum.",
            "Step through the picks. Does every group get one?",
            clouds.five_groups,
            _seeding(0, 5),
            reach=_POWERS,
        ),
        Scene(
            "Farthest first",
            "With a = ∞ the next centre is always the row farthest from those so far. On clean, separate "
            "groups that gives each one a centre, every time.",
            "Step through the picks. The disc marks the next: why is it never in a group that has a centre?",
            clouds.five_groups,
            _seeding(float("inf"), 5),
            reach=_POWERS,
        ),
        Scene(
            "k-means++",
            "With a = 2 a row's chance grows with its squared distance D(x)² to the nearest centre. Far "
            "groups are favoured, and the best optimum is reached much more often than from random starts.",
            "Slide a from 0 to ∞, and watch the chances gather on the far side.",
            clouds.five_groups,
            _seeding(2, 5),
            reach=_POWERS,
        ),
        Scene(
            "Farthest first meets outliers",
            "The farthest row is now a stray, so farthest-first wastes centres and never finds the best "
            "optimum. Under k-means++ a whole group outweighs one stray, and the mean cost is lowest.",
            "Slide a down to 2, and compare the strays' chances with the groups'.",
            clouds.with_strays,
            _seeding(float("inf"), 5),
            reach=_POWERS,
        ),
    ],
)

SURVEY = Lesson(
    "A survey of methods",
    [
        Scene(
            "No method wins everywhere",
            "The number is the adjusted Rand index: 1 for the true groups, 0 for chance. Methods with "
            "centres want round groups. Linking nearest rows follows any shape, but fails when groups touch. "
            "A method that is told k finds k groups, even where there are none.",
            "Click a cell to open that case. Then draw new samples: which results are luck?",
            kind="survey",
            reach={"seed": [1, 2]},
        )
    ],
)
