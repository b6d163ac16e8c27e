"""One method over a range of k, with four measures of each."""

from clusterlab._methods.sweep.result import SweepResult, SweepStage
from clusterlab._methods.sweep.stages import check_counts, sweep_sample_size, sweep_stages

__all__ = ["SweepResult", "SweepStage", "check_counts", "sweep_sample_size", "sweep_stages"]
