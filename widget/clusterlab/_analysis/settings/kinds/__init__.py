"""The kind of each setting that is more than a plain value."""

from collections import defaultdict

from clusterlab._analysis.settings.kinds import (
    centers,
    columns,
    coordinates,
    estimator,
    groups,
    labels,
    loss,
    rows,
)
from clusterlab._analysis.settings.kinds.base import Kind

KINDS: dict[str, Kind] = defaultdict(Kind) | {
    "axes": columns.Axes(),
    "batch": columns.ShownColumn(),
    "categories": columns.ColumnList(),
    "color_by": columns.ShownColumn(),
    "columns": columns.ClusteredColumns(),
    "coordinates": coordinates.GivenCoordinates(),
    "estimator": estimator.GivenEstimator(),
    "init": centers.Centers(),
    "kinds": columns.ByColumn("kinds"),
    "labels": labels.Labels(),
    "loss": loss.LossFunction(),
    "missing": columns.Missing(),
    "n_components": columns.Settled("n_components"),
    "na_values": columns.ByColumn("na_values"),
    "periods": columns.ByColumn("periods"),
    "n_groups": groups.GroupCount(),
    "set_aside": rows.Rows(),
    "transform": columns.ByColumn("transform"),
}
