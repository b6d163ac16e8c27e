"""Rows shown as what they are, such as pictures or curves. The browser has a renderer for each ``kind``."""

from collections.abc import Sequence
from typing import Protocol, TypeAlias

import numpy as np
from scipy import sparse

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import stage
from clusterlab._tables.cells.column import LazyList
from clusterlab._tables.kinds.curve import CurvePortrait, Curves
from clusterlab._tables.kinds.image import ImagePortrait

Portrait: TypeAlias = ImagePortrait | CurvePortrait


class Portrayer(Protocol):
    """Rows are given by their positions in the input."""

    n_typical: int
    """How many of a group's most central rows it shows."""
    disclosure: str
    """What a saved page says that the cards hold."""

    def of_row(self, position: int) -> Portrait | None: ...

    def of_group(self, typical: Sequence[int], members: np.ndarray) -> Portrait | None: ...


@stage(None)
def find_portrayer(space: FittedSpace) -> Portrayer | None:
    if not space.chosen.curves:
        return space.data.pictures
    prepared = space.prepared

    def read(places: np.ndarray) -> np.ndarray:
        """Where only a row's shape counts, its shape is what is shown."""
        rows = prepared.original_rows(places) if prepared.is_reversible else prepared.matrix[places]
        return rows.toarray() if sparse.issparse(rows) else rows

    features = prepared.features
    return Curves(read, prepared.rows, LazyList(len(features), lambda at: features[at].label))


def is_portrayed(space: FittedSpace) -> bool:
    """Whether the clustered columns are pixels or moments, which mean little one at a time."""
    return space.chosen.curves or space.source.pictures is not None
