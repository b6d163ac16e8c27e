"""``Model``: the fitted preparation, a predictor and the clusters' names."""

import warnings
from dataclasses import dataclass
from os import PathLike
from typing import Any, Literal, TypeAlias

import numpy as np
from scipy import sparse

from clusterlab._files.disk import Refused, locate
from clusterlab._methods.inputs import check_choice
from clusterlab._model.check import Check, find_other_units
from clusterlab._model.file import FORMAT, Content, read_content, write_content
from clusterlab._tables.read.dask_input import is_dask
from clusterlab._tables.wording import count, quoted_listing

Level: TypeAlias = Literal["cluster", "group"]


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A clustering that labels new rows without the widget or the table.

    Get one from ``ClusterExplorer.to_model`` or ``Model.load``. It never changes, and it can be pickled.
    Print it to see which columns it needs, how many labels it reproduces, and whether it gives any row away.
    """

    _content: Content

    def predict(self, new: Any, level: Level = "cluster") -> Any:
        """The cluster of each row, with -1 for noise and for rows that have gaps which are not filled.

        ``new`` is a table, an array, a sparse matrix, or one row as a dict or a pandas Series. Columns are
        matched by name if both sides have names, and otherwise by position. A Dask collection gives a lazy
        Dask array. With ``level="group"`` it gives each row's group. It warns if a column is plainly in other
        units than it was.
        """
        content, is_grouped = self._content, self._is_grouped(level)
        if not is_dask(new):
            new = content.preparation.snapshot(new)
            for sentence in find_other_units(content, new):
                warnings.warn(f"{sentence} See model.check(new).", stacklevel=2)
        labels = content.preparation.map_rows(new, content.predictor)
        return _looked_up(labels, np.array([*content.groups, -1])) if is_grouped else labels

    def predict_names(self, new: Any, level: Level = "cluster") -> Any:
        """The name of each row's cluster or group, or its number as text if it has none. -1 gives None."""
        names = self._content.group_names if self._is_grouped(level) else self._content.names
        return _looked_up(self.predict(new, level), np.array([*names, None], object))

    def transform(self, new: Any) -> Any:
        """The rows as they are prepared for clustering. One that gets -1 for a gap is NaN, or 0 if sparse."""
        if is_dask(new):
            raise TypeError(
                "transform takes rows in memory. Use new.map_partitions(model.transform) or the like."
            )
        matrix, kept, n_rows = self._content.preparation.transform(new)
        if sparse.issparse(matrix):
            return sparse.eye_array(n_rows, format="csc")[:, kept].tocsr() @ matrix
        rows = np.full((n_rows, matrix.shape[1]), np.nan)
        rows[kept] = matrix
        return rows

    def check(self, new: Any) -> Check:
        """Compare new rows with the clustered ones.

        The result has ``rows``, with each one's ``cluster``, ``distance`` and whether it is ``unusual``;
        ``clusters``, with their shares then and now; and ``notices``, on units, levels, gaps and shifts.
        """
        return Check(self._content, new)

    def _is_grouped(self, level: str) -> bool:
        if check_choice(level, "level", ("cluster", "group")) == "group" and not self._content.groups:
            raise ValueError("This model has no groups. Set the explorer's n_groups before to_model().")
        return level == "group"

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as JSON. Raises ValueError if the file exists and is not a model."""
        FORMAT.write(path, write_content(self._content))

    @staticmethod
    def load(path: str | PathLike[str]) -> "Model":
        """Read a file that ``save`` wrote. Nothing in it is ever imported or run.

        Raises ValueError if it is damaged, is no model, or has a newer format.
        """
        return _read(FORMAT.read(path), str(locate(path)))

    def __repr__(self) -> str:
        names = self._content.names
        heading = f"Model: {count(len(names), 'cluster')} by {self._content.method}"
        if any(name != str(cluster) for cluster, name in enumerate(names)):
            heading += f", named {quoted_listing(names)}"
        if groups := self._content.group_names:
            heading += f", in {count(len(groups), 'group')}"
        return f"{heading}\nIt reads {self._content.preparation.columns_phrase}.\n{self._content.about}"

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickle holds the file's content, and so outlives changes to the classes behind it.
        return _unpickle, (write_content(self._content),)


def _looked_up(labels: Any, table: np.ndarray) -> Any:
    return labels.map_blocks(table.take, meta=table[:0]) if is_dask(labels) else table.take(labels)


def _unpickle(document: Any) -> Model:
    return _read(document, "The pickle")


def _read(document: Any, origin: str) -> Model:
    try:
        return Model(read_content(document))
    except Refused as refusal:
        raise Refused(refusal.why, f"{origin} cannot be read as a model.") from None
