"""Whatever the user passed becomes a prepared matrix, its row map and a list of notices."""

from clusterlab._tables.column import Column
from clusterlab._tables.prepared import MISSING, SCALES, Prepared, prepare
from clusterlab._tables.read import read_source
from clusterlab._tables.source import Source
from clusterlab._tables.transforms import SCALINGS

__all__ = ["MISSING", "SCALES", "SCALINGS", "Column", "Prepared", "Source", "prepare", "read_source"]
