"""How alike two rows' patterns are across the columns, whatever their levels and sizes."""

from clusterlab._analysis.distances.base import Distance

_NOTE = (
    "Correlation distance: each row is centred and scaled to length 1, and means and maps are of these rows."
)
CORRELATION = Distance("Correlation", "correlation", row_form="centred-unit", notes=(_NOTE,))
