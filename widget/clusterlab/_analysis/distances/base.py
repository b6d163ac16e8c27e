"""What a distance declares. The defaults suit one that is measured between the prepared rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab._methods.metrics import prepare_rows
from clusterlab._tables import Prepared, Source


@dataclass(frozen=True, eq=False)
class Measured:
    """The rows in the forms that methods need."""

    prepared: Prepared
    """The table's chosen rows and columns."""
    coordinates: Prepared
    """The same rows as points, for maps and for methods that take means. It is usually ``prepared``."""
    given: np.ndarray | None = None
    """The distances among those rows, if the user gave them."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Distance:
    label: str
    metric: str
    """Its name for trees and silhouettes, in ``_methods``."""
    row_form: str | None = None
    """What is done to each row so that straight lines between rows follow this distance."""
    fits_means: bool = True
    """Whether a method that takes means of the coordinates still follows this distance."""
    notes: tuple[str, ...] = ()

    def is_offered(self, source: Source) -> bool:
        return True

    def needs(self) -> dict[str, Any]:
        """The settings that give way when it is clicked."""
        return {}

    def measure(self, source: Source, **choices: Any) -> Measured:
        prepared = Prepared(source, **choices, row_form=self.row_form)
        return Measured(prepared, prepared, notes=self.notes)

    def shape_points(self, points: np.ndarray) -> np.ndarray:
        """Scaled points, such as starting centres, in the rows' own form."""
        return prepare_rows(points, self.metric) if self.row_form else points
