"""Gaussian mixtures: what they add to k-means, and what they still assume."""

from typing import Any

from clusterlab import datasets
from clusterlab._lessons import clouds
from clusterlab._lessons.scene import Lesson, Scene

_STEERED = ["toolbar", "scatter"]


def _mixture(n_clusters: int, **others: Any) -> dict[str, Any]:
    return {"method": "mixture", "n_clusters": n_clusters, **others}


MIXTURES = Lesson(
    "Mixtures",
    [
        Scene(
            "Membership by degrees",
            "A mixture describes each cluster as a Gaussian, and gives each row a probability of coming from "
            "each. Far from the border that is nearly 1. On it, it is a half, and the row is fainter.",
            "Point at a row on the border, and then at one on the far side.",
            clouds.overlapping,
            _mixture(2),
            ["scatter"],
        ),
        Scene(
            "EM, step by step",
            "EM starts from the clusters of k-means, and alternates as it does. E: weigh each row by how "
            "likely each Gaussian makes it. M: fit each Gaussian to its weighted rows. The likelihood never "
            "falls, and here the ellipses turn until they lie along the groups.",
            "Go to the first step and press Next step. Which rows change sides first?",
            clouds.slanted,
            _mixture(3),
        ),
        Scene(
            "Each cluster has its own size",
            "k-means gives the wide group's edges to the tight ones. These groups are Gaussian, and a "
            "mixture finds each one's spread. It can still cut up a flat disc, like Sizes in the survey.",
            "Choose k-means. Which rows change colour?",
            clouds.wide_and_tight,
            _mixture(3),
            _STEERED,
            reach={"method": ["kmeans"]},
        ),
        Scene(
            "Unequal densities, again",
            "These are the rows on which k-means split the diffuse group and joined the tight ones. EM only "
            "climbs, so one start inherits that mistake. The likeliest of ten starts finds all three groups.",
            "Under More, set Restarts to 1.",
            datasets.unequal_densities,
            _mixture(3, n_init=10),
            _STEERED,
            reach={"n_init": range(1, 11)},
        ),
        Scene(
            "Still only ellipses",
            "No ellipse fits an arc, so two Gaussians cannot part the moons. More of them cover the arcs "
            "well, but then a Gaussian is a piece of a group, and not a group.",
            "Raise the number of clusters to 8.",
            datasets.moons,
            _mixture(2),
            _STEERED,
            reach={"n_clusters": range(1, 11)},
        ),
    ],
)
