"""Choosing the number of clusters: one method over a range of k, with four measures of each."""

from clusterlab._methods.sweep.advice import candidates, describe_sweep, doubtful_below
from clusterlab._methods.sweep.result import SweepResult, SweepStage
from clusterlab._methods.sweep.stages import sweep, sweep_sample_size, sweep_stages

__all__ = [
    "SweepResult",
    "SweepStage",
    "candidates",
    "describe_sweep",
    "doubtful_below",
    "sweep",
    "sweep_sample_size",
    "sweep_stages",
]
