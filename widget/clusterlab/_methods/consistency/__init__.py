"""Pollard's theorem as an experiment: a growing sample's best centres, against the population's."""

from clusterlab._methods.consistency.distance import hausdorff
from clusterlab._methods.consistency.distributions import PRESETS, as_population
from clusterlab._methods.consistency.experiment import ConsistencyResult, Experiment, consistency
from clusterlab._methods.consistency.verdict import describe_result

__all__ = [
    "PRESETS",
    "ConsistencyResult",
    "Experiment",
    "as_population",
    "consistency",
    "describe_result",
    "hausdorff",
]
