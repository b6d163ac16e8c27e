"""A row joins the nearest of some sample rows, which can follow clusters of any shape."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from clusterlab._methods.distances import DISTANCES, Distance
from clusterlab._methods.inputs import Matrix, as_matrix, check_values
from clusterlab._methods.neighbors import nearest_rows
from clusterlab._model.fields import Fields
from clusterlab._model.predictors.base import Predictor, read_labels


@dataclass(frozen=True, eq=False)
class NearestRow(Predictor):
    rows: Matrix
    metric: Distance
    reach: float
    """A row that is further than this from every sample row is noise. It may be infinite."""

    kind = "rows"

    @property
    def n_sample_rows(self) -> int:
        return len(self.labels)

    def __call__(self, rows: Matrix) -> np.ndarray:
        found = nearest_rows(self.rows, rows, 1, metric=self.metric)
        return np.where(found.distances[:, 0] <= self.reach, self.labels[found.indices[:, 0]], -1)

    def describe(self) -> str:
        return (
            "A row joins the nearest sample row"
            + ", or is noise if that is far" * (self.reach < np.inf)
            + "."
        )

    def write(self) -> dict[str, Any]:
        rows = _write_sparse(self.rows) if sparse.issparse(self.rows) else self.rows.tolist()
        return {
            "metric": self.metric.name,
            "rows": rows,
            "reach": self.reach if self.reach < np.inf else None,
        }

    @classmethod
    def read(cls, fields: Fields, n_clusters: int, width: int) -> Self:
        labels = read_labels(fields, n_clusters)
        is_sparse, shape = isinstance(fields.values.get("rows"), dict), (len(labels), width)
        rows = _read_sparse(fields.part("rows"), *shape) if is_sparse else fields.numbers("rows", *shape)
        check_values(rows, f"{fields.path}rows")
        reach = fields.values["reach"] if fields.has("reach") else np.inf
        fields.require(type(reach) in (int, float) and reach >= 0, "reach", "be null, or 0 or more")
        metrics = [name for name, each in DISTANCES.items() if not (each.is_given or each.row_form)]
        return cls(labels, rows, DISTANCES[fields.choice("metric", metrics)], float(reach))


def _write_sparse(rows: Matrix) -> dict[str, Any]:
    return {"indptr": rows.indptr.tolist(), "indices": rows.indices.tolist(), "data": rows.data.tolist()}


def _read_sparse(fields: Fields, n_rows: int, width: int) -> Matrix:
    n_values = len(fields.get("data", list))
    starts = fields.integers("indptr", n_rows + 1, 0, n_values)
    is_rising = starts[0] == 0 and starts[-1] == n_values and (np.diff(starts) >= 0).all()
    fields.require(is_rising, "indptr", "rise from 0 to the number of values")
    cells = fields.numbers("data", n_values), fields.integers("indices", n_values, 0, width - 1), starts
    return as_matrix(sparse.csr_array(cells, shape=(n_rows, width)))
