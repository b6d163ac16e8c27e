"""Give each row length 1, so that only its direction counts."""

from clusterlab._arrays import normalize_rows
from clusterlab._tables.scaling import Scaling

SCALING = Scaling("Rows to unit length", "unit rows", scale_rows=normalize_rows)
