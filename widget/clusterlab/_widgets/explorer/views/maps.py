"""What the scatter needs for a map that is slow or not linear, and how faithful each map is.

A slow map has a snapshot of its own, which comes last while the linear map stands in. Other work cancels
it, and it starts again through the same frames, which the browser skips.
"""

from typing import TypedDict

import numpy as np

from clusterlab._analysis.core import limits
from clusterlab._analysis.core.neighbors import Frame
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.identity.outcome import Outcome
from clusterlab._analysis.maps import auto
from clusterlab._analysis.maps.anchors import find_anchors
from clusterlab._analysis.maps.base import LINEAR_MAP, Layout
from clusterlab._analysis.maps.faithfulness import N_NEIGHBORS, neighbors_would_help, share_kept
from clusterlab._analysis.run import Run
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.explorer.views.scatter import Projection, held_by_map, projection
from clusterlab._widgets.explorer.views.steps import steps_of
from clusterlab._widgets.runtime.wire import Float32, encode

_ROWS_PER_SECOND = 500_000  # That is 4 MB.


class SlowMap(TypedDict):
    """While it settles it has a ``frame`` number, and a lasso names ``frameId`` in place of the plane."""

    space: str
    projection: Projection
    frame: int | None
    frameId: str
    kept: float | None


class Anchors(TypedDict):
    """``rows`` is steps x clusters: the drawn row on which each centre is shown, or NaN."""

    run: str
    rows: Float32


class Faithfulness(TypedDict):
    """The share of each row's ``nNeighbors`` that the quick map keeps, and a map that keeps many more."""

    plane: str
    kept: float | None
    nNeighbors: int
    better: str | None


def slow_map(space: FittedSpace, layout: Layout | None, plane: str, name: str) -> SlowMap | None:
    if layout is None:
        return None
    drawn = projection(space, layout, plane, name)
    return SlowMap(
        space=space.id, projection=drawn, frame=None, frameId=plane, kept=share_kept(space, layout)
    )


def settling_map(run: Run, frame: Frame) -> SlowMap:
    fitted = run.plan.map
    frame_id, layout = fitted.keep_frame(frame)
    drawn = projection(run.space, layout, fitted.id, fitted.name)
    return SlowMap(space=run.space.id, projection=drawn, frame=frame.number, frameId=frame_id, kept=None)


def _slow_map_inputs(run: Run) -> tuple[FittedSpace, Layout | None, str, str]:
    fitted = run.plan.quick_map if run.plan.chooses_map and run.outcome.error else run.plan.map
    return run.space, fitted.layout if fitted.chosen.is_slow else None, fitted.id, fitted.name


def _seconds_between_frames(run: Run) -> float:
    return 0.15 + min(run.space.n_rows, limits.DRAWN_ROWS) / _ROWS_PER_SECOND


def anchors(outcome: Outcome, layout: Layout | None) -> Anchors | None:
    if layout is None:
        return None
    steps, numbers = steps_of(outcome)
    found = find_anchors(outcome.space, layout, steps)[:, np.argsort(numbers)][:, : len(outcome.colors)]
    return Anchors(run=outcome.id, rows=encode(np.where(found < 0, np.nan, found), "float32"))


def _anchor_inputs(run: Run) -> tuple[Outcome, Layout | None]:
    return run.outcome, None if run.plan.map_so_far.is_linear else run.plan.quick_map.layout


def faithfulness(plane: str, kept: float | None, could_be_better: bool) -> Faithfulness:
    better = "neighbors" if could_be_better else None
    return Faithfulness(plane=plane, kept=kept, nNeighbors=N_NEIGHBORS, better=better)


def _faithfulness_inputs(run: Run) -> tuple[str, float | None, bool]:
    space, layout = run.space, run.plan.quick_map.layout
    # Who has chosen the axes or the map needs no offer of another.
    is_default = run.state.map in (LINEAR_MAP, auto.NAME) and run.state.options["axes"] is None
    return (
        run.plan.quick_map.id,
        share_kept(space, layout),
        is_default and neighbors_would_help(space, layout),
    )


ANCHORS = View("_anchors", _anchor_inputs, anchors, "scatter")
LAST = [
    View(
        "_slow_map",
        _slow_map_inputs,
        slow_map,
        "scatter",
        holds=lambda run, slow: held_by_map(run, slow["projection"]),
        growing=(Frame, settling_map),
        pause=_seconds_between_frames,
        gives_way=True,
    ),
    View("_faithfulness", _faithfulness_inputs, faithfulness, "scatter", gives_way=True),
]
