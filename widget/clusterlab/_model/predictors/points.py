"""The saved form of points that may be sparse, and of the distance between them."""

from typing import Annotated, NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from clusterlab._files.codec import Via
from clusterlab._files.errors import require
from clusterlab._methods.distances import DISTANCES, Distance
from clusterlab._methods.inputs import Matrix, as_matrix, check_choice
from clusterlab._model.predictors.base import Integers, Numbers, Points

_MOST_COLUMNS = 2**31 - 1


class CSR(NamedTuple):
    indptr: Integers
    indices: Integers
    data: Numbers
    width: int


def _save(points: Matrix) -> np.ndarray | CSR:
    if not sparse.issparse(points):
        return points
    return CSR(points.indptr, points.indices, points.data, points.shape[1])


def _load(saved: np.ndarray | CSR) -> Matrix:
    if not isinstance(saved, CSR):
        return saved
    starts, columns, values, width = saved
    is_rising = len(starts) > 1 and starts[0] == 0 and (np.diff(starts) >= 0).all()
    require(is_rising and starts[-1] == len(values), "rise from 0 to the number of values", "indptr")
    require(0 < width <= _MOST_COLUMNS, f"be from 1 to {_MOST_COLUMNS:,}", "width")
    is_within = len(columns) == len(values) and ((columns >= 0) & (columns < width)).all()
    require(is_within, f"hold a number from 0 to {width - 1:,} for each value", "indices")
    return as_matrix(sparse.csr_array((values, columns, starts), shape=(len(starts) - 1, width)))


def _find_metric(name: str) -> Distance:
    # A row form is part of the preparation, after which straight lines follow the distance.
    usable = [name for name, each in DISTANCES.items() if not (each.is_given or each.row_form)]
    return DISTANCES[check_choice(name, "It", usable)]


AnyPoints: TypeAlias = Annotated[Matrix, Via(Points | CSR, _save, _load)]
Metric: TypeAlias = Annotated[Distance, Via(str, lambda metric: metric.name, _find_metric)]
