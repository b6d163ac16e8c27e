"""Lloyd's steps over a Dask array's blocks, on whatever scheduler the user has.

Workers keep nothing between steps. A block's labels follow from the centres that last assigned them,
so a task is sent centres and sends back a tally. Importing this module imports Dask.
"""

import hashlib
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import dask
import dask.array as da
import numpy as np
from scipy import sparse

from clusterlab._kernels.lloyd import SIZE
from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.inputs import as_matrix
from clusterlab._methods.kmeans.dense import DensePartition, DenseRows
from clusterlab._methods.kmeans.engine import NO_MOVES, Data, Found, Moves, Search, farthest_rows, spare_rows
from clusterlab._methods.kmeans.settings import check_weight_shape, check_weights
from clusterlab._methods.kmeans.tallied import TalliedPartition

SAMPLE_ROWS, SAMPLE_CELLS = 100_000, 2**23
"""The most that seeding and refinement bring together on one worker."""


class DaskRows(Data):
    def __init__(self, collection: Any, weights: Any) -> None:
        self.array = _as_row_blocks(collection)
        self.shape = self.array.shape
        self.weights = None
        if weights is not None:
            weights = _with_known_shape(da.asarray(weights)).astype(np.float64)
            check_weight_shape(weights.shape, self.shape[0])
            check_weights(*dask.compute(weights.min(), weights.max()))
            self.weights = weights.rechunk(self.array.chunks[:1])
        sizes = self.array.chunks[0]
        weight_blocks = [None] * len(sizes) if self.weights is None else self.weights.to_delayed()
        firsts = np.cumsum([0, *sizes[:-1]]).tolist()
        self._blocks = list(zip(self.array.to_delayed().ravel(), weight_blocks, firsts, strict=True))

    def partition(self, centers: np.ndarray) -> "DaskPartition":
        return DaskPartition(self, centers)

    def search(
        self, job: Search[Found], rng: np.random.Generator, size: int | None = None
    ) -> Iterable[Found]:
        n_rows, n_columns = self.shape
        size = min(n_rows, size or SAMPLE_ROWS, max(1, SAMPLE_CELLS // n_columns))
        chosen = np.arange(n_rows) if size == n_rows else np.sort(rng.choice(n_rows, size, replace=False))
        parts = []
        ends = np.searchsorted(chosen, np.cumsum(self.array.chunks[0]))
        for (block, weights, first), positions in zip(self._blocks, np.split(chosen, ends[:-1]), strict=True):
            parts.append(dask.delayed(_take)(block, weights, first, positions - first))
        found, rng.bit_generator.state = dask.delayed(partial(_search, job, rng))(parts).compute()
        return found

    def map_blocks(self, task: Callable[[DenseRows, int], Found]) -> tuple[Found, ...]:
        """``task(rows, position of the first)`` for each block, in order."""
        checkpoint()
        run = dask.delayed(partial(_run_on_block, task))
        return dask.compute(*(run(*block) for block in self._blocks))


class Membership(NamedTuple):
    """Enough to recreate any block's partition."""

    assigned_by: np.ndarray
    refilled: Moves
    centers: np.ndarray

    def recreate(self, rows: DenseRows, first: int) -> DensePartition:
        partition = rows.partition(self.assigned_by)
        if self.centers is not self.assigned_by or len(self.refilled.rows):
            here = (first <= self.refilled.rows) & (self.refilled.rows < first + rows.shape[0])
            partition.labels[self.refilled.rows[here] - first] = self.refilled.labels[here]
            partition.centers = self.centers.copy()
            partition.recount()
        return partition

    def tally(self, rows: DenseRows, first: int) -> tuple[np.ndarray, bytes]:
        """The block's tally, and a digest that shows whether any of its labels changed."""
        partition = self.recreate(rows, first)
        return partition.tally, hashlib.sha256(partition.labels.data).digest()

    def farthest(self, rows: DenseRows, first: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        distances = rows.gaps(self.centers.copy())
        positions = farthest_rows(distances, len(self.centers))
        return first + positions, distances[positions], self.recreate(rows, first).labels[positions]


class DaskPartition(TalliedPartition):
    """Its moves name no rows, since that would bring every label to the client."""

    def __init__(self, rows: DaskRows, centers: np.ndarray) -> None:
        self.rows, self.centers = rows, centers
        self._digests: tuple[bytes, ...] = ()
        self.assign()

    def assign(self) -> Moves | None:
        self._assigned_by, self._refilled, earlier = self.centers, NO_MOVES, self._digests
        self.recount()
        return None if self._digests == earlier else NO_MOVES

    def recount(self) -> None:
        tallies, self._digests = zip(*self.rows.map_blocks(self._membership().tally), strict=True)
        self.tally = np.sum(tallies, axis=0)
        self._counted_cost = self.cost

    def refill(self) -> Moves:
        by_block = self.rows.map_blocks(self._membership().farthest)
        positions, distances, labels = map(np.concatenate, zip(*by_block, strict=True))
        spare = spare_rows(distances, labels, self.tally[:, SIZE])
        self._refilled = Moves(positions[spare.rows], spare.labels)
        self.recount()
        return NO_MOVES

    def moves_since(self, earlier: Any) -> Moves:
        return NO_MOVES

    def final_labels(self) -> Any:
        label = partial(_label, self.centers)
        return self.rows.array.map_blocks(label, drop_axis=1, meta=np.empty(0, np.intp))

    def _membership(self) -> Membership:
        return Membership(self._assigned_by, self._refilled, self.centers)


def _as_row_blocks(collection: Any) -> Any:
    """A Dask array whose blocks are whole rows, of known and positive number."""
    array = collection.to_dask_array() if hasattr(collection, "to_dask_array") else collection
    if not isinstance(array, da.Array) or array.ndim not in (1, 2):
        raise TypeError(f"X must be a Dask array with rows and columns, not {array!r}.")
    array = _with_known_shape(array)
    array = array[:, None] if array.ndim == 1 else array
    if 0 in array.shape:
        raise ValueError(f"X has no {'columns' if array.shape[0] else 'rows'}.")
    return array.rechunk((tuple(size for size in array.chunks[0] if size), -1))


def _with_known_shape(array: Any) -> Any:
    """Dask counts the rows of an array that came from a frame only when asked, and in place."""
    return array.copy().compute_chunk_sizes() if np.isnan(array.shape).any() else array


def _as_rows(block: Any, weights: np.ndarray | None, first: int) -> DenseRows:
    if sparse.issparse(block):
        raise TypeError("X's blocks are sparse. Pass a SciPy sparse matrix, or a Dask array of dense blocks.")
    try:
        return DenseRows(as_matrix(block), None if weights is None else weights.copy())
    except ValueError as error:
        raise ValueError(f"In the block that starts at row {first:,}: {error}") from None


def _run_on_block(task: Callable[[DenseRows, int], Found], block: Any, weights: Any, first: int) -> Found:
    return task(_as_rows(block, weights, first), first)


def _take(block: Any, weights: Any, first: int, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    taken = _as_rows(block, weights, first).take(positions)
    return taken, np.empty(0) if weights is None else weights[positions]


def _search(job: Search[Found], rng: np.random.Generator, parts: list[Any]) -> tuple[list[Found], Any]:
    matrix, weights = map(np.concatenate, zip(*parts, strict=True))
    found = list(job(DenseRows(matrix, weights if weights.any() else None), rng))
    return found, rng.bit_generator.state


def _label(centers: np.ndarray, block: Any) -> np.ndarray:
    return DenseRows(as_matrix(block), None).partition(centers).final_labels()
