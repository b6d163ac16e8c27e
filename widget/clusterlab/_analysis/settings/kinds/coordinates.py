"""The user's own map. It may be two of their columns, so neither a file nor code ever holds it."""

from typing import Any

import numpy as np

from clusterlab._analysis.identity.marks import digest
from clusterlab._analysis.maps.given import Coordinates
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.kinds.base import Inapplicable, Kind, Reopening
from clusterlab._analysis.settings.linkable import frozen
from clusterlab._analysis.settings.script import Script
from clusterlab._tables import Source
from clusterlab._tables.read.alignment import in_table_order


class GivenCoordinates(Kind):
    chosen_by, lapses = ("map", "given"), True

    def read(self, name: str, given: Any, source: Source) -> Any:
        labels = list(getattr(given, "columns", ()))
        return Coordinates(in_table_order(given, source, "map", np.nan), source.n_rows, labels)

    def show(self, value: Any, run: Run) -> Any:
        return value and frozen(value.values)

    def save(self, value: Any, source: Source) -> Any:
        return value and {"object": f"coordinates, with the digest {digest(value.values)}"}

    def load(self, name: str, form: Any, into: Reopening) -> Any:
        given = into.given[name]
        if form is not None and (given is None or len(given.values) != into.run.space.source.n_rows):
            raise Inapplicable("A file does not hold your own map. Pass it as map.")
        return form and given

    def code(self, value: Any, run: Run, script: Script) -> str | None:
        if (own := run.space.source.own_map) is not None and np.array_equal(
            value.values, own, equal_nan=True
        ):
            return repr("given")
        script.before.append("# Your own map is not written here. To draw it, pass it as map.")
        return None
