"""Paint, move and erase points. Each stroke makes new data."""

from typing import Any

import numpy as np

from clusterlab._analysis.core.painting import StrokeMode, apply_stroke, repainted
from clusterlab._analysis.core.stages import expect
from clusterlab._analysis.maps.linear import AxisChoice, LinearMap
from clusterlab._analysis.run import Run
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.tools.base import Tool
from clusterlab._widgets.runtime.requests import Refusal, refusing

_OWN_AXES = AxisChoice("column", 0), AxisChoice("column", 1)


def paint(
    session: Session, *, mode: StrokeMode, path: list[tuple[float, float]], radii: tuple[float, float]
) -> None:
    def edit(run: Run) -> Run:
        expect(run.state.tool == "paint")
        if problem := TOOL.find_obstacle(run):
            raise Refusal(problem)
        data, prepared = run.space.data, run.space.prepared
        order = [column.position for column in prepared.columns]  # The axes may be the other way round.
        with refusing():
            stops = np.reshape(path, (-1, 2))[:, order]
            points, ids = apply_stroke(data.points, data.row_ids, mode, stops, np.array(radii)[order])
            if len(points) > TOOL.most_rows:
                raise ValueError(f"That would make more than {TOOL.most_rows:,} points. Erase some first.")
            state = run.state.on(repainted(data, points, ids))
            columns = tuple(state.space.data.source.columns[position].key for position in order)
            return run.at(state.changed({"scale": prepared.scale, "columns": columns}))

    session.change(edit)


def obstacle(run: Run) -> str | None:
    if len(run.space.source.columns) != 2 or run.state.build(LinearMap).choices(run.space) != _OWN_AXES:
        return "Painting needs data of just two columns, drawn on their own axes."
    space = run.space
    is_plain = all(each.kind == "measurement" and not each.transform for each in space.prepared.features)
    if not (is_plain and space.prepared.is_reversible and space.measured.given is None):
        return "Painting needs two measurements as they are: no transform, category or rows of unit length."
    if run.state.options["labels"] or space.chosen.set_aside:
        return "Painting cannot go with given labels, or with rows that were set aside."
    return None


def needs(run: Run) -> dict[str, Any]:
    """An automatic number of clusters would change under the brush."""
    shown = run.committed if run.plan.requested.count == "auto" else None
    return {"axes": None} | ({"n_clusters": max(1, shown.clustering.count)} if shown else {})


TOOL = Tool("Paint points", obstacle, needs, requests=[paint], needs_linear_map=True)
