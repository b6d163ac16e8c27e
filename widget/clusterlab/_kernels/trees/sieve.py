"""The sieve, which is usually in float32, and its test.

For every linkage, a cluster can cost a query at most ``limit`` only if

    squared distance between their centroids < slope * the cluster's term + intercept,

where the slope and the intercept depend on the query and the limit alone, and allow for rounding.
docs/methods/trees.md derives them. A bounding box can fail the test for all of its clusters at once.

The boxes form a tree, whose leaves are the blocks. It is numbered like a heap, and a node has as many
children as a vector has lanes, so that one vector tests them all.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from clusterlab._kernels import simd
from clusterlab._kernels.jit import helper, kernel
from clusterlab._kernels.tile import aligned_empty, block_width
from clusterlab._kernels.trees.clusters import COMPLETE, MEAN_SQUARE, WARD, Clusters

_SAMPLED_ROWS = 64
# A frame blurs a row if the one this many places on is nearer than this many roundings of its length.
_BLURRED_ROWS, _BLURRED_ROUNDINGS = 32, 128

ROOT = 0


class Frame(NamedTuple):
    """The shift and the scale that bring typical rows near 1, whatever the outliers."""

    origin: np.ndarray
    scale: float
    epsilon: np.floating
    """The precision of the sieve's dtype, in that dtype."""
    largest: float
    """Coordinates are clipped to this, which keeps squared distances finite and makes none longer."""

    @classmethod
    def of_rows(cls, rows: np.ndarray) -> Self:
        """The frame of rows that are in spatial order."""
        positions = np.arange(0, len(rows), max(1, len(rows) // _SAMPLED_ROWS))
        sample = rows[positions]
        spacings = abs(sample - rows[(positions + _BLURRED_ROWS) % len(rows)]).max(axis=1)
        median = np.sort(sample, axis=0)[len(sample) // 2]
        # Rows that are blurred or clipped rule nothing out. Tight groups far from the origin need float64,
        # and rows of many magnitudes are sharp only about zero.
        for origin, dtype in (median, np.float32), (median, np.float64), (0 * median, np.float64):
            lengths, limits = abs(sample - origin).max(axis=1), np.finfo(dtype)
            radius = max(float(np.sort(lengths)[len(sample) // 2]), 1e-150)
            largest = 2.0 ** (limits.maxexp // 2 - 14)
            is_blurred = (spacings < _BLURRED_ROUNDINGS * limits.eps * lengths) | (lengths / largest > radius)
            if is_blurred.mean() <= 0.1:
                break
        return cls(origin, 1 / radius, limits.eps, largest)


class Sieve(NamedTuple):
    """Live clusters in consecutive slots. Empty slots and boxes are infinitely far away."""

    frame: Frame
    names: np.ndarray
    """The cluster in each slot."""
    blocks: np.ndarray
    terms: np.ndarray
    tags: np.ndarray
    first_leaf: int
    lows: np.ndarray
    """The boxes' corners, as parents x columns x children."""
    highs: np.ndarray
    box_terms: np.ndarray
    """The largest term in each box, as parents x children."""
    box_tags: np.ndarray
    """The tag that all of a leaf's slots share, or 0."""


def build_sieve(clusters: Clusters, names: np.ndarray, frame: Frame) -> Sieve:
    dtype, n_columns = frame.epsilon.dtype, len(frame.origin)
    width, lanes = block_width(dtype), simd.lane_count(dtype)
    n_blocks = -(-len(names) // width)
    first_leaf = 1
    while (lanes - 1) * first_leaf + 1 < n_blocks:
        first_leaf = first_leaf * lanes + 1
    n_parents = -(-(first_leaf - 1 + n_blocks) // lanes)
    blocks = aligned_empty((n_blocks, n_columns, width), dtype)
    blocks[-1] = np.inf
    sieve = Sieve(
        frame,
        names,
        blocks,
        terms=np.zeros(n_blocks * width, dtype),
        tags=_as_tags(np.arange(n_blocks * width), dtype),
        first_leaf=first_leaf,
        lows=np.full((n_parents, n_columns, lanes), np.inf, dtype),
        highs=np.full((n_parents, n_columns, lanes), -np.inf, dtype),
        box_terms=np.full((n_parents, lanes), -np.inf, dtype),
        box_tags=np.zeros((n_parents, lanes), dtype),
    )
    _place_all(sieve, clusters)
    return sieve


def tag_slots(sieve: Sieve, components: np.ndarray) -> None:
    """Hide the slots of each component from one another."""
    sieve.tags[: len(components)] = _as_tags(components, sieve.tags.dtype)
    by_block = sieve.tags.reshape(len(sieve.blocks), -1)
    leaf_tags = sieve.box_tags.ravel()[sieve.first_leaf - 1 :]
    leaf_tags[: len(by_block)] = by_block[:, 0] * (by_block == by_block[:, :1]).all(axis=1)


def _as_tags(numbers: np.ndarray, dtype: np.dtype) -> np.ndarray:
    # Converting would give equal floats past 2**24. These bit patterns are distinct normal floats.
    return (numbers + 2 ** np.finfo(dtype).nmant).astype(f"i{dtype.itemsize}").view(dtype)


@kernel
def _place_all(sieve: Sieve, clusters: Clusters) -> None:
    for slot in range(len(sieve.names)):
        place(sieve, clusters, slot)


@helper
def place(sieve: Sieve, clusters: Clusters, slot: int) -> None:
    """Copy a slot's cluster, and widen its boxes to hold it."""
    name, (origin, scale, _, largest) = sieve.names[slot], sieve.frame
    block, position = locate(sieve, slot)
    for column in range(len(origin)):
        exact = (clusters.rows[name, column] - origin[column] + clusters.offsets[name, column]) * scale
        sieve.blocks[block, column, position] = min(max(exact, -largest), largest)
    term = 0.0
    if clusters.method == WARD:
        term = 0.5 / clusters.sizes[name]
    elif clusters.method in (COMPLETE, MEAN_SQUARE):
        term = -min(clusters.variances[name] * scale**2, largest**2)
    sieve.terms[slot] = term
    node, widened = sieve.first_leaf + block, True
    while widened and node != ROOT:
        node, lane = parent(sieve, node)
        widened = sieve.terms[slot] > sieve.box_terms[node, lane]
        sieve.box_terms[node, lane] = max(sieve.box_terms[node, lane], sieve.terms[slot])
        for column in range(len(origin)):
            low, high = sieve.lows[node, column, lane], sieve.highs[node, column, lane]
            value = sieve.blocks[block, column, position]
            widened |= (value < low) | (value > high)
            sieve.lows[node, column, lane], sieve.highs[node, column, lane] = (
                min(low, value),
                max(high, value),
            )


@helper
def parent(sieve: Sieve, node: int) -> tuple[int, int]:
    """A box's parent, and which of its children the box is."""
    return divmod(node - 1, simd.lanes(sieve.blocks))


@helper
def vacate(sieve: Sieve, slot: int) -> None:
    block, position = locate(sieve, slot)
    sieve.blocks[block, 0, position] = np.inf


@helper
def locate(sieve: Sieve, slot: int) -> tuple[int, int]:
    """A slot's block, and its position there."""
    return divmod(slot, 2 * simd.lanes(sieve.blocks))


@helper
def rounding_error(sieve: Sieve, squared_norm: float) -> float:
    """How far rounded coordinates, or underflow, can move a distance from a query of some length."""
    return 4 * sieve.frame.epsilon * math.sqrt(squared_norm) + 1 / sieve.frame.largest


@helper
def threshold(sieve: Sieve, method: int, slot: int, limit: float, error: float) -> tuple[float, float]:
    """The slope and the intercept that let through every cluster within ``limit`` of a slot's."""
    origin, scale, epsilon, _ = sieve.frame
    reach = math.sqrt(limit) * scale
    padded = (reach + error) * (1 + (len(origin) + 16.0) * epsilon)
    widened, slack = padded * reach, padded * error
    if method == WARD:
        return widened, widened * sieve.terms[slot] + slack
    return 1.0, widened + sieve.terms[slot] + slack
