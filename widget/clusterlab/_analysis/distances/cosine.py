"""The angle between two rows, whatever their lengths."""

from clusterlab._analysis.distances.base import Distance

_NOTE = "Cosine distance: each row is scaled to length 1, and means and maps are those of these unit rows."
COSINE = Distance("Cosine", "cosine", row_form="unit", notes=(_NOTE,))
