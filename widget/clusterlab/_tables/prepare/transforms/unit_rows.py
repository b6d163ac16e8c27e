"""Give each row length 1, so that only its direction counts, as under the cosine distance."""

from typing import Any

import numpy as np

from clusterlab._arrays import normalize_rows, zero_rows
from clusterlab._tables.prepare.transforms.protocols import RowForm, Scaling


def lack_direction(matrix: Any, rounding: float) -> np.ndarray:
    return np.maximum(matrix.max(axis=1), -matrix.min(axis=1)) <= rounding if rounding else zero_rows(matrix)


ROW_FORM = RowForm(normalize_rows, lack_direction, "all zeros")
SCALING = Scaling("Rows to unit length", "unit rows", row_form=ROW_FORM)
