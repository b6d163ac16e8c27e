"""What the user chose to see in the heatmap."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from clusterlab._methods.inputs import check_choice

By: TypeAlias = Literal["cluster", "row"]

COLUMN_LIMITS = (10, 20, 40, 80, 160)


@dataclass(frozen=True)
class HeatmapChoices:
    """``strip`` and ``names`` are columns' labels. One that the table does not have is ignored."""

    by: By = "cluster"
    strip: str | None = None
    names: str | None = None
    n_columns: int | None = None
    """With None, a few for each cluster."""

    def __post_init__(self) -> None:
        check_choice(self.by, "The heatmap's lines", ("cluster", "row"))
        if not all(label is None or isinstance(label, str) for label in (self.strip, self.names)):
            raise TypeError("The heatmap's strip and names must each be a column's label, or None.")
        if self.n_columns not in (None, *COLUMN_LIMITS):
            raise ValueError(f"The heatmap's columns must be one of {COLUMN_LIMITS}, not {self.n_columns!r}.")
