"""Leave the values as they are."""

from clusterlab._tables.prepare.transforms.protocols import Scaling

SCALING = Scaling("None", "unscaled")
