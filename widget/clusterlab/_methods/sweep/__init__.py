"""Choosing the number of clusters: k-means over a range of k, with four measures of each."""

from clusterlab._methods.sweep.advice import candidates, describe_sweep
from clusterlab._methods.sweep.result import SweepResult
from clusterlab._methods.sweep.stages import sweep, sweep_sample_size, sweep_stages

__all__ = ["SweepResult", "candidates", "describe_sweep", "sweep", "sweep_sample_size", "sweep_stages"]
