"""Leave the values as they are."""

from clusterlab._tables.transforms.protocols import Scaling

SCALING = Scaling("None", "unscaled")
