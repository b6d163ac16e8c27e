"""The saved form of the fitted preparation. docs/models.md describes the fields."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

import numpy as np

from clusterlab._files import codec
from clusterlab._files.codec import Listed, Via
from clusterlab._files.errors import require, within
from clusterlab._model.predictors.base import Integers, Numbers
from clusterlab._tables.cells.number_text import STYLES, NumberText
from clusterlab._tables.kinds import KINDS
from clusterlab._tables.kinds.base import Kind
from clusterlab._tables.kinds.category import Levels
from clusterlab._tables.kinds.vectors import Coordinates
from clusterlab._tables.prepare.batches import BatchColumn
from clusterlab._tables.prepare.encoding import Encoding
from clusterlab._tables.prepare.recipe import Components, Recipe
from clusterlab._tables.prepare.steps import Steps
from clusterlab._tables.prepare.transforms import ROW_FORMS
from clusterlab._tables.prepare.transforms.log import Logs
from clusterlab._tables.prepare.transforms.protocols import Curves
from clusterlab._tables.prepare.transforms.rank import Ranks
from clusterlab._tables.prepare.transforms.shares import Shares
from clusterlab._tables.scaling import ColumnScaling

_MOST_COLUMNS = 2**31 - 1
_Table: TypeAlias = Annotated[np.ndarray, Listed(float, 2)]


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
        return Levels(self.levels, self.places, self.n_rare)


class _Vectors(NamedTuple):
    column: int
    width: int

    def load(self) -> Coordinates:
        require(0 < self.width <= _MOST_COLUMNS, f"be from 1 to {_MOST_COLUMNS:,}", "width")
        return Coordinates(self.width)


class _Kind(NamedTuple):
    column: int
    name: str
    fitted: object
    """The fields of its class."""
    partner: int | None = None

    def load(self) -> Kind:
        require(
            self.name in KINDS and self.name not in (Levels.name, Coordinates.name), "be a known kind", "name"
        )
        with within("fitted"):
            return codec.read(self.fitted, KINDS[self.name])


class _GapCodes(NamedTuple):
    column: int
    codes: tuple[float, ...]

    def load(self) -> tuple[float, ...]:
        return self.codes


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


class _Shares(NamedTuple):
    kind: Literal["shares"]
    features: Integers
    total: float

    def load(self) -> Curves:
        require(0 < self.total < np.inf, "be a positive number", "total")
        return Shares(self.total)


class _Components(NamedTuple):
    mean: Numbers
    axes: _Table
    offsets: _Table | None
    row_form: str | None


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
    transforms: list[_Logs | _Ranks | _Shares]
    scaling: _Scaling | None
    row_form: str | None
    kinds: Sequence[_Kind] = ()
    gap_codes: Sequence[_GapCodes] = ()
    batch: BatchColumn | None = None
    offsets: _Table | None = None
    components: _Components | None = None


def _save(recipe: Recipe) -> _Preparation:
    encoding, (curves, scaling, _, offsets), part = recipe.encoding, recipe.steps, recipe.components
    return _Preparation(
        *(recipe.table_width, recipe.positions, recipe.labels, recipe.is_sparse),
        number_texts=[_NumberText(place, *each) for place, each in recipe.readings.items()],
        categories=[
            _Category(place, each.names, dict(each.places), each.n_rare)
            for place, each in encoding.categories.items()
        ],
        vectors=[_Vectors(place, len(encoding.wide[place].parts)) for place in encoding.vectors],
        fills=recipe.fills,
        transforms=[_save_curves(features, each) for features, each in curves],
        scaling=_Scaling(scaling.center, scaling.spread) if scaling else None,
        row_form=_name_row_form(recipe.steps),
        kinds=[
            _Kind(place, kind.name, codec.write(kind), encoding.partners.get(place))
            for place, kind in encoding.kinds.items()
            if place not in encoding.categories and place not in encoding.vectors
        ],
        gap_codes=[*map(_GapCodes._make, recipe.gap_codes.items())],
        batch=recipe.batch,
        offsets=offsets,
        components=_Components(part.mean, part.axes, part.steps.offsets, _name_row_form(part.steps))
        if part
        else None,
    )


def _name_row_form(steps: Steps) -> str | None:
    return next((name for name, form in ROW_FORMS.items() if form == steps.row_form), None)


def _save_curves(features: np.ndarray, curves: Curves) -> _Logs | _Ranks | _Shares:
    if isinstance(curves, Shares):
        return _Shares("shares", features, curves.total)
    if isinstance(curves, Logs):
        return _Logs("log", features, curves.knees)
    assert isinstance(curves, Ranks)
    return _Ranks("rank", features, [*map(_RankCurve, curves.values, curves.ranks)])


def _load(saved: _Preparation) -> Recipe:
    positions, labels, n_columns = saved.positions, saved.columns, len(saved.positions)
    require(saved.table_width <= _MOST_COLUMNS, f"be at most {_MOST_COLUMNS:,}", "table_width")
    require(_are_places(np.sort(positions), saved.table_width), "be distinct places", "positions")
    require(labels is None or len({*labels}) == len(labels) == n_columns, "name each column once", "columns")
    readings, kinds = _by_column(saved, "number_texts"), _by_column(saved, "categories", "vectors", "kinds")
    codes = _by_column(saved, "gap_codes")
    partners = {each.column: each.partner for each in saved.kinds if each.partner is not None}
    are_paired = all(
        other in kinds and kinds[other].name == kinds[own].partner for own, other in partners.items()
    )
    require(
        are_paired and len({*partners.values()}) == len(partners), "pair columns of matching kinds", "kinds"
    )
    encoding = Encoding(n_columns, dict(sorted(kinds.items())), partners)
    require(saved.fills is None or len(saved.fills) == encoding.width, "have one for each feature", "fills")
    steps = _load_steps(saved, encoding.width)
    fills_zeros = any(isinstance(each, Ranks) for _, each in steps.curves) or (
        steps.row_form and steps.row_form.sparse_fault
    )
    with within("components"):
        components = _load_components(saved, encoding.width)
    is_filled = fills_zeros or steps.offsets is not None
    require(not (saved.sparse and is_filled), "be false for steps that give zeros a value", "sparse")
    return Recipe(
        saved.table_width,
        labels,
        positions,
        saved.sparse,
        readings,
        encoding,
        saved.fills,
        steps,
        codes,
        saved.batch,
        components,
    )


def _by_column(saved: _Preparation, *names: str) -> dict[int, Any]:
    loaded: dict[int, Any] = {}
    for name in names:
        for at, part in enumerate(getattr(saved, name)):
            with within(name, at):
                require(
                    0 <= part.column < len(saved.positions) and part.column not in loaded,
                    "be another",
                    "column",
                )
                loaded[part.column] = part.load()
    return loaded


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
    return Steps(curves, scaling, *_load_ending(saved, saved.batch, width))


def _load_components(saved: _Preparation, width: int) -> Components | None:
    if (part := saved.components) is None:
        return None
    require(len(part.mean) == part.axes.shape[1] == width and len(part.axes), "match the features", "axes")
    return Components(part.mean, part.axes, Steps([], None, *_load_ending(part, saved.batch, len(part.axes))))


def _load_ending(saved: _Preparation | _Components, batch: BatchColumn | None, width: int) -> tuple[Any, Any]:
    require(saved.row_form in (None, *ROW_FORMS), "be a known form", "row_form")
    fits = saved.offsets is None or (batch and saved.offsets.shape == (len(batch.levels), width))
    require(fits, "have a row for each batch and a column for each feature", "offsets")
    return ROW_FORMS.get(saved.row_form or ""), saved.offsets


def _are_places(rising: np.ndarray, length: int) -> bool:
    return bool(len(rising) and rising[0] >= 0 and rising[-1] < length and (np.diff(rising) > 0).all())


SavedRecipe: TypeAlias = Annotated[Recipe, Via(_Preparation, _save, _load)]
