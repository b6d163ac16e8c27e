"""The fitted preparation as JSON values, and back. docs/models.md describes the fields."""

from typing import Any

import numpy as np

from clusterlab._model.fields import Fields, with_nulls
from clusterlab._tables.kinds.levels import Levels
from clusterlab._tables.kinds.number_text import STYLES, NumberText
from clusterlab._tables.prepare.encoding import Coordinates, Encoding
from clusterlab._tables.prepare.recipe import Recipe
from clusterlab._tables.prepare.steps import Steps
from clusterlab._tables.prepare.transforms import ROW_FORMS
from clusterlab._tables.prepare.transforms.log import Logs
from clusterlab._tables.prepare.transforms.protocols import Curves
from clusterlab._tables.prepare.transforms.rank import Ranks
from clusterlab._tables.scaling import ColumnScaling


def write_recipe(recipe: Recipe) -> dict[str, Any]:
    encoding, (curves, scaling, row_form) = recipe.encoding, recipe.steps
    return {
        "table_width": recipe.table_width,
        "positions": recipe.positions.tolist(),
        "columns": recipe.labels,
        "sparse": recipe.is_sparse,
        "number_texts": [{"column": place} | each._asdict() for place, each in recipe.readings.items()],
        "categories": [
            {"column": place, "levels": each.names, "places": dict(each.places), "n_rare": each.n_rare}
            for place, each in encoding.categories.items()
        ],
        "vectors": [{"column": place, "width": encoding.wide[place].width} for place in encoding.vectors],
        "fills": None if recipe.fills is None else with_nulls(recipe.fills),
        "transforms": [{"features": features.tolist()} | _write_curves(each) for features, each in curves],
        "scaling": scaling and {"center": scaling.center.tolist(), "spread": with_nulls(scaling.spread)},
        "row_form": next((name for name, form in ROW_FORMS.items() if form == row_form), None),
    }


def read_recipe(fields: Fields) -> Recipe:
    table_width = fields.integer("table_width", 1)
    positions = fields.integers("positions", None, 0, table_width - 1)
    labels = fields.list_of("columns", str, len(positions)) if fields.has("columns") else None
    fields.require(len(set(positions.tolist())) == len(positions), "positions", "differ")
    fields.require(labels is None or len(set(labels)) == len(labels), "columns", "differ")
    readers = {"number_texts": _read_number_text, "categories": _read_levels, "vectors": _read_coordinates}
    special: dict[int, Any] = {}
    for name, read in readers.items():
        for part in fields.parts(name):
            place = part.integer("column", 0, len(positions) - 1)
            part.require(place not in special, "column", "be listed only once")
            special[place] = read(part)
    readings = {place: each for place, each in special.items() if isinstance(each, NumberText)}
    encoding = Encoding(
        len(positions), {place: special[place] for place in sorted(special.keys() - readings)}
    )
    fills = fields.numbers("fills", encoding.width, null=np.nan) if fields.has("fills") else None
    is_sparse, steps = fields.get("sparse", bool), _read_steps(fields, encoding.width)
    fills_zeros = any(isinstance(each, Ranks) for _, each in steps.curves) or (
        steps.row_form and steps.row_form.sparse_fault
    )
    fields.require(not (is_sparse and fills_zeros), "sparse", "be false for steps that give zeros a value")
    return Recipe(table_width, labels, positions, is_sparse, readings, encoding, fills, steps)


def _read_number_text(fields: Fields) -> NumberText:
    texts = (fields.get(name, str) for name in ("unit", "cause", "remedy"))
    return NumberText(fields.choice("decimal_mark", STYLES), *texts)


def _read_levels(fields: Fields) -> Levels:
    names, places = fields.list_of("levels", str), fields.part("places")
    fields.require(names, "levels", "have a level")
    place_of = {text: places.integer(text, 0, len(names) - 1) for text in places.values}
    return Levels(names, place_of, fields.integer("n_rare"))


def _read_coordinates(fields: Fields) -> Coordinates:
    return Coordinates(fields.integer("width", 1))


def _read_steps(fields: Fields, width: int) -> Steps:
    curves, scaling = [], None
    for part in fields.parts("transforms"):
        features = part.integers("features", None, 0, width - 1)
        part.require((np.diff(features) > 0).all(), "features", "rise")
        curves.append((features, _read_curves(part, len(features))))
    if fields.has("scaling"):
        part = fields.part("scaling")
        spread = part.numbers("spread", width, null=np.inf)
        part.require(spread.min() > 0, "spread", "be positive")
        scaling = ColumnScaling(part.numbers("center", width), spread, spread)
    row_form = ROW_FORMS[fields.choice("row_form", ROW_FORMS)] if fields.has("row_form") else None
    return Steps(curves, scaling, row_form)


def _write_curves(curves: Curves) -> dict[str, Any]:
    if isinstance(curves, Logs):
        return {"kind": "log", "knees": curves.knees.tolist()}
    assert isinstance(curves, Ranks)
    pairs = zip(curves.values, curves.ranks, strict=True)
    return {"kind": "rank", "curves": [{"values": at.tolist(), "ranks": to.tolist()} for at, to in pairs]}


def _read_curves(fields: Fields, n_features: int) -> Curves:
    if fields.choice("kind", ("log", "rank")) == "log":
        knees = fields.numbers("knees", n_features)
        fields.require(knees.min() > 0, "knees", "be positive")
        return Logs(knees)
    ranks, parts = Ranks([], []), fields.parts("curves")
    fields.require(len(parts) == n_features, "curves", "have one for each feature")
    for part in parts:
        values = part.numbers("values", None)
        part.require((values[1:] > values[:-1]).all(), "values", "rise")
        ranks.values.append(values)
        ranks.ranks.append(part.numbers("ranks", len(values)))
    return ranks
