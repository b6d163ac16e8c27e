"""Subtract the mean and divide by the standard deviation."""

from clusterlab._tables.scaling import fit_moments
from clusterlab._tables.transforms.protocols import Scaling

SCALING = Scaling("Standardise", "standardised", fit_moments)
