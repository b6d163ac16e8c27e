"""``Model``: the fitted preparation, a predictor and the clusters' names."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from clusterlab._model.envelope import read_json, seal, unseal, write_json
from clusterlab._model.predictors import PREDICTORS, Predictor
from clusterlab._model.predictors.base import read_predictor, write_predictor
from clusterlab._model.recipe_file import read_recipe, write_recipe
from clusterlab._tables.prepare.recipe import Recipe
from clusterlab._tables.read.dask_input import is_dask
from clusterlab._tables.wording import count, quoted_listing


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A clustering that labels new rows without the widget or the table.

    Get one from ``ClusterExplorer.to_model`` or ``Model.load``. It never changes, and it can be pickled.
    Print it to see which columns it needs, and whether it holds rows of the data.
    """

    _method: str
    _recipe: Recipe
    _predictor: Predictor
    _names: tuple[str, ...]

    def predict(self, new: Any) -> Any:
        """The cluster of each row, with -1 for noise and for rows that have gaps which are not filled.

        ``new`` is a table, an array, a sparse matrix, or one row as a dict or a pandas Series. Columns are
        matched by name if both sides have names, and otherwise by position. A Dask collection gives a lazy
        Dask array.
        """
        return self._recipe.map_rows(new, self._predictor)

    def predict_names(self, new: Any) -> Any:
        """The name of each row's cluster, or its number as text if it has none. Label -1 gives None."""
        labels, name = self.predict(new), np.array([*self._names, None], object).take
        return labels.map_blocks(name, meta=np.empty(0, object)) if is_dask(labels) else name(labels)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as JSON."""
        write_json(Path(path), self._write())

    @staticmethod
    def load(path: str | PathLike[str]) -> "Model":
        """Read a file that ``save`` wrote. Nothing in it is ever imported or run.

        Raises ValueError if it is damaged, is no model, or has a newer format.
        """
        try:
            return _read(read_json(Path(path)))
        except ValueError as error:
            raise ValueError(f"{str(path)!r} {error}.") from None

    def __repr__(self) -> str:
        recipe = self._recipe
        columns = quoted_listing(recipe.labels) if recipe.labels else count(len(recipe.positions), "column")
        lines = [f"Model: {count(len(self._names), 'cluster')} by {self._method}", f"It reads {columns}."]
        if any(name != str(cluster) for cluster, name in enumerate(self._names)):
            lines[0] += f", named {quoted_listing(self._names)}"
        return "\n".join([*lines, self._describe()])

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickle holds the file's content, and so outlives changes to the classes behind it.
        return _unpickle, (self._write(),)

    def _write(self) -> dict[str, Any]:
        content = {"about": self._describe(), "method": self._method, "names": list(self._names)}
        parts = {"preparation": write_recipe(self._recipe), "predictor": write_predictor(self._predictor)}
        return seal(content | parts)

    def _describe(self) -> str:
        n_held = self._predictor.n_sample_rows
        warning = (
            f" The model holds {count(n_held, 'sample row')} of the data, so share it as you would those."
        )
        return self._predictor.describe() + warning * (n_held > 0)


def _unpickle(document: Any) -> Model:
    try:
        return _read(document)
    except ValueError as error:
        raise ValueError(f"The pickled model {error}.") from None


def _read(document: Any) -> Model:
    fields = unseal(document)
    try:
        names, recipe = fields.list_of("names", str), read_recipe(fields.part("preparation"))
        predictor = read_predictor(fields.part("predictor"), PREDICTORS, len(names), recipe.encoding.width)
        return Model(fields.get("method", str), recipe, predictor, tuple(names))
    except (ValueError, OverflowError) as error:
        raise ValueError(f"is damaged: {str(error).rstrip('.')}") from None
