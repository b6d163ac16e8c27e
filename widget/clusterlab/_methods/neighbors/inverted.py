"""An approximate search, for rows that are too many and too wide for an exact one: an inverted file.

Each reference is listed under its nearest few *landmarks*, and a query searches only the list of its own
nearest. Some queries are first searched exactly, which shows how many lists a reference must be in.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from clusterlab._arrays import group_means, row_spans
from clusterlab._kernels.neighbors.rough import roughly_nearest
from clusterlab._kernels.progress import portion
from clusterlab._methods.distances import EUCLIDEAN, Distance
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.neighbors.api import check_room, find_neighbors, nearest_rows
from clusterlab._methods.neighbors.result import Neighbors

EXACT_WORK = 1e11
"""The multiply-adds of about two seconds."""

_RECALL = 0.9  # A graph with this share of the true links has the same communities.
_MOST_LISTINGS = 8  # Rows that need more are so like noise that their nearest are hardly nearer than others.
_N_TRIED = 256  # Their recall is within about 0.02 of that of all queries.
_CENTERING_STEPS, _ROWS_PER_LANDMARK = 3, 32  # Landmarks only steer, so a rough k-means will do.
_SIEVED_COLUMNS = 8  # In so few, the sieve rules out nearly all pairs, and is exact.
_WIDE_COLUMNS, _WIDE_SHARE = 32, 0.02  # Past so many it rules out few, and dot products soon repay compiling.
_CHUNK_CELLS = 2**22


def find_neighbors_quickly(matrix: Matrix, k: int, *, metric: Distance = EUCLIDEAN) -> Neighbors:
    """``find_neighbors``, approximate if an exact search would be slow."""
    rows = np.arange(matrix.shape[0])
    is_sieved, width = metric.follows_lengths and not sparse.issparse(matrix), matrix.shape[1]
    most_work = EXACT_WORK * (_WIDE_SHARE if is_sieved and width > _WIDE_COLUMNS else 1)
    if (is_sieved and width <= _SIEVED_COLUMNS) or len(rows) ** 2 * metric.pair_cost(matrix) <= most_work:
        return find_neighbors(matrix, k, metric=metric)
    found = search_among(matrix, rows, rows, k + 1, metric)
    is_own = found.indices == rows[:, None]
    is_own[:, -1] |= ~is_own.any(axis=1)  # Copies can crowd a row out of its own line.
    indices, distances = (field[~is_own].reshape(-1, k) for field in (found.indices, found.distances))
    return Neighbors(indices, distances, max(0, (found.recall * (k + 1) - 1) / k))


def search_among(
    matrix: Matrix, references: np.ndarray, queries: np.ndarray, k: int, metric: Distance
) -> Neighbors:
    """For some rows of a matrix, the nearest among others, by their places in ``references``."""
    check_room(len(queries), k)
    if metric.follows_lengths and not metric.is_euclidean:
        prepared = metric.prepare(matrix)  # It names a refused row by its position among all rows.
        if not sparse.issparse(matrix):  # The order is the same, and means are defined.
            found = search_among(prepared, references, queries, k, EUCLIDEAN)
            return replace(found, distances=metric.from_lengths(found.distances))
    listed = _Rows(matrix, references, metric)
    if len(queries) * len(references) * metric.pair_cost(matrix) <= EXACT_WORK / 4:
        return listed.nearest_to(matrix, queries, k)

    random = np.random.default_rng(0)
    with portion(0, 0.05):
        landmarks = _choose_landmarks(listed, random)
    with portion(0.05, 0.25):
        homes = landmarks.nearest_to(matrix, references, min(_MOST_LISTINGS, len(landmarks.rows))).indices
    with portion(0.25, 0.35):
        visited = (homes if queries is references else landmarks.nearest_to(matrix, queries, 1).indices)[:, 0]
    with portion(0.35, 0.4):
        tried = random.choice(len(queries), min(_N_TRIED, len(queries)), replace=False)
        true = listed.nearest_to(matrix, queries[tried], k)
    recalls = (homes[true.indices] == visited[tried, None, None]).cumsum(axis=2).mean(axis=(0, 1))
    homes = homes[:, : 1 + np.count_nonzero(recalls < _RECALL)]

    indices, distances = np.empty((len(queries), k), np.int32), np.empty((len(queries), k))
    done, count = 0.4, len(landmarks.rows)
    for visitors, residents in zip(_members(visited[:, None], count), _members(homes, count), strict=True):
        if len(visitors):
            residents = residents if len(residents) >= k else np.arange(len(references))
            with portion(done, done := min(1, done + 0.6 * len(visitors) / len(queries))):
                found = replace(listed, rows=references[residents]).nearest_to(matrix, queries[visitors], k)
            indices[visitors], distances[visitors] = residents[found.indices], found.distances
    is_true = distances[tried] <= true.distances[:, -1:] * (1 + 1e-9)  # Ties count, whatever the rounding.
    return Neighbors(indices, distances, float(is_true.mean()))


@dataclass(frozen=True)
class _Rows:
    """Some rows of a matrix, which are never all copied at once if they are dense."""

    matrix: Matrix
    rows: np.ndarray
    metric: Distance

    @property
    def has_means(self) -> bool:
        return not self.metric.is_given and not sparse.issparse(self.matrix)

    def nearest_to(self, matrix: Matrix, queries: np.ndarray, k: int) -> Neighbors:
        if self.has_means and self.metric.is_euclidean and matrix.shape[1] > _SIEVED_COLUMNS:
            return Neighbors(*roughly_nearest(self.matrix, self.rows, matrix, queries, k))
        known = self.metric.take(self.matrix, self.rows)
        indices, distances = np.empty((len(queries), k), np.int32), np.empty((len(queries), k))
        for span in row_spans(len(queries), known.size // known.shape[0] + 1, cells=_CHUNK_CELLS):
            with portion(span.start / len(queries), min(1, span.stop / len(queries))):
                chunk = self.metric.take(matrix, queries[span], self.rows)
                found = nearest_rows(known, chunk, k, metric=self.metric)
            indices[span], distances[span] = found.indices, found.distances
        return Neighbors(indices, distances)


def _choose_landmarks(listed: _Rows, random: np.random.Generator) -> _Rows:
    """Random rows, after some of Lloyd's steps. In many columns a single row is too noisy to steer by."""
    # With this many, finding a row's landmark costs about as much as searching its list.
    count = min(len(listed.rows), int(np.sqrt(_MOST_LISTINGS / 2 * len(listed.rows))))
    sample = random.permutation(listed.rows)[: _ROWS_PER_LANDMARK * count]
    landmarks = replace(listed, rows=sample[:count])
    for step in range(_CENTERING_STEPS if listed.has_means else 0):
        with portion(step / _CENTERING_STEPS, (step + 1) / _CENTERING_STEPS):
            nearest = landmarks.nearest_to(listed.matrix, sample, 1).indices[:, 0]
        means = group_means(listed.matrix[sample], nearest, count)[np.unique(nearest)]
        landmarks = replace(listed, matrix=means, rows=np.arange(len(means)))
    return landmarks


def _members(groups: np.ndarray, count: int) -> list[np.ndarray]:
    """For each group, the lines of ``groups`` that name it."""
    flat = groups.ravel().astype(np.min_scalar_type(count))  # Short integers sort in linear time.
    lines = np.argsort(flat, kind="stable") // groups.shape[1]
    return np.split(lines, np.cumsum(np.bincount(flat, minlength=count))[:-1])
