"""The points. Arrays cover the drawn rows, and ``space`` ties together the snapshots that share those."""

from typing import Any, TypedDict

import numpy as np

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.describe.color_by import color_by_column
from clusterlab._analysis.describe.portraits import Portrait, find_portrayer, is_portrayed
from clusterlab._analysis.describe.rows import read_columns
from clusterlab._analysis.maps.base import Axis, Layout, LayoutKind
from clusterlab._analysis.run import Run
from clusterlab._widgets.explorer.disclosure import Disclosure
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.requests import refusing
from clusterlab._widgets.runtime.wire import Float32, Uint8, encode

HOVER_ROWS, HOVER_COLUMNS = 5_000, 8
"""Up to this many rows, hovering needs no kernel."""


class Projection(TypedDict):
    """``nRows`` are clustered, which is more than are drawn when the data is sampled.

    A row with no place has NaN. Unless it ``isLinear``, centres are drawn on their anchors.
    """

    space: str
    plane: str
    map: str
    kind: LayoutKind
    isLinear: bool
    title: str
    x: Float32
    y: Float32
    axes: tuple[Axis, Axis]
    nRows: int


class RowValues(TypedDict):
    """The names and first values of the drawn rows from ``first`` on: all of few rows, or the hovered one."""

    space: str
    first: int
    names: list[str]
    columns: list[tuple[str, list[str]]]


class RowPortrait(TypedDict):
    """The hovered row as a picture or a curve. There is no snapshot if the rows have none."""

    space: str
    row: int | None
    portrait: Portrait | None


class Coloring(TypedDict):
    space: str
    label: str
    codes: Uint8
    levels: list[str]
    sizes: list[int]
    rest: str
    nRest: int
    isContinuous: bool


def projection(space: FittedSpace, layout: Layout, plane: str, name: str) -> Projection:
    x, y = (encode(axis[space.drawn], "float32") for axis in layout.points)
    return Projection(
        space=space.id,
        plane=plane,
        map=name,
        kind=layout.kind,
        isLinear=layout.is_linear,
        title=layout.title,
        x=x,
        y=y,
        axes=layout.axes,
        nRows=space.n_rows,
    )


def row_values(space: FittedSpace, hovered: tuple[str, int] | None) -> RowValues | None:
    source, first, positions = space.source, 0, space.prepared.rows
    if space.n_rows > HOVER_ROWS:
        if not hovered or hovered[0] != space.id:
            return None
        first, positions = hovered[1], positions[[space.drawn_row(hovered[1])]]
    has_columns = not (source.is_sparse or is_portrayed(space)) and space.measured.given is None
    columns = space.prepared.columns[:HOVER_COLUMNS] if has_columns else []
    places = np.array([column.position for column in columns], np.intp)
    cells = (
        [(each.label, list(each.cells)) for each in read_columns(source, places, positions)]
        if columns
        else []
    )
    return RowValues(space=space.id, first=first, names=source.row_names(positions), columns=cells)


def row_portrait(space: FittedSpace, hovered: tuple[str, int] | None) -> RowPortrait | None:
    if (portrayer := find_portrayer(space)) is None:
        return None
    if not hovered or hovered[0] != space.id:
        return RowPortrait(space=space.id, row=None, portrait=None)
    position = int(space.prepared.rows[space.drawn_row(hovered[1])])
    return RowPortrait(space=space.id, row=hovered[1], portrait=portrayer.of_row(position))


def hover(session: Session, *, space: str, row: int) -> None:
    if (fitted := session.run.space).id == space:
        with refusing():
            fitted.drawn_row(row)
        session.change(lambda run: run.querying("_row_values", (space, row)))


def coloring(space: FittedSpace, color_by: Any) -> Coloring | None:
    if color_by is None:
        return None
    colors = color_by_column(space, color_by)
    n_rest, *sizes = np.bincount(colors.codes + 1, minlength=len(colors.levels) + 1).tolist()
    return Coloring(
        space=space.id,
        label=colors.label,
        codes=encode(colors.codes[space.drawn], "uint8"),
        levels=colors.levels,
        sizes=sizes,
        rest=colors.rest,
        nRest=n_rest,
        isContinuous=colors.is_continuous,
    )


def held_by_map(run: Run, drawn: Projection) -> Disclosure:
    header, chosen = run.space.source.header, run.state.offered_maps[drawn["map"]]
    found = map(header.find, getattr(chosen, "axes", None) or ())
    return Disclosure(values=[header.label(at) for at in found if at is not None], besides=chosen.discloses)


def _held_by_values(run: Run, values: RowValues) -> Disclosure:
    return Disclosure(values=[label for label, _ in values["columns"]], row_names=True)


VIEWS = [
    View(
        "_projection",
        lambda run: (run.space, run.plan.quick_map.layout, run.plan.quick_map.id, run.plan.quick_map.name),
        projection,
        holds=held_by_map,
    ),
    View(
        "_row_values",
        lambda run: (run.space, run.queries.get("_row_values") if run.space.n_rows > HOVER_ROWS else None),
        row_values,
        requests=[hover],
        holds=_held_by_values,
    ),
    View(
        "_row_portrait",
        lambda run: (run.space, run.queries.get("_row_values")),
        row_portrait,
        is_saved="never",
    ),
    View(
        "_coloring",
        lambda run: (run.space, run.state.color_by),
        coloring,
        holds=lambda _, colors: Disclosure(values=[colors["label"]]),
    ),
]
