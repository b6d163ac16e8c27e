"""Each row's mean distance to its own cluster and to the nearest other: exact, or from a sample.

Rows go past the references in strips, and every distance is added to both its row's sum and its
reference's. So the exact method needs each pair only once, and a sample gets its own exact answers free.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from clusterlab._methods.distances import Distance
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.silhouette.grouping import Groups
from clusterlab._methods.silhouette.strips import Strip, Summer, cut_strips, measure_strips, summers


class Means:
    """For rows in the order of their ``Groups``."""

    def __init__(self, count: int) -> None:
        self.within = np.zeros(count)
        self.nearest = np.full(count, np.inf)
        self.runner_up = np.zeros(count, np.intp)

    def offer(self, rows: slice, distances: np.ndarray, clusters: np.ndarray | int) -> None:
        """Keep the nearer cluster for each of these rows, and of two as near, the first."""
        nearest, runner_up = self.nearest[rows], self.runner_up[rows]
        np.copyto(runner_up, clusters, where=distances < nearest)
        np.minimum(nearest, distances, out=nearest)

    def silhouettes(self, sizes: np.ndarray) -> np.ndarray:
        larger = np.maximum(self.within, self.nearest)
        is_defined = (larger > 0) & np.repeat(sizes > 1, sizes)
        return np.divide(self.nearest - self.within, larger, out=np.zeros_like(larger), where=is_defined)


def exact_means(rows: Matrix, metric: Distance, groups: Groups) -> Means:
    return _first_resolved(partial(_all_pairs, groups), rows, metric, groups)[0]


def estimated_means(rows: Matrix, metric: Distance, groups: Groups, sample: Groups) -> tuple[Means, float]:
    """Means against a sample, and the standard error of their mean silhouette.

    A sample that happens to be too wide or too tight misleads all of a cluster's rows alike. The
    sampled rows' own estimates show by how much, so that is taken off. What then remains of their
    errors gives the standard error.
    """
    means, exact = _first_resolved(partial(_against_sample, groups, sample), rows, metric, sample)
    clusters = range(len(groups.sizes))
    sampled = np.concatenate(
        [
            groups.bounds[c] + np.searchsorted(groups.order[groups.part(c)], sample.order[sample.part(c)])
            for c in clusters
        ]
    )
    # A sampled row met itself among the references, at distance 0.
    means.within[sampled] *= np.repeat(sample.sizes / np.maximum(sample.sizes - 1, 1), sample.sizes)

    def cluster_means(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, sample.bounds[:-1]) / sample.sizes

    for estimates, truths in (means.within, exact.within), (means.nearest, exact.nearest):
        estimates += np.repeat(cluster_means(truths - estimates[sampled]), groups.sizes)
        np.maximum(estimates, 0, out=estimates)

    errors = means.silhouettes(groups.sizes)[sampled] - exact.silhouettes(sample.sizes)
    shares, unseen = groups.sizes / groups.sizes.sum(), 1 - sample.sizes / groups.sizes
    bias = (shares * unseen) @ cluster_means(errors)
    # Twice the variance of independent errors, as the sample is both the references and the test of them.
    variance = 2 * (shares**2 * unseen / sample.sizes) @ cluster_means(errors**2)

    means.within[sampled], means.nearest[sampled] = exact.within, exact.nearest
    means.runner_up[sampled] = exact.runner_up
    return means, float(np.sqrt(bias**2 + variance))


def _first_resolved(
    method: Callable[[Summer], tuple[Means, ...]], rows: Matrix, metric: Distance, references: Groups
) -> tuple[Means, ...]:
    for summer in summers(rows, metric, references):
        found = method(summer)
        if np.maximum(found[0].within, found[0].nearest).min() >= summer.resolution:
            break
    return found


def _all_pairs(groups: Groups, summer: Summer) -> tuple[Means]:
    """Each strip meets the rows from itself on. Earlier rows met it in their own strips."""
    means, to_cluster = Means(len(groups.order)), np.zeros(len(groups.order))
    to_later = Means(len(groups.order))

    def measure(strip: Strip) -> np.ndarray:
        by_row, by_reference = summer.sums(groups.order[strip.start : strip.stop], strip.start)
        by_row[:, : strip.cluster] = np.inf
        _record_strip(to_later, strip, by_row, groups.sizes)
        return by_reference[strip.stop - strip.start :]

    for strip, sums in measure_strips(measure, cut_strips(groups, summer.height), shrinking=True):
        to_cluster[strip.stop :] += sums
        if strip.stop == groups.bounds[strip.cluster + 1]:
            own = groups.part(strip.cluster)
            to_cluster[own] += to_later.within[own] * groups.sizes[strip.cluster]
            _record_cluster(means, groups, strip.cluster, groups.sizes[strip.cluster], to_cluster, own.stop)
    means.offer(slice(None), to_later.nearest, to_later.runner_up)
    return (means,)


def _against_sample(groups: Groups, sample: Groups, summer: Summer) -> tuple[Means, Means]:
    """Estimates for every row, and exact means for the sampled ones."""
    estimates, exact = Means(len(groups.order)), Means(len(sample.order))
    to_cluster = np.zeros(len(sample.order))

    def measure(strip: Strip) -> np.ndarray:
        by_row, by_reference = summer.sums(groups.order[strip.start : strip.stop], 0)
        _record_strip(estimates, strip, by_row, sample.sizes)
        return by_reference

    for strip, sums in measure_strips(measure, cut_strips(groups, summer.height), shrinking=False):
        to_cluster += sums
        if strip.stop == groups.bounds[strip.cluster + 1]:
            _record_cluster(exact, sample, strip.cluster, groups.sizes[strip.cluster], to_cluster, 0)
    return estimates, exact


def _record_strip(means: Means, strip: Strip, sums: np.ndarray, counts: np.ndarray) -> None:
    """Take in a strip's sums of distances to ``counts`` references of each cluster."""
    rows = slice(strip.start, strip.stop)
    sums /= counts
    means.within[rows] = sums[:, strip.cluster]
    sums[:, strip.cluster] = np.inf
    means.runner_up[rows] = sums.argmin(axis=1)
    means.nearest[rows] = sums[np.arange(len(sums)), means.runner_up[rows]]


def _record_cluster(
    means: Means, references: Groups, cluster: int, size: int, sums: np.ndarray, first: int
) -> None:
    """Take in and clear the sums of distances from a whole cluster to the references from ``first`` on."""
    own = references.part(cluster)
    means.within[own] = sums[own] / max(1, size - 1)
    sums[own] = np.inf
    means.offer(slice(first, None), sums[first:] / size, cluster)
    sums.fill(0)
