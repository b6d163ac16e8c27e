"""Whether the rows have groups at all. Uniform, normal and skewed noise fails both tests."""

import numpy as np
import scipy
from scipy import sparse

from clusterlab._kernels.progress import portion
from clusterlab._methods.inputs import Matrix, as_matrix
from clusterlab._methods.landscape import SIGNIFICANT
from clusterlab._methods.mixture import MixtureSettings, fit_mixture
from clusterlab._methods.mixture.settings import TRIAL_ITERATIONS
from clusterlab._methods.pca import fit_pca
from clusterlab._methods.trust import Terrain, find_valleys

DEEP = SIGNIFICANT + 1
"""These clusters were picked among many, of which one may pass the usual test by chance."""

_STRONG_BIC = 6  # Kass and Raftery's bound for strong evidence.
_COMPONENTS = 4  # The coarsest groups show in this many components, and number at most two more.


def shows_groups(matrix: Matrix, terrain: Terrain, labels: np.ndarray) -> bool:
    """Whether one of these clusters stands apart, or else the rows hold groups that overlap."""
    if find_valleys(terrain, labels, int(labels.max()) + 1).separation.max(initial=0) >= DEEP:
        return True
    return terrain.landscape is not None and not sparse.issparse(matrix) and _has_groups_in_ranks(matrix)


def _has_groups_in_ranks(rows: np.ndarray) -> bool:
    """Whether several means fit better than one, once each column is made normal.

    That turns uniform and skewed noise into one Gaussian, correlated or not. Ties are broken at random.
    """
    shuffled = np.random.default_rng(0).random(rows.shape)
    ranks = np.lexsort((shuffled, rows), axis=0).argsort(axis=0)
    normal = as_matrix(scipy.special.ndtri((ranks + 0.5) / len(rows)))
    scores, settings = (
        as_matrix(fit_pca(normal, _COMPONENTS).scores),
        MixtureSettings("tied", max_iter=TRIAL_ITERATIONS),
    )
    with portion(1, 1):
        bics = (fit_mixture(scores, count, settings).bic for count in range(1, _COMPONENTS + 3))
        of_one = next(bics)
        return any(bic < of_one - _STRONG_BIC for bic in bics)
