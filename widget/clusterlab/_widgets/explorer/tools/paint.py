"""Paint, move and erase points. Each stroke makes new data."""

from typing import Any, Literal

from clusterlab._analysis.core import painting
from clusterlab._analysis.core.data import Stroke
from clusterlab._analysis.core.stages import expect
from clusterlab._analysis.maps.linear import AxisChoice, LinearMap
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.assign import on_other_rows
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.tools.base import Tool
from clusterlab._widgets.runtime.requests import Refusal, refusing

_OWN_AXES = AxisChoice("column", 0), AxisChoice("column", 1)


def paint(
    session: Session,
    *,
    mode: Literal["add", "move", "erase"],
    path: list[tuple[float, float]],
    radii: tuple[float, float],
) -> None:
    def edit(run: Run) -> Run:
        expect(run.state.tool == "paint")
        if problem := TOOL.find_obstacle(run):
            raise Refusal(problem)
        data, prepared = run.space.data, run.space.prepared
        order = [column.position for column in prepared.columns]  # The axes may be the other way round.
        with refusing():
            sizes, *stops = ((pair[order[0]], pair[order[1]]) for pair in (radii, *path))
            data = painting.paint(data, [Stroke(mode, tuple(stops), sizes)])
            if data.source.n_rows > TOOL.most_rows:
                raise ValueError(f"That would make more than {TOOL.most_rows:,} points. Erase some first.")
            state = on_other_rows(run.state, data)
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


TOOL = Tool("Paint points", obstacle, needs, requests=[paint], needs_linear_map=True, needs_python=True)
