"""The ways to reshape columns and rows before distances are measured. Each is a file and a line here.

They apply in this order: a column's transform, the scaling, the row form.
"""

from clusterlab._tables.prepare.transforms import (
    centred_rows,
    log,
    rank,
    robust,
    shares,
    standard,
    unit_rows,
    unscaled,
)

TRANSFORMS = {"log": log.TRANSFORM, "rank": rank.TRANSFORM, "shares": shares.TRANSFORM}
SCALINGS = {
    "standard": standard.SCALING,
    "robust": robust.SCALING,
    "unit-rows": unit_rows.SCALING,
    "none": unscaled.SCALING,
}
ROW_FORMS = {"unit": unit_rows.ROW_FORM, "centred-unit": centred_rows.ROW_FORM}
