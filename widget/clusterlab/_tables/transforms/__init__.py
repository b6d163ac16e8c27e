"""The ways to reshape columns and rows before distances are measured. Each is a file and a line here."""

from clusterlab._tables.transforms import robust, standard, unit_rows, unscaled

SCALINGS = {
    "standard": standard.SCALING,
    "robust": robust.SCALING,
    "unit-rows": unit_rows.SCALING,
    "none": unscaled.SCALING,
}
