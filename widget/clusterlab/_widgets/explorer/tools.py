"""The hands-on tools: the snapshot that each draws from, and the requests with which they edit."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from clusterlab._analysis import hands_on, painting
from clusterlab._analysis.run import Run
from clusterlab._methods.inputs import as_matrix, check_choice
from clusterlab._methods.kmeans import KMeansSettings
from clusterlab._tables import read_source
from clusterlab._widgets.controls import assign_controls
from clusterlab._widgets.explorer.material import EXAMPLES, Material, points_of, read_example
from clusterlab._widgets.explorer.publisher import Publisher
from clusterlab._widgets.explorer.values import read_step
from clusterlab._widgets.wire import STALE, Snapshot, encode, encode_labels, identify

if TYPE_CHECKING:
    from clusterlab._widgets.explorer.session import Session


def show_tool(publisher: Publisher, run: Run) -> None:
    publisher.show("_tool", run.settings.tool and run.serial, lambda: _workings(run))


def show_restarts(publisher: Publisher, run: Run) -> None:
    if run.settings.tool == "seeding" and not hands_on.obstacle(run):
        publisher.show("_restarts", run.clustering_key, lambda: _restarts(run))


def _workings(run: Run) -> Snapshot | None:
    tool = run.settings.tool
    if tool is None:
        return None
    snapshot: Snapshot = {
        "name": tool,
        "space": identify(run.space_key),
        "run": identify(run.clustering_key),
        "tree": identify(run.tree_key),
        "obstacle": hands_on.obstacle(run),
    }
    if snapshot["obstacle"]:
        return snapshot
    if tool == "seeding":
        snapshot["gaps"] = encode(hands_on.seeding_gaps(run), "float32")
    elif tool == "silhouette":
        snapshot["within"] = encode(run.silhouettes.within, "float64")
        snapshot["nearest"] = encode(run.silhouettes.nearest, "float64")
        snapshot["runnerUp"] = encode_labels(run.silhouettes.runner_up)
    elif tool == "merges" and (pairs := hands_on.defining_pairs(run)) is not None:
        snapshot["pairs"] = encode(pairs, "uint32")
    return snapshot


def _restarts(run: Run) -> Snapshot:
    chosen = KMeansSettings(**run.settings.for_kmeans()).power
    return {
        "space": identify(run.space_key),
        "rows": [
            {
                "power": "inf" if math.isinf(power) else power,
                "costs": encode(hands_on.restart_costs(run, power), "float64"),
            }
            for power in sorted({0.0, 2.0, math.inf, chosen})
        ],
    }


def place_centers(session: "Session", *, run: str, step: int, clusters: list[Any], places: Any) -> None:
    """Start k-means from these places on the scatter. Centres move only within its plane."""
    shown = session.shown_as(run)
    if shown is None:
        raise ValueError(STALE)
    plane, existing = shown.projection, hands_on.centers_at(shown, read_step(step, shown.n_steps))
    centers = np.array([plane.origin if cluster is None else existing[cluster] for cluster in clusters])
    moves = as_matrix(places, "places").reshape(len(centers), 2) - plane.project(centers)
    centers += plane.unit * moves @ np.linalg.pinv(plane.directions).T
    changes = {"init": shown.prepared.to_original(centers), "n_clusters": len(centers), "method": "kmeans"}
    # Refinement would leave the optimum that these centres lead to, and the exact solver ignores them.
    changes |= {"refine": False} | ({"algorithm": "lloyd"} if shown.settings.algorithm == "exact" else {})
    assign_controls(session.widget, changes, changes)


def paint(session: "Session", *, mode: str, path: Any, radii: Any) -> None:
    run, material = session.run, session.material
    if obstacle := hands_on.obstacle(run) if run.settings.tool == "paint" else STALE:
        raise ValueError(obstacle)
    painted = painting.apply_stroke(points_of(material.source), mode, path, radii)
    if not len(painted.points):
        raise ValueError("That would erase every point. Leave some to cluster.")
    source = read_source(painted.points, [column.label for column in material.source.columns])
    edited = Material(source, example=material.example, before_stroke=(material, painted.earlier_rows))
    session.replace_data(edited, painted.earlier_rows, scale=run.prepared.scale)


def undo(session: "Session") -> None:
    if session.material.before_stroke is None:
        raise ValueError("There is no stroke to undo.")
    earlier, rows = session.material.before_stroke
    session.replace_data(earlier, painting.reverse(rows, earlier.source.n_rows))


def load_example(session: "Session", *, name: str) -> None:
    if session.material.example is None:
        raise ValueError("This explorer is on your own data. Open one with no data for the examples.")
    material = read_example(check_choice(name, "name", EXAMPLES))
    assert material.truth is not None
    count, init = max(2, len(material.truth.levels)), session.widget.init
    fresh = {"n_clusters": count, "init": init if isinstance(init, str) else "k-means++", "labels": None}
    method = "tree" if session.widget.method == "tree" else "kmeans"
    session.replace_data(material, None, method=method, **fresh)
