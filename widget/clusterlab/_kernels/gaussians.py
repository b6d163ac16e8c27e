"""One pass of EM: each row's share in each Gaussian, and the moments that those shares weigh.

A *chunk* is ``CHUNK`` rows, copied column by column so that every lane of a vector is a row. Both
halves of the step use a chunk while it is in cache, so the shares of all rows are never stored. A
*quad* is a tuple of four vectors. Two quads of running sums keep the multipliers busy.

Everything is computed from a row's difference to a centre, so a large offset costs no digits.
"""

import math
from typing import NamedTuple, TypeAlias

import numpy as np

from clusterlab._kernels import simd
from clusterlab._kernels.exponential import exp
from clusterlab._kernels.jit import helper, kernel
from clusterlab._kernels.tile import aligned_empty

CHUNK = 128

# Smaller shares are taken as 0, which keeps slow subnormal numbers out of the moments.
_LEAST_LOG_SHARE = -200.0
# Squared distances stop here, so that a row far from every component still has finite shares.
_FARTHEST = 1e290

Quad: TypeAlias = tuple[simd.Vector, simd.Vector, simd.Vector, simd.Vector]


class Densities(NamedTuple):
    """A component's weighted log density at x is ``peak - |whitener @ (x - centre)|^2 / 2``."""

    centers: np.ndarray
    peaks: np.ndarray
    whiteners: np.ndarray
    """Lower triangles, ``padded`` with zeros: one each, one for all, or none if they are diagonal."""
    diagonals: np.ndarray
    """The whiteners, if they are diagonal."""


class Moments(NamedTuple):
    """Sums over rows, weighted by their shares, of powers of the difference from each ``origin``."""

    origins: np.ndarray
    counts: np.ndarray
    sums: np.ndarray
    squares: np.ndarray
    products: np.ndarray
    """Lower triangles, ``padded``: one each, one for all, or none. What lies above is meaningless."""


class Scratch(NamedTuple):
    """Arrays with a value for each row of a chunk in each line."""

    columns: np.ndarray
    differences: np.ndarray
    shares: np.ndarray
    presence: np.ndarray
    """1 for a real row, and 0 for the padding of the last chunk."""
    likeliest: np.ndarray

    @classmethod
    def allocate(cls, n_components: int, n_columns: int) -> "Scratch":
        first_share = n_columns + padded(n_columns)
        lines = aligned_empty((first_share + n_components + 2, CHUNK), np.float64)
        lines[2 * n_columns : first_share] = 0
        return cls(
            lines[:n_columns], lines[n_columns:first_share], lines[first_share:-2], lines[-2], lines[-1]
        )


def padded(n_columns: int) -> int:
    return n_columns + -n_columns % 4


@kernel
def expect(
    rows: np.ndarray,
    densities: Densities,
    scratch: Scratch,
    labels: np.ndarray,
    probabilities: np.ndarray,
    moments: Moments,
) -> float:
    """Label the rows and return their summed log-likelihood.

    Fills ``probabilities`` and adds to ``moments``, unless they are empty. If ``densities`` is empty,
    the labels are read instead, and each row belongs wholly to its label.
    """
    total = 0.0
    for first in range(0, len(rows), CHUNK):
        count = min(CHUNK, len(rows) - first)
        _copy_chunk(rows, first, count, scratch)
        if len(densities.centers):
            for component in range(len(densities.centers)):
                if len(densities.whiteners):
                    _score_correlated(densities, component, scratch)
                else:
                    _score_independent(densities, component, scratch)
            total += _normalize(scratch)
            for row in range(count):
                labels[first + row] = np.int32(scratch.likeliest[row])
        else:
            for component in range(len(scratch.shares)):
                for row in range(CHUNK):
                    scratch.shares[component, row] = row < count and labels[first + row] == component
        for row in range(count if len(probabilities) else 0):
            for component in range(len(scratch.shares)):
                probabilities[first + row, component] = scratch.shares[component, row]
        for component in range(len(moments.origins)):
            if _add_column_moments(scratch, component, moments) and len(moments.products):
                _add_products(scratch, component, moments.products)
    return total


@helper
def _copy_chunk(rows: np.ndarray, first: int, count: int, scratch: Scratch) -> None:
    for row in range(CHUNK):
        scratch.presence[row] = row < count
    for column in range(rows.shape[1]):
        for row in range(count):
            scratch.columns[column, row] = rows[first + row, column]
        for row in range(count, CHUNK):
            scratch.columns[column, row] = rows[first, column]


@helper
def _zero_quad(like: np.ndarray) -> Quad:
    zero = simd.splat(like, 0)
    return zero, zero, zero, zero


@helper
def _load_quad(array: np.ndarray, at: int, stride: int) -> Quad:
    return (
        simd.load(array, at),
        simd.load(array, at + stride),
        simd.load(array, at + 2 * stride),
        simd.load(array, at + 3 * stride),
    )


@helper
def _add_scaled(sums: Quad, factor: simd.Vector, values: Quad) -> Quad:
    return (
        simd.multiply_add(factor, values[0], sums[0]),
        simd.multiply_add(factor, values[1], sums[1]),
        simd.multiply_add(factor, values[2], sums[2]),
        simd.multiply_add(factor, values[3], sums[3]),
    )


@helper
def _add_squares(sums: Quad, values: Quad) -> Quad:
    return (
        simd.multiply_add(values[0], values[0], sums[0]),
        simd.multiply_add(values[1], values[1], sums[1]),
        simd.multiply_add(values[2], values[2], sums[2]),
        simd.multiply_add(values[3], values[3], sums[3]),
    )


@helper
def _load_differences(columns: np.ndarray, column: int, row: int, center: np.ndarray) -> Quad:
    a, b, c, d = _load_quad(columns, column * CHUNK + row, simd.lanes(columns))
    middle = simd.broadcast(center, column)
    return a - middle, b - middle, c - middle, d - middle


@helper
def _store_scores(shares: np.ndarray, at: int, peak: float, distances: Quad) -> None:
    for part in range(4):
        distance = simd.minimum(distances[part], simd.splat(shares, _FARTHEST))
        score = simd.multiply_add(distance, simd.splat(shares, -0.5), simd.splat(shares, peak))
        simd.store(shares, at + part * simd.lanes(shares), score)


@helper
def _score_independent(densities: Densities, component: int, scratch: Scratch) -> None:
    """Put a component's weighted log densities where its shares will be."""
    center, diagonal = densities.centers[component], densities.diagonals[component]
    for row in range(0, CHUNK, 4 * simd.lanes(center)):
        distances = _zero_quad(center)
        for column in range(len(center)):
            a, b, c, d = _load_differences(scratch.columns, column, row, center)
            factor = simd.broadcast(diagonal, column)
            distances = _add_squares(distances, (a * factor, b * factor, c * factor, d * factor))
        _store_scores(scratch.shares, component * CHUNK + row, densities.peaks[component], distances)


@helper
def _score_correlated(densities: Densities, component: int, scratch: Scratch) -> None:
    """The same for a triangular whitener, two of its lines at a time."""
    center, whitener = densities.centers[component], densities.whiteners[component % len(densities.whiteners)]
    lanes, width, differences = simd.lanes(center), len(whitener), scratch.differences
    for row in range(0, CHUNK, 4 * lanes):
        for column in range(len(center)):
            quad = _load_differences(scratch.columns, column, row, center)
            for part in range(4):
                simd.store(differences, (4 * column + part) * lanes, quad[part])
        distances = _zero_quad(center)
        for line in range(0, len(center), 2):
            upper = lower = _zero_quad(center)
            for column in range(min(line + 2, len(center))):
                quad = _load_quad(differences, 4 * column * lanes, lanes)
                upper = _add_scaled(upper, simd.broadcast(whitener, line * width + column), quad)
                lower = _add_scaled(lower, simd.broadcast(whitener, (line + 1) * width + column), quad)
            distances = _add_squares(_add_squares(distances, upper), lower)
        _store_scores(scratch.shares, component * CHUNK + row, densities.peaks[component], distances)


@helper
def _normalize(scratch: Scratch) -> float:
    """Turn log densities into shares, note the first likeliest, and return the log-likelihood."""
    shares = scratch.shares
    zero, one, least = simd.splat(shares, 0), simd.splat(shares, 1), simd.splat(shares, _LEAST_LOG_SHARE)
    # Each total lies between 1 and the number of components, so a chunk's product needs just one log.
    summed_best, multiplied_totals = zero, one
    for row in range(0, CHUNK, simd.lanes(shares)):
        best, likeliest, number = simd.load(shares, row), zero, zero
        for component in range(1, len(shares)):
            score = simd.load(shares, component * CHUNK + row)
            number += one
            likeliest = simd.where(best < score, number, likeliest)
            best = simd.maximum(score, best)
        simd.store(scratch.likeliest, row, likeliest)
        total = zero
        for component in range(len(shares)):
            gap = simd.load(shares, component * CHUNK + row) - best
            share = simd.where(least < gap, exp(simd.maximum(gap, least)), zero)
            simd.store(shares, component * CHUNK + row, share)
            total += share
        presence = simd.load(scratch.presence, row)
        factor = presence / total
        for component in range(len(shares)):
            simd.store(shares, component * CHUNK + row, simd.load(shares, component * CHUNK + row) * factor)
        summed_best += best * presence
        multiplied_totals *= simd.where(zero < presence, total, one)
    likelihood = simd.lane_sum(summed_best)
    for lane in range(simd.lanes(shares)):
        likelihood += math.log(simd.lane(multiplied_totals, lane))
    return likelihood


@helper
def _add_column_moments(scratch: Scratch, component: int, moments: Moments) -> bool:
    """Add all but the products, keep the differences for those, and say if the component has any share."""
    shares, origin = scratch.shares[component], moments.origins[component]
    lanes, count = simd.lanes(shares), simd.splat(shares, 0)
    for row in range(0, CHUNK, 4 * lanes):
        a, b, c, d = _load_quad(shares, row, lanes)
        count += (a + b) + (c + d)
    if simd.lane_sum(count) == 0:
        return False
    moments.counts[component] += simd.lane_sum(count)
    for column in range(len(origin)):
        sums = squares = simd.splat(shares, 0)
        for row in range(0, CHUNK, 4 * lanes):  # By quads, so that few steps wait for a running sum.
            a, b, c, d = differences = _load_differences(scratch.columns, column, row, origin)
            p, q, r, s = _load_quad(shares, row, lanes)
            p, q, r, s = p * a, q * b, r * c, s * d
            sums += (p + q) + (r + s)
            squares += simd.multiply_add(p, a, q * b) + simd.multiply_add(r, c, s * d)
            for part in range(4):
                simd.store(scratch.differences, column * CHUNK + row + part * lanes, differences[part])
        moments.sums[component, column] += simd.lane_sum(sums)
        moments.squares[component, column] += simd.lane_sum(squares)
    return True


@helper
def _add_products(scratch: Scratch, component: int, all_products: np.ndarray) -> None:
    """Add to a lower triangle, two lines by four columns at a time."""
    shares, differences = scratch.shares[component], scratch.differences
    products = all_products[component % len(all_products)]
    for line in range(0, len(scratch.columns), 2):
        for column in range(0, line + 1, 4):
            upper = lower = _zero_quad(shares)
            for row in range(0, CHUNK, simd.lanes(shares)):
                share, quad = simd.load(shares, row), _load_quad(differences, column * CHUNK + row, CHUNK)
                upper = _add_scaled(upper, share * simd.load(differences, line * CHUNK + row), quad)
                lower = _add_scaled(lower, share * simd.load(differences, (line + 1) * CHUNK + row), quad)
            for part in range(4):
                products[line, column + part] += simd.lane_sum(upper[part])
                products[line + 1, column + part] += simd.lane_sum(lower[part])
