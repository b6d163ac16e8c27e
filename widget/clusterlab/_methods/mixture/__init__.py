"""Gaussian mixtures: ``fit`` starts from k-means and climbs by EM, one of the ``passes`` for each step."""

from clusterlab._methods.mixture.api import mixture
from clusterlab._methods.mixture.components import Components
from clusterlab._methods.mixture.count import choose_mixture_count
from clusterlab._methods.mixture.fit import MixtureResult, fit_mixture, mixture_sample_size
from clusterlab._methods.mixture.recorder import MixtureStep
from clusterlab._methods.mixture.settings import COVARIANCES, MixtureSettings, check_mixture

__all__ = [
    "COVARIANCES",
    "Components",
    "MixtureResult",
    "MixtureSettings",
    "MixtureStep",
    "check_mixture",
    "choose_mixture_count",
    "fit_mixture",
    "mixture",
    "mixture_sample_size",
]
