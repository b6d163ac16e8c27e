"""Lloyd's steps on CSR rows.

Centres are stored *by column*, as columns x centres, so that one stored value of a row meets many
centres in a single load. A centre's squared norm is a pair (rounded sum, what rounding lost).
"""

import numpy as np

from clusterlab._kernels import simd
from clusterlab._kernels.jit import helper, kernel
from clusterlab._kernels.tile import aligned_empty

OVERHANG = 2 * simd.lane_count(np.float64)
"""How far past the last centre a load may reach."""

# A distance below this share of the squared norms has lost too many digits to cancellation.
_CANCELLED = 1e-3


def zeros_by_column(n_centers: int, n_columns: int) -> np.ndarray:
    memory = aligned_empty((n_columns * n_centers + OVERHANG,), np.float64)
    memory[:] = 0
    return memory[:-OVERHANG].reshape(n_columns, n_centers)


@helper
def _add_exactly(total: float, lost: float, term: float) -> tuple[float, float]:
    """Knuth's two-sum."""
    rounded = total + term
    kept = rounded - total
    return rounded, lost + ((total - (rounded - kept)) + (term - kept))


@kernel
def square_rows(starts: np.ndarray, values: np.ndarray, norms: np.ndarray) -> float:
    """Fill in each row's squared norm, and return the smallest square of any stored value."""
    smallest = np.inf
    for row in range(len(norms)):
        norm = 0.0
        for cell in range(np.uint32(starts[row]), np.uint32(starts[row + 1])):
            square = values[cell] * values[cell]
            norm += square
            smallest = square if square < smallest else smallest
        norms[row] = norm
    return smallest


@kernel
def sum_rows(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    weights: np.ndarray,
    labels: np.ndarray,
    masses: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add up the rows of each cluster that has a mass."""
    for row in range(len(labels)):
        weight, cluster = weights[row] if len(weights) else 1.0, np.uint32(labels[row])
        if masses[cluster]:
            for cell in range(np.uint32(starts[row]), np.uint32(starts[row + 1])):
                sums[np.uint32(columns[cell]), cluster] += weight * values[cell]


@kernel
def finish_means(
    sums: np.ndarray, masses: np.ndarray, earlier: np.ndarray, norms: np.ndarray, shifts: np.ndarray
) -> None:
    """Turn sums into means, with their norms and squared shifts. A centre with no mass stays."""
    n_columns, n_centers = sums.shape
    lanes = simd.lanes(sums)
    zero = simd.splat(sums, 0)
    for column in range(n_columns):
        for first in range(0, n_centers, lanes):
            offset = column * n_centers + first
            mass, before = simd.load(masses, first), simd.load(earlier, offset)
            mean = simd.where(zero < mass, simd.load(sums, offset) / mass, before)
            if first + lanes <= n_centers:
                simd.store(sums, offset, mean)
            else:
                for center in range(first, n_centers):
                    sums[column, center] = simd.lane(mean, center - first)
            simd.store(
                shifts, first, simd.multiply_add(mean - before, mean - before, simd.load(shifts, first))
            )
            lost_at = norms.shape[1] + first
            total, lost = _add_exactly(simd.load(norms, first), simd.load(norms, lost_at), mean * mean)
            simd.store(norms, first, total)
            simd.store(norms, lost_at, lost)


@helper
def _careful_distance(
    columns: np.ndarray, values: np.ndarray, centers: np.ndarray, norms: np.ndarray, center: int
) -> float:
    """Differences where the row has values, plus what is left of the centre's norm elsewhere."""
    differences = covered = lost = 0.0
    for cell in range(len(values)):
        coordinate = centers[columns[cell], center]
        differences += (values[cell] - coordinate) * (values[cell] - coordinate)
        covered, lost = _add_exactly(covered, lost, coordinate * coordinate)
    elsewhere = (norms[0, center] - covered) + (norms[1, center] - lost)
    return differences + elsewhere if elsewhere > 0 else differences


@kernel
def measure(
    start: int,
    stop: int,
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    row_norms: np.ndarray,
    centers: np.ndarray,
    norms: np.ndarray,
    labels: np.ndarray,
    nearest: np.ndarray,
    distances: np.ndarray,
) -> None:
    """Each row's nearest centre, and its squared distances to that, the next, and its labelled one."""
    n_centers, lanes = centers.shape[1], simd.lanes(centers)
    for row in range(start, stop):
        begin, end = np.uint32(starts[row]), np.uint32(starts[row + 1])
        winner, best, second = 0, np.inf, np.inf
        for first in range(0, n_centers, 2 * lanes):
            low = high = simd.splat(centers, 0)
            for cell in range(begin, end):
                value, offset = simd.broadcast(values, cell), columns[cell] * n_centers + first
                low = simd.multiply_add(value, simd.load(centers, offset), low)
                high = simd.multiply_add(value, simd.load(centers, offset + lanes), high)
            for center in range(first, first + 2 * lanes if first + 2 * lanes < n_centers else n_centers):
                dot = simd.lane(low if center < first + lanes else high, (center - first) % lanes)
                both_norms = row_norms[row] + norms[0, center]
                distance = both_norms - 2 * dot
                if distance < _CANCELLED * both_norms:
                    distance = _careful_distance(
                        columns[begin:end], values[begin:end], centers, norms, center
                    )
                if center == labels[row]:
                    distances[2, row] = distance
                runner_up = distance if distance > best else best
                second = runner_up if runner_up < second else second
                winner = center if distance < best else winner
                best = distance if distance < best else best
        nearest[row], distances[0, row], distances[1, row] = winner, best, second
