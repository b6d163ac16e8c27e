"""The clusterings to choose among."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab._methods.inputs import Matrix
from clusterlab._methods.landscape import Relief

_MOST_MIXTURE_COLUMNS = 40  # A covariance then has 820 values, more than most clusters have rows.


@dataclass(frozen=True, eq=False)
class Candidate:
    """A clustering of the sample. Only a mixture has the two criteria, of which lower is better.

    ``icl`` is the BIC plus a charge for each row whose component is uncertain (Biernacki and others).
    """

    settings: dict[str, Any]
    labels: np.ndarray
    relief: Relief
    finding: str
    """What was found, with braces for the number of clusters."""
    bic: float = np.nan
    icl: float = np.nan

    @property
    def method(self) -> str:
        return self.settings["method"]

    @property
    def finds_own_count(self) -> bool:
        return "n_clusters" not in self.settings

    @property
    def n_clusters(self) -> int:
        return len(self.relief.peaks)


def is_wide(matrix: Matrix) -> bool:
    """Whether there are too many columns for mixtures, or for densities to be trusted."""
    return matrix.shape[1] > _MOST_MIXTURE_COLUMNS
