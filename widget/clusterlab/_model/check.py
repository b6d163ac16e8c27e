"""What ``Model.check`` hands back."""

from collections.abc import Iterator
from functools import partial, reduce
from operator import add
from typing import Any

import numpy as np

from clusterlab._cached import cached
from clusterlab._model.checking.notices import FEWEST_VALUES, NO_BASELINE, compare, describe_units
from clusterlab._model.checking.tally import Tally, check_rows, tally_numbers
from clusterlab._model.file import Content
from clusterlab._tables import Source
from clusterlab._tables.read import dask_input
from clusterlab._tables.read.frames import new_table
from clusterlab._tables.wording import count, quote

_GLANCED_ROWS = 200
_NO_ROWS = {"cluster": np.empty(0, np.int64), "distance": np.empty(0), "unusual": np.empty(0, bool)}


class Check:
    """New rows, compared with those that a model was made from.

    For a Dask collection, ``rows`` is a lazy Dask table, and the first read of the others computes them.
    """

    def __init__(self, content: Content, new: Any) -> None:
        self._content, self._new, self._backend = content, new, None
        if dask_input.is_dask(new):
            content.preparation.read(dask_input.outline(new))
            return
        self._columns, self._tally, source = _check(content, new)
        self._new, self._index, self._backend = None, source.index, source.backend

    @cached
    def rows(self) -> Any:
        """Each row's ``cluster``, its ``distance`` from the clusters, and whether it is ``unusual``."""
        if self._new is None:
            return _table(self._columns, self._index, self._backend)
        import dask.dataframe

        parts = dask_input.map_lazily(self._new, partial(_rows_of_block, self._content))
        return dask.dataframe.from_delayed(parts, meta=new_table(_NO_ROWS, "pandas"), verify_meta=False)

    @cached
    def clusters(self) -> Any:
        """Each cluster's ``name``, its ``size`` among the new rows, ``share_then`` and ``share_now``."""
        names, baseline, sizes = self._content.names, self._content.baseline, self._tally.sizes
        then = np.array(baseline.sizes) / sum(baseline.sizes) if baseline else np.full(len(sizes), np.nan)
        columns = {"cluster": np.arange(len(names)), "name": np.array(names, object), "size": sizes[:-1]}
        shares = {"share_then": then[:-1], "share_now": sizes[:-1] / max(1, sizes.sum())}
        return new_table(columns | shares, self._backend)

    @cached
    def notices(self) -> list[str]:
        """What has changed, as sentences. Fresh rows from the same source give none."""
        content = self._content
        if not content.baseline:
            return [NO_BASELINE]
        return list(compare(content.baseline, self._tally, content.names, content.column_labels))

    def __repr__(self) -> str:
        if "_tally" not in vars(self):
            return "Check of a Dask collection, not yet computed"
        heading = f"Check of {count(self._tally.n_rows, 'row')}"
        return "\n".join([heading, *self.notices]) if self.notices else f"{heading}: nothing has changed"

    @cached
    def _tally(self) -> Tally:
        import dask

        tallies = dask.compute(*dask_input.map_lazily(self._new, partial(_tally_of_block, self._content)))
        return reduce(add, filter(None, tallies))


def find_other_units(content: Content, source: Source) -> Iterator[str]:
    """The one check that is cheap and grave enough for every prediction."""
    if content.baseline and source.n_rows >= FEWEST_VALUES:
        source, positions = content.preparation.read(source)
        for column in content.baseline.columns:
            if then := column.numbers:
                now = tally_numbers(source.values(positions[column.place]).numbers, then, _GLANCED_ROWS)
                yield from filter(
                    None, [describe_units(quote(content.column_labels[column.place]), then, now)]
                )


def _check(content: Content, new: Any) -> Any:
    return check_rows(content.preparation, content.predictor, content.baseline, len(content.names), new)


def _rows_of_block(content: Content, block: Any) -> Any:
    columns = _check(content, block)[0] if block.shape[0] else _NO_ROWS
    return _table(columns, getattr(block, "index", None), "pandas")


def _tally_of_block(content: Content, block: Any) -> Tally | None:
    return _check(content, block)[1] if block.shape[0] else None


def _table(columns: dict[str, np.ndarray], index: Any, backend: Any) -> Any:
    table = new_table(columns, backend)
    return table if index is None else table.set_axis(index)
