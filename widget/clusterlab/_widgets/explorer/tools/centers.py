"""Start k-means from centres that were placed on the scatter."""

import math

import numpy as np

from clusterlab._analysis.clusterers.base import PLAIN_METHOD
from clusterlab._analysis.core.stages import not_ready
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.assign import read_setting, read_step
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.tools.base import Tool
from clusterlab._widgets.runtime.requests import refusing


def place_centers(session: Session, *, run: str, step: int, centers: list[tuple[int, float, float]]) -> None:
    """A centre is the cluster that it was, or -1 if it is new, and its place. It moves within the map."""

    def edit(now: Run) -> Run:
        shown, layout = now.showing(run).outcome, now.plan.map.layout
        lift = layout.lift or not_ready()
        with refusing():
            clustering, existing = shown.clustering, dict(enumerate(shown.clustering.centers))
            if clustering.trace:
                at_step = clustering.trace[read_step(step, shown.n_steps)].centers
                existing = dict(zip(clustering.numbers_in(clustering.trace).tolist(), at_step, strict=False))
            placed = np.array([existing.get(cluster, now.space.pca.mean) for cluster, _, _ in centers])
            moves = np.array([place for _, *place in centers]) - layout.project(placed)
            init = read_setting(
                "init", now.space.coordinates.to_original(placed + lift(moves.T).T), now.space.source
            )
            state = now.state.changed({"init": init, "n_clusters": len(centers), "method": PLAIN_METHOD})
            # Refinement would leave the optimum that these centres lead to, and the solver ignores them.
            solver = {"algorithm": "lloyd"} if state.options["algorithm"] == "exact" else {}
            return now.at(state.overriding({"refine": False} | solver))

    session.change(edit)


TOOL = Tool(
    "Place centres", requests=[place_centers], most_rows=math.inf, needs_linear_map=True, needs_python=True
)
