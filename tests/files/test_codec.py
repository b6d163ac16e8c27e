"""Typed JSON: what comes back, and how damage is named."""

import json
import math
import re
import tracemalloc
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from clusterlab._files.codec import Listed, Packed, Via, read, write
from clusterlab._files.errors import require


@dataclass(frozen=True)
class Circle:
    radius: float
    kind: ClassVar[str] = "circle"

    def __post_init__(self):
        require(self.radius > 0, "be positive", "radius")


@dataclass(frozen=True)
class Square:
    side: float
    kind: Literal["square"] = "square"


class Pin(NamedTuple):
    at: tuple[int, int]
    text: str = ""


@dataclass(frozen=True)
class Drawing:
    shapes: tuple[Circle | Square | None, ...] = ()
    pins: Mapping[int, Pin] = field(default_factory=dict)
    ratio: Annotated[Fraction, Via(str, str, Fraction)] | None = None
    plain: Any = None
    raw: object = None


def through_json(value, hint, **options):
    return read(json.loads(json.dumps(write(value, hint), allow_nan=False)), hint, **options)


def test_a_value_comes_back_equal():
    shapes = Circle(math.inf), Square(2.5), None
    drawing = Drawing(shapes, {3: Pin((1, 2), "é")}, Fraction(1, 3), (1, ("a", -math.inf), True), {"a": [1]})
    assert through_json(drawing, Drawing) == drawing
    assert read({"pins": {"1": {"at": [0, 0]}}}, Drawing) == Drawing(pins={1: Pin((0, 0))})
    assert [type(read(3, hint)) for hint in (float, float | int)] == [float, int]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "the content must be an object"),
        ({"other": 1}, "other must not be present"),
        ({"shapes": [None, {"kind": "circle"}]}, "shapes[1].radius must be present"),
        ({"shapes": [{"kind": "circle", "radius": -1}]}, "shapes[0].radius must be positive"),
        ({"shapes": [{"kind": "circle", "radius": True}]}, "shapes[0].radius must be a number"),
        ({"shapes": [{"kind": "circle", "radius": 10**400}]}, "shapes[0].radius is not valid"),
        ({"shapes": [{"kind": "os.system"}]}, "shapes[0].kind must be one of 'circle', 'square'"),
        ({"shapes": [{"kind": []}]}, "shapes[0].kind must be one of"),
        ({"pins": {"1": {"at": [1]}}}, "pins[1].at must have a length of 2"),
        ({"pins": {"one": {}}}, "pins is not valid"),
        ({"ratio": "a third"}, "ratio is not valid"),
        ({"plain": [{"a": 1}]}, "plain[0] must be"),
    ],
)
def test_an_error_names_the_field(data, message):
    with pytest.raises(ValueError, match=f"^{re.escape(message)}"):
        read(data, Drawing)


def test_endless_nesting_is_refused():
    data = []
    for _ in range(5000):
        data = [data]
    with pytest.raises(ValueError, match="nested too deeply"):
        read(data, Any)


@pytest.mark.parametrize("kind", [bool, np.int16, np.uint32, np.float32, float])
@pytest.mark.parametrize("shape", [(0,), (13,), (3, 5)])
def test_a_packed_array_keeps_its_type_and_shape(kind, shape):
    array = np.random.default_rng(0).integers(2, size=shape).astype(kind).T
    assert_array_equal(through_json(array, Packed, limit=15), array, strict=True)


def test_packed_arrays_share_one_limit_and_nothing_past_it_is_inflated():
    assert len(through_json([np.zeros(5)] * 2, list[Packed], limit=10)) == 2
    with pytest.raises(ValueError, match=r"\[2\] must have at most 0 values"):
        through_json([np.zeros(5)] * 3, list[Packed], limit=10)
    large = write(np.zeros(5_000_000))
    tracemalloc.start()
    for data, message in (large, "at most 1,000"), (large | {"shape": [10]}, "damaged"):
        with pytest.raises(ValueError, match=message):
            read(data, Packed, limit=1000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000


def test_a_listed_array_is_a_rectangle_of_finite_numbers_or_nulls():
    hint = Annotated[np.ndarray, Listed(float, 2, null=np.inf)]
    array = np.array([[0.1, np.inf]])
    assert write(array, hint) == [[0.1, None]]
    assert_array_equal(through_json(array, hint), array)
    for data in [1], [[1], [1, 2]], [["1"]], [[True]], [[math.nan]], [[10**400]], [[[1]]], {}:
        with pytest.raises(ValueError, match="must"):
            read(data, hint)


@pytest.mark.parametrize("value", [Fraction(1, 3), np.array([1j])])
def test_what_has_no_saved_form_is_refused(value):
    with pytest.raises(TypeError, match="cannot be saved"):
        write(value, Packed if isinstance(value, np.ndarray) else Any)
