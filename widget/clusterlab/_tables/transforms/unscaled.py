"""Leave the values as they are."""

from clusterlab._tables.scaling import Scaling

SCALING = Scaling("None", "unscaled")
