"""Whatever the user passed becomes a prepared matrix, its row map, and what should be said about it."""

from clusterlab._tables.choose_columns import can_enter, default_columns
from clusterlab._tables.column import Column
from clusterlab._tables.encoding import Feature
from clusterlab._tables.finding import Finding
from clusterlab._tables.prepared import MISSING, SCALES, Prepared, prepare
from clusterlab._tables.read import read_source
from clusterlab._tables.source import Source
from clusterlab._tables.transforms import ROW_FORMS, SCALINGS, TRANSFORMS

__all__ = [
    "MISSING",
    "ROW_FORMS",
    "SCALES",
    "SCALINGS",
    "TRANSFORMS",
    "Column",
    "Feature",
    "Finding",
    "Prepared",
    "Source",
    "can_enter",
    "default_columns",
    "prepare",
    "read_source",
]
