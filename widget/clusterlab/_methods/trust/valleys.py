"""How clearly the rows thin out between neighbouring clusters, in standard errors.

Rows are counted along the line between two clusters, which serves in any number of columns. Between rings
or other bent clusters no line will do, and the landscape's peaks and passes serve instead.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy

from clusterlab._arrays import group_means
from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.landscape import SIGNIFICANT
from clusterlab._methods.trust.terrain import Terrain

_MOST_NEIGHBORS = 4  # A cluster is least apart from those that it shares most links with.
_STRAY = 10  # Fewer rows than this, beside a cluster with this many times as many, are outliers.
_TAIL = 0.2  # The share of a cluster's rows at each end that is not its heart.
_CELLS = 6  # The valley is looked for in each run of this many cells between two hearts.
_EDGES = np.linspace(0, 1, _CELLS + 1)
_FIRST_CELL, _LAST_CELL = np.triu_indices(_CELLS + 1, 1)
_FAR_APART = 8  # In standard deviations. The halves of a box are 3.5 apart, and of few rows up to twice that.


@dataclass(frozen=True, eq=False)
class Valleys:
    pairs: np.ndarray
    """Two neighbouring clusters on each line."""
    depths: np.ndarray
    separation: np.ndarray
    """For each cluster, its shallowest valley. It is 0 with no neighbour."""

    @property
    def are_apart(self) -> np.ndarray:
        return self.separation >= SIGNIFICANT


def find_valleys(terrain: Terrain, labels: np.ndarray, count: int) -> Valleys:
    """Labels run up to ``count``, with -1 for noise. A cluster may have no row."""
    labels, separation = terrain.without_noise(labels), np.full(count, np.inf)
    found = np.array(list(_measure(terrain, labels, count))).reshape(-1, 3)
    pairs, depths = found[:, :2].astype(np.intp), found[:, 2]
    is_stray = _strays(np.bincount(labels[labels >= 0], minlength=count))
    for one, other in pairs.T, pairs.T[::-1]:
        np.minimum.at(separation, one, np.where(is_stray[one, other], np.inf, depths))
    return Valleys(pairs, depths, np.where(np.isinf(separation), 0, separation))


def shallowest_valley(
    terrain: Terrain, labels: np.ndarray, count: int, floor: float, ceiling: float
) -> float:
    """It is exact only between the two bounds, which saves most of the work. There must be no noise."""
    least = np.inf
    for *_, depth in _measure(terrain, labels, count, ceiling):
        if (least := min(least, depth)) <= floor:
            break
    return least if np.isfinite(least) else 0.0


def _measure(
    terrain: Terrain, labels: np.ndarray, count: int, enough: float = np.inf
) -> Iterator[tuple[int, int, float]]:
    """Each pair of neighbours with its depth, the most linked first."""
    sizes = np.bincount(labels[labels >= 0], minlength=count)
    if np.count_nonzero(sizes) < 2:
        return
    centers = group_means(terrain.points, labels, count)
    n_links, depths = np.zeros((2, count, count))
    are_fused = np.zeros((count, count), bool)
    if terrain.landscape:
        n_links, depths = terrain.landscape.passes(labels, count)
        are_fused = terrain.landscape.are_fused(labels, count)  # Seen along a line, any ring is hollow.
    # With no link at all the depth is endless, but few rows are never strong evidence.
    depths = np.minimum(depths, np.sqrt(2 * np.minimum.outer(sizes, sizes)))
    pairs = _neighbors(n_links, centers, _strays(sizes) | (sizes == 0) | (sizes[:, None] == 0))
    lines = _Lines(terrain.points, labels, centers)
    along_line = lines.depth if terrain.landscape else lines.depth_among_few
    for one, other in pairs[np.argsort(-n_links[*pairs.T], kind="stable")].tolist():
        is_settled = are_fused[one, other] or depths[one, other] >= enough
        yield one, other, max(depths[one, other], 0 if is_settled else along_line(one, other))


def _strays(sizes: np.ndarray) -> np.ndarray:
    """On each cluster's line, whether each other is a mere few outliers beside it."""
    return sizes < np.minimum(_STRAY, sizes[:, None] / _STRAY)


def _neighbors(n_links: np.ndarray, centers: np.ndarray, is_ruled_out: np.ndarray) -> np.ndarray:
    """Each cluster with those that it is most linked to, and with its nearest."""
    is_ruled_out = is_ruled_out | np.eye(len(centers), dtype=bool)
    n_links = np.where(is_ruled_out, 0, n_links)
    is_pair = (n_links > 0) & (np.argsort(-n_links, kind="stable").argsort() < _MOST_NEIGHBORS)
    distances = np.where(is_ruled_out, np.inf, scipy.spatial.distance.cdist(centers, centers))
    is_pair[np.arange(len(centers)), distances.argmin(axis=1)] = True
    is_pair &= ~is_ruled_out
    return np.argwhere(np.triu(is_pair | is_pair.T))


class _Shape(NamedTuple):
    """Of each half of a cluster."""

    sizes: np.ndarray
    means: np.ndarray
    scatters: np.ndarray


class _Lines:
    def __init__(self, points: np.ndarray, labels: np.ndarray, centers: np.ndarray) -> None:
        self._points, self._labels, self._centers = points, labels, centers
        # The rows come in the order of their values, so taking every other one halves each cluster fairly.
        self._halves, order = np.zeros(len(labels), np.intp), labels.astype(np.int16).argsort(kind="stable")
        self._halves[order[1::2]] = 1
        self._members = np.split(order, np.bincount(labels, minlength=len(centers)).cumsum()[:-1])
        self._shapes: dict[int, _Shape] = {}
        self._products = np.nan_to_num(centers) @ points.T
        self._own_products = self._products[labels, np.arange(len(labels))]

    def depth(self, one: int, other: int) -> float:
        checkpoint()
        if min(len(self._members[one]), len(self._members[other])) < 2:
            return 0.0
        middles, directions = _discriminants(self._shape(one), self._shape(other))
        rows = self._beside(one, other)
        # Each half is placed along the line that the other half gives, or any noise would show a valley.
        by_half = self._points.take(rows, axis=0) @ directions.T - np.vecdot(middles, directions)
        places, labels = np.where(self._halves[rows], *by_half.T), self._labels[rows]
        return valley_depth(np.sort(places), np.sort(places[labels == one]), np.sort(places[labels == other]))

    def _shape(self, cluster: int) -> _Shape:
        if cluster not in self._shapes:
            rows = self._members[cluster]
            halves = [self._points[rows[self._halves[rows] == half]] for half in (0, 1)]
            means = np.array([half.mean(axis=0) for half in halves])
            offsets = [half - mean for half, mean in zip(halves, means, strict=True)]
            scatters = np.array([each.T @ each for each in offsets])
            self._shapes[cluster] = _Shape(np.array([*map(len, halves)]), means, scatters)
        return self._shapes[cluster]

    def depth_among_few(self, one: int, other: int) -> float:
        """Too few rows to count are judged by the distance between their centres, for their spread."""
        line, offsets = self._centers[other] - self._centers[one], self._points - self._centers[self._labels]
        length = float(np.linalg.norm(line))
        along = (offsets[self._labels == each] @ line / (length or 1) for each in (one, other))
        # A cluster of a row or two shows no spread of its own, so none counts as tighter than the average.
        spread = max(offsets.std(), *map(np.std, along))
        n_rows = np.count_nonzero(np.isin(self._labels, [one, other]))
        if n_rows < 3:
            return 0.0
        return SIGNIFICANT * length / max(_FAR_APART * spread, length / n_rows) if length else 0.0

    def _beside(self, one: int, other: int) -> np.ndarray:
        """The rows of both clusters, and any other row that is less than halfway from their line to its own.

        Two clusters alone can have a waist where a third comes between. This bound runs along the line.
        """
        start, labels = self._centers[one], self._labels
        line, offsets = self._centers[other] - start, np.nan_to_num(self._centers - start)
        along = offsets @ line / (line @ line or 1)
        across = offsets - np.outer(along, line)
        of_line = self._products[other] - self._products[one]
        outward = self._own_products - self._products[one] - along.take(labels) * of_line
        bounds = across @ start + np.vecdot(across, across) / 2
        bounds[[one, other]] = np.inf
        return np.flatnonzero(outward < bounds.take(labels))


def _discriminants(one: _Shape, other: _Shape) -> tuple[np.ndarray, np.ndarray]:
    """For each half: the middle, and Fisher's direction, which with few rows nears that of the means."""
    scatters = one.scatters + other.scatters
    ridges = scatters.trace(axis1=1, axis2=2) / (one.sizes + other.sizes) * 2 + np.finfo(float).tiny ** 0.25
    shrunk = scatters / ridges[:, None, None] + np.eye(scatters.shape[1])
    directions = np.linalg.solve(shrunk, (other.means - one.means)[..., None])[..., 0]
    lengths = np.linalg.norm(directions, axis=1, keepdims=True)
    return (one.means + other.means) / 2, directions / np.where(lengths, lengths, 1)


def _heart(places: np.ndarray) -> np.ndarray:
    cut = int(_TAIL * len(places))
    return places[[cut, -1 - cut]]


def valley_depth(places: np.ndarray, first: np.ndarray, second: np.ndarray) -> float:
    """The signed root of the deviance by which the emptiest stretch is sparser than both clusters' hearts.

    It takes the sorted places of all rows on a line, and of those in each cluster.
    """
    low, high = _heart(first), _heart(second)
    if low[1] >= high[0]:
        return 0.0
    edges = low[1] + (high[0] - low[1]) * _EDGES
    passed = places.searchsorted(edges, "right")
    passed[-1] = places.searchsorted(high[0])
    in_valley, widths = passed[_LAST_CELL] - passed[_FIRST_CELL], edges[_LAST_CELL] - edges[_FIRST_CELL]
    starts, ends = np.array([low, high]).T[..., None]
    in_heart = places.searchsorted(ends, "right") - places.searchsorted(starts) - 1
    width = np.maximum(ends - starts, (high[0] - low[1]) / len(places))  # Equal rows have no width.
    density = (in_heart + in_valley) / (width + widths)
    deviance = scipy.special.rel_entr(in_heart, density * width)
    deviance += scipy.special.rel_entr(in_valley, density * widths)
    return float(np.sqrt(2 * max(0, (deviance * (in_valley < density * widths)).min(axis=0).max())))
