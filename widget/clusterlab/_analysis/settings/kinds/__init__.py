"""The kind of each setting that is more than a plain value."""

from collections import defaultdict

from clusterlab._analysis.settings.kinds import centers, columns, coordinates, estimator, labels, loss, rows
from clusterlab._analysis.settings.kinds.base import Kind

KINDS: dict[str, Kind] = defaultdict(Kind) | {
    "axes": columns.Axes(),
    "categories": columns.ColumnList(),
    "color_by": columns.ShownColumn(),
    "columns": columns.ClusteredColumns(),
    "coordinates": coordinates.GivenCoordinates(),
    "estimator": estimator.GivenEstimator(),
    "init": centers.Centers(),
    "labels": labels.Labels(),
    "loss": loss.LossFunction(),
    "set_aside": rows.Rows(),
    "transform": columns.ByColumn(),
}
