"""Subtract the mean and divide by the standard deviation."""

from clusterlab._tables.scaling import Scaling, fit_moments

SCALING = Scaling("Standardise", "standardised", fit_moments)
