"""What a search finds, in words, and whether it is worth interrupting the user for."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab._methods.agreement import adjusted_rand_index, contingency_table
from clusterlab._methods.landscape import Landscape, Relief
from clusterlab._methods.suggest.choose import FAINT

_CLEARER = 1.2
_UNLIKE = 0.7  # An adjusted Rand index.
_NESTED = 0.95  # A share of the rows.


@dataclass(frozen=True, eq=False)
class Pick:
    settings: dict[str, Any]
    labels: np.ndarray
    """Of the rows that were searched."""
    finding: str
    relief: Relief | None = None
    """None if gaps lie between the clusters."""

    def explain(self, n_clusters: int, sample_size: int | None) -> str:
        found = self.finding.format(n_clusters)
        if self.relief is None:
            borders = "gaps lie between them"
        elif self.relief.has_peaks:
            borders = "the rows thin out between them"
        else:
            borders = "some of them touch or overlap"
        sampled = f", judging by a sample of {sample_size:,} rows" if sample_size else ""
        return f"{found}, and {borders}{sampled}."


@dataclass(frozen=True, eq=False)
class Shortlist:
    picks: list[Pick]
    """Best first."""
    positions: np.ndarray
    """The rows that were searched."""
    landscape: Landscape | None

    def outdone(self, labels: np.ndarray) -> Relief | None:
        """The relief of some labels for all rows, if the first pick is clearly better, and otherwise None.

        The pick must have a peak in every cluster, and be both unlike them and clearer. One cluster split
        in two, or two merged, is a matter of taste and does not count.
        """
        if not self.picks or self.landscape is None:
            return None
        picked, shown = self.picks[0].labels, np.unique_inverse(labels[self.positions]).inverse_indices
        if adjusted_rand_index(picked, shown) >= _UNLIKE or _differ_by_one_split(picked, shown):
            return None
        ours, theirs = self.landscape.relief(picked), self.landscape.relief(shown)
        return theirs if ours.has_peaks and ours.clarity > max(FAINT, _CLEARER * theirs.clarity) else None


def _differ_by_one_split(one: np.ndarray, other: np.ndarray) -> bool:
    coarse, fine = sorted((one, other), key=np.max)
    if coarse.max() == 0 or fine.max() != coarse.max() + 1:
        return False
    return bool(contingency_table(fine, coarse).max(axis=1).sum() >= _NESTED * len(fine))
