"""Follow clusters of any shape with the means of small groups of their rows, so that no row is held."""

from collections.abc import Collection, Iterator

import numpy as np
from scipy import sparse

from clusterlab._kernels.progress import checkpoint, portion
from clusterlab._methods.distances import Distance
from clusterlab._methods.inputs import Matrix, as_matrix
from clusterlab._methods.neighbors import nearest_rows
from clusterlab._model.predictors import NearestMean

FEWEST_ROWS = 5
"""In any summary that a file holds. It is the usual least cell of published statistics."""

_MOST_ROWS, _FEWEST_SAMPLED, _MOST_VALUES = 10_000, 1_000, 2_000_000
"""Of the sample that is summarised, which keeps a file to a few megabytes."""
_REACH_IN_RADII = 2
_REACH_STEPS = 16
"""To each doubling. A reach is rounded, or it would tell how far one row lies from a mean."""


def summarise(
    matrix: Matrix, labels: np.ndarray, metric: Distance, exempt: Collection[int] = ()
) -> NearestMean:
    """The rows of a label that has too few for a group count as their neighbours' do, unless it is exempt."""
    sample = _sample(matrix, labels)
    rows = matrix[sample]
    own = _fold_rare(rows, labels[sample], metric, exempt)
    groups = [each for label in np.unique(own) for each in _divide(rows, np.flatnonzero(own == label))]
    sizes = np.array([*map(len, groups)])
    shares = np.repeat(1 / sizes, sizes), np.concatenate(groups), np.append(0, sizes.cumsum())
    means = as_matrix(sparse.csr_array(shares, shape=(len(groups), len(own))) @ rows)
    of_means = own[[group[0] for group in groups]]
    if labels.min() >= 0 or of_means.max() < 0:
        return NearestMean(of_means, means, metric, np.full(len(groups), np.inf))
    return _with_noise(rows, labels[sample], means, of_means, metric)


def _sample(matrix: Matrix, labels: np.ndarray) -> np.ndarray:
    """In proportion, but with enough of each label for a few groups."""
    row_size = max(1, matrix.size // len(labels))
    share = np.clip(_MOST_VALUES // row_size, _FEWEST_SAMPLED, _MOST_ROWS) / len(labels)
    shuffled = np.random.default_rng(0).permutation(len(labels))
    members = (shuffled[labels[shuffled] == label] for label in np.unique(labels))
    return np.sort(np.concatenate([rows[: max(4 * FEWEST_ROWS, int(share * len(rows)))] for rows in members]))


def _fold_rare(rows: Matrix, labels: np.ndarray, metric: Distance, exempt: Collection[int]) -> np.ndarray:
    """Leaving such rows out would not do: the mean of all rows, less the groups, would give them back."""
    is_rare = (np.bincount(labels + 1) < FEWEST_ROWS)[labels + 1] & ~np.isin(labels, list(exempt))
    folded = labels.copy()
    if is_rare.all():
        folded[:] = np.bincount(labels + 1).argmax() - 1
    elif is_rare.any():
        with portion(0, 0):
            found = nearest_rows(rows[~is_rare], rows[is_rare], 1, metric=metric)
        folded[is_rare] = labels[~is_rare][found.indices[:, 0]]
    return folded


def _divide(rows: Matrix, members: np.ndarray) -> Iterator[np.ndarray]:
    """Cut across the longest direction where that leaves the least spread, until groups are small."""
    waiting = [members]
    while waiting:
        checkpoint()
        group = waiting.pop()
        if len(group) < 2 * FEWEST_ROWS:
            yield group
            continue
        places = _along_longest_direction(rows[group])
        order = np.argsort(places, kind="stable")
        # No side gets under a quarter, so that equal rows and outliers cannot make the cuts quadratic.
        least = max(FEWEST_ROWS, len(group) // 4)
        cuts = np.arange(least, len(group) - least + 1)
        cut = cuts[np.argmax(np.cumsum(places[order])[cuts - 1] ** 2 / (cuts * (len(group) - cuts)))]
        waiting += [group[order[:cut]], group[order[cut:]]]


def _along_longest_direction(rows: Matrix) -> np.ndarray:
    """Centred scores near the first component's, from a few steps of the power method."""
    places = np.random.default_rng(0).normal(size=rows.shape[0])
    for _ in range(4):
        places = rows @ ((places - places.mean()) / (abs(places - places.mean()).max() or 1) @ rows)
    return places - places.mean()


def _with_noise(
    rows: Matrix, labels: np.ndarray, means: Matrix, of_means: np.ndarray, metric: Distance
) -> NearestMean:
    """Noise is scattered, so its means may fall inside clusters. Those that do more harm than good go."""
    with portion(0, 0):
        nearest = nearest_rows(means, rows, 1, metric=metric).indices[:, 0]
        gains = np.bincount(nearest, np.where(labels < 0, 1, -1), len(of_means))
        is_kept = (of_means >= 0) | (gains > 0)
        means, of_means = means[is_kept], of_means[is_kept]
        found = nearest_rows(means, rows, 1, metric=metric)
    nearest, distances = found.indices[:, 0], found.distances[:, 0]
    widest = _REACH_IN_RADII * distances[labels >= 0].max()
    reaches = np.full(len(of_means), widest)
    for mean in np.unique(nearest[(labels < 0) & (of_means[nearest] >= 0)]):
        near = np.flatnonzero(nearest == mean)
        near = near[np.argsort(distances[near], kind="stable")]
        # The reach that gets the most of these rows right, and the longest of equally good ones.
        score = np.append(0, np.cumsum(np.where(labels[near] < 0, -1, labels[near] == of_means[mean])))
        if (n_inside := len(near) - score[::-1].argmax()) < len(near):
            reaches[mean] = np.append(0, distances[near])[n_inside : n_inside + 2].mean()
    with np.errstate(divide="ignore"):
        rounded = 2 ** (np.round(np.log2(reaches) * _REACH_STEPS) / _REACH_STEPS)
    return NearestMean(of_means, means, metric, rounded)
