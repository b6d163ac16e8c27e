"""Whether a suggestion is worth interrupting the user for."""

import numpy as np

from clusterlab._methods.agreement import adjusted_rand_index, contingency_table
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.suggest.choose import FAINT
from clusterlab._methods.suggest.landscape import survey_landscape
from clusterlab._methods.suggest.result import Suggestion
from clusterlab._methods.suggest.sampling import draw_positions

_CLEARER = 1.2
_UNLIKE = 0.7  # An adjusted Rand index.
_NESTED = 0.95  # The share of the rows.


def is_clearly_better(matrix: Matrix, suggestion: Suggestion, labels: np.ndarray) -> bool:
    """Whether the suggestion has a peak in every cluster, and is both unlike the labels and clearer.

    One cluster split in two, or two merged, is a matter of taste and does not count.
    """
    positions = draw_positions(matrix, np.random.default_rng(0))
    suggested, shown = suggestion.labels[positions], np.unique_inverse(labels[positions]).inverse_indices
    if adjusted_rand_index(suggested, shown) >= _UNLIKE or _differ_by_one_split(suggested, shown):
        return False
    if (landscape := survey_landscape(matrix[positions])) is None:
        return False
    relief = landscape.relief(suggested)
    return relief.has_peaks and relief.clarity > max(FAINT, _CLEARER * landscape.relief(shown).clarity)


def _differ_by_one_split(one: np.ndarray, other: np.ndarray) -> bool:
    coarse, fine = sorted((one, other), key=np.max)
    if coarse.max() == 0 or fine.max() != coarse.max() + 1:
        return False
    return bool(contingency_table(fine, coarse).max(axis=1).sum() >= _NESTED * len(fine))
