"""``Model``: the fitted preparation, a predictor and the clusters' names."""

from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np

from clusterlab._files.disk import Refused, locate
from clusterlab._model.file import FORMAT, Content, read_content, write_content
from clusterlab._tables.read.dask_input import is_dask
from clusterlab._tables.wording import count, quoted_listing


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A clustering that labels new rows without the widget or the table.

    Get one from ``ClusterExplorer.to_model`` or ``Model.load``. It never changes, and it can be pickled.
    Print it to see which columns it needs, how many labels it reproduces, and whether it gives any row away.
    """

    _content: Content

    def predict(self, new: Any) -> Any:
        """The cluster of each row, with -1 for noise and for rows that have gaps which are not filled.

        ``new`` is a table, an array, a sparse matrix, or one row as a dict or a pandas Series. Columns are
        matched by name if both sides have names, and otherwise by position. A Dask collection gives a lazy
        Dask array.
        """
        return self._content.preparation.map_rows(new, self._content.predictor)

    def predict_names(self, new: Any) -> Any:
        """The name of each row's cluster, or its number as text if it has none. Label -1 gives None."""
        labels, name = self.predict(new), np.array([*self._content.names, None], object).take
        return labels.map_blocks(name, meta=np.empty(0, object)) if is_dask(labels) else name(labels)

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
        return f"{heading}\nIt reads {self._content.preparation.columns_phrase}.\n{self._content.about}"

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickle holds the file's content, and so outlives changes to the classes behind it.
        return _unpickle, (write_content(self._content),)


def _unpickle(document: Any) -> Model:
    return _read(document, "The pickle")


def _read(document: Any, origin: str) -> Model:
    try:
        return Model(read_content(document))
    except Refused as refusal:
        raise Refused(refusal.why, f"{origin} cannot be read as a model.") from None
