"""Whatever the user passed becomes a prepared matrix, its row map, and what should be said about it."""

from clusterlab._tables.cells.column import Column
from clusterlab._tables.prepare.choose_columns import can_enter, default_columns
from clusterlab._tables.prepare.encoding import Feature
from clusterlab._tables.prepare.prepared import MISSING, SCALES, Prepared
from clusterlab._tables.prepare.transforms import ROW_FORMS, SCALINGS, TRANSFORMS
from clusterlab._tables.read.snapshot import read_source
from clusterlab._tables.read.source import Source

__all__ = [
    "MISSING",
    "ROW_FORMS",
    "SCALES",
    "SCALINGS",
    "TRANSFORMS",
    "Column",
    "Feature",
    "Prepared",
    "Source",
    "can_enter",
    "default_columns",
    "read_source",
]
