"""Pollard's theorem, and what happens when an assumption fails."""

from functools import partial

from clusterlab._lessons.scene import Lesson, Scene

_FEWER_PATHS = {"n_paths": 12}
_ON_A_LINE = ("normal", "uniform", "exponential", "mixture", "mixture-of-3")
_lab_scene = partial(Scene, kind="lab", settings=_FEWER_PATHS)

CONSISTENCY = Lesson(
    "Consistency",
    [
        _lab_scene(
            "More data, the same centres",
            "Pollard's theorem: a growing sample's best centres almost surely approach the population's. It "
            "needs a finite mean loss, and one optimum for each number of centres up to k. The loss φ must "
            "rise from 0 with no jump or fall, and keep φ(2r) ≤ λφ(r) for some λ. The proof rests on the "
            "uniform law: within one fixed ball, the sample's cost nears the true cost for all centres at "
            "once.",
            "Try other distributions and k. How many rows buy one more digit?",
            "normal",
            reach={"distribution": _ON_A_LINE, "n_clusters": range(1, 5)},
        ),
        _lab_scene(
            "Without a finite cost",
            "Cauchy draws have no variance. The most extreme draw so far costs so much that it takes a "
            "centre for itself, and the next takes it farther.",
            "Reshuffle. Which side does the centre leave by?",
            "cauchy",
            reach={"random_state": range(1, 6)},
        ),
        _lab_scene(
            "A loss that forgives",
            "The same draws, but no row may cost more than 1. The mean loss is finite again, and the centres "
            "stay in the bulk and converge.",
            "Raise the cap. Do the centres still converge?",
            "cauchy",
            settings=_FEWER_PATHS | {"loss": "truncated"},
            reach={"cap": [2, 3, 5, 10]},
        ),
        _lab_scene(
            "Without a unique optimum",
            "A round cloud splits equally well in every direction. The cost settles at 2 - 2/π, but each "
            "sample picks its own direction, and more data never makes them agree.",
            "Play, and watch the border turn.",
            "normal-2d",
        ),
    ],
)
