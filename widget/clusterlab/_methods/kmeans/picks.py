"""Choosing rows as starting centres, each with odds of D(x)^a: its distance to those chosen so far."""

import math
from collections.abc import Iterator

import numpy as np

from clusterlab._kernels import seeding
from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.tile import TILE_ROWS
from clusterlab._methods.kmeans.dense import DenseRows
from clusterlab._methods.kmeans.in_memory import Rows

# While squared gaps exceed this share of the rows' squared norms, float32 has them to three digits.
_FLOAT32_RESOLUTION = 1e-8


def pick_rows(
    rows: Rows, count: int, power: float, trials: int | None, rng: np.random.Generator
) -> Iterator[int]:
    """Yield ``count`` distinct rows, or all that there are. Of a pick's trials, the cheapest is kept."""
    if trials is None:
        trials = 2 + int(math.log(count)) if 0 < power < math.inf else 1
    first = rng.integers(rows.shape[0]) if rows.weights is None else draw_rows(rows.weights, 1, rng)[0]
    picks = [int(first)]
    yield picks[0]
    if count > 1 and power == 2 and isinstance(rows, DenseRows) and not rows.has_uneven_weights:
        yield from _pick_in_float32(rows, picks, count, trials, rng)
    if len(picks) < count:
        yield from pick_more(rows, rows.take(np.array(picks)), count, power, trials, rng)


def draw_rows(odds: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Positions drawn with replacement, in proportion to their odds."""
    running = np.cumsum(odds)
    return np.searchsorted(running, (1 - rng.random(count)) * running[-1])


def pick_more(
    rows: Rows, centers: np.ndarray, count: int, power: float, trials: int, rng: np.random.Generator
) -> Iterator[int]:
    """Yield the rows that bring some centres up to ``count``, measured in float64."""
    gaps = rows.gaps(centers)
    for _ in range(len(centers), count):
        widest = gaps.max()
        if widest == 0:
            return
        if power == math.inf:
            candidates = np.array([gaps.argmax()])
        else:
            # Relative to the widest gap, no power can overflow.
            odds = (gaps / widest) ** (power / 2) * (gaps > 0)
            candidates = draw_rows(rows.weigh(odds), trials, rng)
        outcomes = (
            (int(row), np.minimum(gaps, rows.two_nearest(rows.take(row[None]))[0])) for row in candidates
        )
        pick, gaps = min(outcomes, key=lambda outcome: rows.weigh(outcome[1]).sum())
        yield pick


def _pick_in_float32(
    rows: DenseRows, picks: list[int], count: int, trials: int, rng: np.random.Generator
) -> Iterator[int]:
    """Extend ``picks`` by k-means++ for as long as float32 resolves the gaps."""
    blocks, n_rows = rows.blocks, rows.shape[0]
    n_blocks, n_columns, width = blocks.shape
    n_chunks = -(-n_blocks // seeding.CHUNK_BLOCKS)
    gaps = np.zeros(n_blocks * width, np.float32)
    gaps[:n_rows] = np.inf
    weights = np.zeros(0 if rows.weights is None else len(gaps), np.float32)
    if rows.weights is not None:
        weights[:n_rows] = rows.weights / rows.weights.max()
    points = np.zeros((TILE_ROWS * (trials // TILE_ROWS + 1), n_columns), np.float32)
    points[0] = blocks[picks[0] // width, :, picks[0] % width]
    costs, running = np.empty((len(points), n_chunks)), np.zeros(n_chunks + 1)
    drawn = np.empty(trials, np.int64)
    span = max(1, 2**22 // (seeding.CHUNK_BLOCKS * width * len(points) * (n_columns + 2)))
    if not rows.packed_squares < 1e30:  # Sums of distances might overflow.
        return

    map_spans(seeding.score, n_chunks, blocks, weights, points[:TILE_ROWS], gaps, costs, span=span)
    best = 0
    while len(picks) < count:
        costs[best].cumsum(out=running[1:])
        if running[-1] <= max(_FLOAT32_RESOLUTION * rows.packed_squares, 1e-20):
            return
        seeding.draw(blocks, weights, points, gaps, running, rng.random(trials), drawn)
        map_spans(seeding.score, n_chunks, blocks, weights, points, gaps, costs, span=span)
        best = 1 + costs[1 : trials + 1].sum(axis=1).argmin()
        points[0] = points[best]
        picks.append(int(drawn[best - 1]))
        yield picks[-1]
