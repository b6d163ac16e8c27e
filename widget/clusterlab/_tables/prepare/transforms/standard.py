"""Subtract the mean and divide by the standard deviation."""

from clusterlab._tables.prepare.transforms.protocols import Scaling
from clusterlab._tables.scaling import fit_moments

SCALING = Scaling("Standardise", "standardised", fit_moments)
