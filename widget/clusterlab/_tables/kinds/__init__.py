"""The kinds of column. Each is a file and a line here."""

from clusterlab._tables.kinds import (
    angle,
    category,
    code,
    constant,
    date,
    duration,
    empty,
    flag,
    identifier,
    image,
    measurement,
    number_text,
    ordered,
    place,
    result,
    text,
    vectors,
    weight,
)
from clusterlab._tables.kinds.base import Kind

# A column goes to the first kind that recognises it, or that proposes something for it.
_IN_ORDER: list[type[Kind]] = [
    image.Image,
    vectors.Coordinates,
    empty.Empty,
    constant.Constant,
    duration.Duration,
    ordered.Ordered,
    place.Latitude,
    place.Longitude,
    angle.Angle,
    date.Date,
    weight.Weight,
    category.Category,
    identifier.Identifier,
    code.Code,
    flag.Flag,
    result.Result,
    number_text.NumbersAsText,
    text.Text,
    measurement.Measurement,
]
KINDS = {kind.name: kind for kind in _IN_ORDER}
