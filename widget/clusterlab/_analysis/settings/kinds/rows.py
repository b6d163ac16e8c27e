"""Sets of rows, as the user gives them."""

from typing import Any

import numpy as np

from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.run import Remark, Run
from clusterlab._analysis.settings.kinds.base import Kind, Reopening, content_of
from clusterlab._tables import Source
from clusterlab._tables.read.alignment import read_mask


class Rows(Kind):
    """The state holds sorted positions."""

    lapses = True

    def read(self, name: str, given: Any, source: Source) -> Any:
        return tuple(np.flatnonzero(read_mask(given, source, name)).tolist()) or None

    def show(self, value: Any, run: Run) -> Any:
        return value and list(value)

    def save(self, value: Any, source: Source) -> Any:
        return value and {"positions": RowSet(read_mask(value, source, "rows"))}

    def load(self, name: str, form: Any, into: Reopening) -> Any:
        if (content := content_of(form, "positions")) is None:
            return into.unpack(form, type(None))
        saved = into.unpack(content, RowSet).mask
        mask = into.follow(saved, False)
        if n_lost := saved.sum() - mask.sum():
            text = f"{n_lost:,} of the {saved.sum():,} rows of the session's {name} were not found."
            into.remark(Remark(text, name))
        return self.read(name, mask, into.run.space.source)

    def by_row(self, value: Any, source: Source) -> np.ndarray | None:
        return value and read_mask(value, source, "rows")
