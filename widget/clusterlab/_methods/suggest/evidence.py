"""Whether the rows have groups at all. Each test passes some kind of group, and fails skewed noise too."""

from itertools import combinations

import numpy as np
import scipy
from scipy import sparse

from clusterlab._arrays import group_means
from clusterlab._kernels.progress import portion
from clusterlab._methods.inputs import Matrix, as_matrix
from clusterlab._methods.landscape import SIGNIFICANT, Landscape
from clusterlab._methods.mixture import MixtureSettings, fit_mixture
from clusterlab._methods.mixture.settings import TRIAL_ITERATIONS
from clusterlab._methods.pca import fit_pca
from clusterlab._methods.suggest.candidates import Candidate
from clusterlab._methods.sweep.noise import leading_scores, undo_rounding
from clusterlab._methods.sweep.separation import are_separate

_STRONG_BIC = 6  # Kass and Raftery's bound for strong evidence.
# The coarsest groups show in the first few components. With more, k-means finds a gap in few rows by chance.
_COMPONENTS, _ROWS_PER_COMPONENT = 4, 20
_MOST_COARSE_GROUPS = 6
_MOST_RANKED_ROWS = 2000


def has_two_peaks(landscape: Landscape, candidates: list[Candidate]) -> bool:
    """Whether some clustering has two clusters that clearly rise above their borders. It finds any shape."""
    return any(np.sort(landscape.relief(each.labels).peaks)[-2] >= SIGNIFICANT for each in candidates)


def stand_apart(sample: Matrix, labels: np.ndarray) -> bool:
    """Whether all clusters are separate, and not merely one and its outliers. It needs few rows."""
    sizes = np.bincount(labels)
    if len(sizes) < 2 or np.sort(sizes)[-2] < 2 or sizes.max() > 0.9 * len(labels):
        return False
    return are_separate(leading_scores(undo_rounding(sample), len(sizes)), labels)


def has_valley(sample: Matrix, candidates: list[Candidate]) -> bool:
    """Whether all rows, seen along the line between two coarse clusters, thin out halfway.

    Counting along a line needs fewer rows than a density does, and serves in any number of columns.
    """
    n_components = int(np.clip(sample.shape[0] // _ROWS_PER_COMPONENT, 1, _COMPONENTS))
    scores = fit_pca(undo_rounding(sample), n_components).scores
    for candidate in candidates:
        if candidate.method == "kmeans" and candidate.n_clusters <= _MOST_COARSE_GROUPS:
            centers = group_means(scores, candidate.labels, candidate.n_clusters)
            for first, second in combinations(centers, 2):
                if length := np.hypot.reduce(second - first, initial=0):
                    places = (scores - first) @ ((second - first) / length) / length
                    low, middle, high = (np.count_nonzero(abs(places - at) < 1 / 6) for at in (0, 0.5, 1))
                    if min(low, high) - middle > SIGNIFICANT * np.sqrt(min(low, high) + middle):
                        return True
    return False


def has_groups_in_ranks(sample: Matrix, rng: np.random.Generator) -> bool:
    """Whether several means fit better than one, once each column is made normal, as where groups overlap.

    That turns uniform and skewed noise into one Gaussian, correlated or not. Ties are broken at random.
    """
    if sparse.issparse(sample):
        return False
    rows = sample[rng.permutation(len(sample))[:_MOST_RANKED_ROWS]]
    ranks = np.lexsort((rng.random(rows.shape), rows), axis=0).argsort(axis=0)
    scores = as_matrix(fit_pca(as_matrix(scipy.special.ndtri((ranks + 0.5) / len(rows))), _COMPONENTS).scores)
    with portion(0, 0):
        bics = (
            fit_mixture(scores, count, MixtureSettings("tied", max_iter=TRIAL_ITERATIONS)).bic
            for count in range(1, _MOST_COARSE_GROUPS + 1)
        )
        of_one = next(bics)
        return any(bic < of_one - _STRONG_BIC for bic in bics)
