"""What a file in this package supplies. ``label`` is a control's text, and ``phrase`` the summary's."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from clusterlab._tables.scaling import ColumnScaling


class Curves(Protocol):
    """A fitted, increasing function for each of some columns.

    ``at`` picks the function: one column's place, a slice for the columns of a dense block, or a place for
    each stored value of a sparse one.
    """

    def level(self, block: Any) -> np.ndarray | None:
        """What each row of these columns is multiplied by first, if anything."""
        ...

    def forward(self, values: np.ndarray, at: Any) -> np.ndarray: ...

    def backward(self, values: np.ndarray, at: Any) -> np.ndarray: ...

    def compact(self, fewest_rows: int) -> tuple["Curves", Any]:
        """Nearly the same functions in a bounded size, with each figure a summary of this many rows.

        With them comes how much higher each one's values now are.
        """
        ...


class Transform(NamedTuple):
    """``sparse_fault`` says why sparse data is refused. Without one, 0 must stay 0."""

    label: str
    phrase: str
    fit: Callable[[Any], Curves]
    sparse_fault: str = ""
    is_by_row: bool = False
    """Whether it compares a row's columns, and so means nothing for one alone."""


class RowForm(NamedTuple):
    """``apply`` works in place, on rows that have a direction.

    ``lack_direction`` finds the others, given the size of the rounding error, and ``lack`` describes them.
    """

    apply: Callable[[Any], Any]
    lack_direction: Callable[[Any, float], np.ndarray]
    lack: str
    sparse_fault: str = ""


class Scaling(NamedTuple):
    label: str
    phrase: str
    fit_columns: Callable[[Any], ColumnScaling] | None = None
    row_form: RowForm | None = None
