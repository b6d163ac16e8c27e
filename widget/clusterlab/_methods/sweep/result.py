"""What a sweep finds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class SweepResult:
    """Measures of k-means at each number of clusters. NaN marks what is undefined.

    Attributes
    ----------
    n_clusters
        The numbers tried, in rising order. The other arrays have a value for each.
    inertia
        The summed squared distance from rows to their centres. It never rises.
    silhouette
        The mean silhouette. Undefined for one cluster.
    gap
        How much tighter the clusters are than those of uniform noise with the data's variances: the
        logarithm of the ratio of their costs. It is 0 for one cluster.
    gap_error
        The standard error of ``gap``.
    stability
        The mean adjusted Rand index between the clusters and those found in resamples of the rows.
        Undefined for one cluster.
    suggested
        The number of clusters that other methods bear out best, or 1 if the rows show no groups.
    """

    n_clusters: np.ndarray
    inertia: np.ndarray
    silhouette: np.ndarray
    gap: np.ndarray
    gap_error: np.ndarray
    stability: np.ndarray
    suggested: int | None


@dataclass(frozen=True, eq=False)
class SweepStage(SweepResult):
    """A result so far, with what the explorer needs to put it into words.

    Attributes
    ----------
    rivals
        Other numbers that are nearly as good as the suggested one, and give really different clusters.
    method
        What was run, as sentences call it.
    criterion_name, criterion
        The method's own measure at each number, if it has one. Its lowest is then what is suggested.
    """

    rivals: Sequence[int] = ()
    method: str = "k-means"
    criterion_name: str | None = None
    criterion: np.ndarray | None = None

    @property
    def candidates(self) -> list[int]:
        """The numbers worth a look, in rising order."""
        return sorted([self.suggested, *self.rivals]) if self.suggested and self.suggested > 1 else []

    @property
    def advice(self) -> str:
        """Which number to take. Whether the clusters on screen are real is for ``Trust`` to say."""
        if self.suggested is None:
            return ""
        if self.criterion_name is None:
            others = f" Also look at {' and '.join(map(str, self.rivals))}." if self.rivals else ""
            best = (
                f"Weighed against other methods, {self.suggested} clusters suit {self.method} best.{others}"
            )
            return best if self.candidates else "No number stands out, as the rows show no groups."
        name, values = self.first_measure
        if self.suggested == 1:
            return f"The {name} is lowest for a single cluster."
        if np.isnan(values[self.n_clusters > self.suggested]).all():
            return f"The {name} still falls at {self.suggested} clusters, and more could not be judged."
        return f"The {name} is lowest at {self.suggested} clusters."

    @property
    def first_measure(self) -> tuple[str, np.ndarray]:
        """The name and values of the criterion, or else of the cost."""
        return self.criterion_name or "Cost", self.inertia if self.criterion is None else self.criterion
