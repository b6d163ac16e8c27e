"""Data to learn with: the Palmer penguins, and seeded generators whose true clusters are known."""

from clusterlab.datasets._customers import customers
from clusterlab.datasets._dataset import Dataset
from clusterlab.datasets._expression import expression
from clusterlab.datasets._messages import messages
from clusterlab.datasets._penguins import penguins
from clusterlab.datasets._shapes import (
    blobs,
    elongated,
    moons,
    outliers,
    rings,
    unequal_densities,
    unequal_sizes,
    uniform,
)
from clusterlab.datasets._topics import topics

__all__ = [
    "Dataset",
    "blobs",
    "customers",
    "elongated",
    "expression",
    "messages",
    "moons",
    "outliers",
    "penguins",
    "rings",
    "topics",
    "unequal_densities",
    "unequal_sizes",
    "uniform",
]
