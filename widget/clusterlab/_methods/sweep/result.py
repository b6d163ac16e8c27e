"""What a sweep finds."""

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
        The number of clusters that the measures favour, or 1 if they find no structure.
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
    noise_silhouette
        What noise with the rows' covariance scores at the suggested number. It is measured only when the
        rows' own silhouette is low, and is NaN otherwise.
    is_open_ended
        Whether the sweep chose its own numbers of clusters.
    method
        What was run, as sentences call it.
    criterion_name, criterion
        The method's own measure at each number, if it has one. Its lowest is then what is suggested.
    """

    noise_silhouette: float = np.nan
    is_open_ended: bool = False
    method: str = "k-means"
    criterion_name: str | None = None
    criterion: np.ndarray | None = None

    @property
    def first_measure(self) -> tuple[str, np.ndarray]:
        """The name and values of the criterion, or else of the cost."""
        return self.criterion_name or "Cost", self.inertia if self.criterion is None else self.criterion
