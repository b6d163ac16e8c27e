"""The saved form of the fitted preparation. docs/models.md describes the fields."""

from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

import numpy as np

from clusterlab._files.codec import Listed, Via
from clusterlab._files.errors import require, within
from clusterlab._model.predictors.base import Integers, Numbers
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

_MOST_COLUMNS = 2**31 - 1


class _NumberText(NamedTuple):
    column: int
    decimal_mark: str
    unit: str
    cause: str
    remedy: str

    def load(self) -> NumberText:
        require(self.decimal_mark in STYLES, "be a decimal mark", "decimal_mark")
        return NumberText(*self[1:])


class _Category(NamedTuple):
    column: int
    levels: list[str]
    places: dict[str, int]
    n_rare: int

    def load(self) -> Levels:
        require(self.levels, "have a level", "levels")
        require({*self.places.values()} <= {*range(len(self.levels))}, "hold places of levels", "places")
        return Levels(*self[1:])


class _Vectors(NamedTuple):
    column: int
    width: int

    def load(self) -> Coordinates:
        require(0 < self.width <= _MOST_COLUMNS, f"be from 1 to {_MOST_COLUMNS:,}", "width")
        return Coordinates(self.width)


class _Logs(NamedTuple):
    kind: Literal["log"]
    features: Integers
    knees: Numbers

    def load(self) -> Curves:
        is_valid = len(self.knees) == len(self.features) and self.knees.min() > 0
        require(is_valid, "hold a positive number for each feature", "knees")
        return Logs(self.knees)


class _RankCurve(NamedTuple):
    values: Numbers
    ranks: Numbers


class _Ranks(NamedTuple):
    kind: Literal["rank"]
    features: Integers
    curves: list[_RankCurve]

    def load(self) -> Curves:
        require(len(self.curves) == len(self.features), "have one for each feature", "curves")
        for at, (values, ranks) in enumerate(self.curves):
            is_valid = 0 < len(values) == len(ranks) and (values[1:] > values[:-1]).all()
            require(is_valid, "have rising values, each with a rank", "curves", at)
        return Ranks([each.values for each in self.curves], [each.ranks for each in self.curves])


class _Scaling(NamedTuple):
    center: Numbers
    spread: Annotated[np.ndarray, Listed(float, null=np.inf)]


class _Preparation(NamedTuple):
    table_width: int
    positions: Integers
    columns: list[str] | None
    sparse: bool
    number_texts: list[_NumberText]
    categories: list[_Category]
    vectors: list[_Vectors]
    fills: Annotated[np.ndarray, Listed(float, null=np.nan)] | None
    transforms: list[_Logs | _Ranks]
    scaling: _Scaling | None
    row_form: str | None


def _save(recipe: Recipe) -> _Preparation:
    encoding, (curves, scaling, row_form) = recipe.encoding, recipe.steps
    return _Preparation(
        *(recipe.table_width, recipe.positions, recipe.labels, recipe.is_sparse),
        number_texts=[_NumberText(place, *each) for place, each in recipe.readings.items()],
        categories=[
            _Category(place, each.names, dict(each.places), each.n_rare)
            for place, each in encoding.categories.items()
        ],
        vectors=[_Vectors(place, encoding.wide[place].width) for place in encoding.vectors],
        fills=recipe.fills,
        transforms=[_save_curves(features, each) for features, each in curves],
        scaling=_Scaling(scaling.center, scaling.spread) if scaling else None,
        row_form=next((name for name, form in ROW_FORMS.items() if form == row_form), None),
    )


def _save_curves(features: np.ndarray, curves: Curves) -> _Logs | _Ranks:
    if isinstance(curves, Logs):
        return _Logs("log", features, curves.knees)
    assert isinstance(curves, Ranks)
    return _Ranks("rank", features, [*map(_RankCurve, curves.values, curves.ranks)])


def _load(saved: _Preparation) -> Recipe:
    positions, labels, n_columns = saved.positions, saved.columns, len(saved.positions)
    require(saved.table_width <= _MOST_COLUMNS, f"be at most {_MOST_COLUMNS:,}", "table_width")
    require(_are_places(np.sort(positions), saved.table_width), "be distinct places", "positions")
    require(labels is None or len({*labels}) == len(labels) == n_columns, "name each column once", "columns")
    special: dict[int, Any] = {}
    for name in ("number_texts", "categories", "vectors"):
        for at, part in enumerate(getattr(saved, name)):
            with within(name, at):
                require(0 <= part.column < n_columns and part.column not in special, "be another", "column")
                special[part.column] = part.load()
    readings = {place: each for place, each in special.items() if isinstance(each, NumberText)}
    encoding = Encoding(n_columns, {place: special[place] for place in sorted(special.keys() - readings)})
    require(saved.fills is None or len(saved.fills) == encoding.width, "have one for each feature", "fills")
    steps = _load_steps(saved, encoding.width)
    fills_zeros = any(isinstance(each, Ranks) for _, each in steps.curves) or (
        steps.row_form and steps.row_form.sparse_fault
    )
    require(not (saved.sparse and fills_zeros), "be false for steps that give zeros a value", "sparse")
    return Recipe(saved.table_width, labels, positions, saved.sparse, readings, encoding, saved.fills, steps)


def _load_steps(saved: _Preparation, width: int) -> Steps:
    curves, scaling = [], None
    for at, part in enumerate(saved.transforms):
        with within("transforms", at):
            require(_are_places(part.features, width), "be features, in rising order", "features")
            curves.append((part.features, part.load()))
    if saved.scaling:
        center, spread = saved.scaling
        is_valid = len(center) == len(spread) == width and spread.min() > 0
        require(is_valid, "have a center and a positive spread for each feature", "scaling")
        scaling = ColumnScaling(center, spread, spread)
    require(saved.row_form in (None, *ROW_FORMS), "be a known form", "row_form")
    return Steps(curves, scaling, ROW_FORMS.get(saved.row_form or ""))


def _are_places(rising: np.ndarray, length: int) -> bool:
    return bool(len(rising) and rising[0] >= 0 and rising[-1] < length and (np.diff(rising) > 0).all())


SavedRecipe: TypeAlias = Annotated[Recipe, Via(_Preparation, _save, _load)]
