"""A whole fit: seed, descend, refine, and keep the best of the restarts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._kernels.lloyd import SIZE
from clusterlab._kernels.progress import portion
from clusterlab._methods.inputs import Matrix, check_cluster_count, check_memory
from clusterlab._methods.kmeans.dense import DenseRows
from clusterlab._methods.kmeans.descent import Outcome, descend
from clusterlab._methods.kmeans.engine import Data, Partition
from clusterlab._methods.kmeans.exact import optimal_centers
from clusterlab._methods.kmeans.in_memory import Rows
from clusterlab._methods.kmeans.picks import pick_rows
from clusterlab._methods.kmeans.recorder import Recorder, StepListener
from clusterlab._methods.kmeans.refine import escapes
from clusterlab._methods.kmeans.sequential import arrive, move_rows
from clusterlab._methods.kmeans.settings import KMeansSettings, as_centers
from clusterlab._methods.kmeans.sparse import SparseRows
from clusterlab._methods.kmeans.under_loss import LossRows
from clusterlab._methods.loss import SQUARED, Loss
from clusterlab._methods.trace import Trace

_CENTER_COPIES = 10  # Disclosure at once by the trace, the best run and a trial of refinement.


@dataclass(frozen=True, eq=False)
class KMeansResult:
    """The outcome of ``kmeans``.

    Attributes
    ----------
    labels
        Each row's nearest centre. Every centre has a row. A lazy Dask array if the data was one.
    centers
        One row per cluster.
    inertia
        The weighted sum of the rows' losses: by default, of their squared distances to their centres.
    n_iter
        How many updates, or passes over the rows, led to the result, counting those after refinement.
    converged
        False if the last descent stopped at ``max_iter``.
    trace
        The steps that led to the result. ``trace.labels_at(i)`` replays them.
    restart_costs
        The final cost of each restart. The result is the first of the cheapest.
    """

    labels: np.ndarray = field(repr=False)
    centers: np.ndarray
    inertia: float
    n_iter: int
    converged: bool
    trace: Trace = field(repr=False)
    restart_costs: np.ndarray = field(repr=False)


def prepare(matrix: Matrix | Rows, weights: np.ndarray | None = None) -> Rows:
    """Check and pack an ``as_matrix`` matrix once, for any number of fits."""
    if isinstance(matrix, Rows):
        return matrix if weights is None else type(matrix)(matrix.matrix, weights)
    return SparseRows(matrix, weights) if sparse.issparse(matrix) else DenseRows(matrix, weights)


def nearest_centers(matrix: Matrix | Rows, centers: np.ndarray) -> np.ndarray:
    """The number of each row's nearest centre, the first of equals."""
    rows, centers = prepare(matrix), as_centers(centers, "centers")
    if centers.shape[1] != rows.shape[1]:
        raise ValueError(f"The rows have {rows.shape[1]} columns, but the centres have {centers.shape[1]}.")
    return rows.partition(centers).final_labels()


def fit_kmeans(
    matrix: Matrix | Data,
    n_clusters: int,
    settings: KMeansSettings,
    *,
    weights: np.ndarray | None = None,
    on_step: StepListener | None = None,
    refine_sample: int | None = None,
) -> KMeansResult:
    """``kmeans`` on an ``as_matrix`` or prepared matrix, without warnings.

    ``on_step`` gets a new list of the steps so far whenever there are more. It starts afresh with each
    restart. With ``refine_sample``, refinement searches a sample of that many rows.
    """
    n_clusters = check_cluster_count(n_clusters, matrix.shape[0])
    if not isinstance(settings.init, str) and settings.init.shape != (n_clusters, matrix.shape[1]):
        raise ValueError(
            f"init must have a row per cluster and a column per column of X, so the shape "
            f"{(n_clusters, matrix.shape[1])}, not {settings.init.shape}."
        )
    settings.check_width(matrix.shape[1])
    check_memory(
        _CENTER_COPIES * 8 * n_clusters * matrix.shape[1],
        f"Fitting {n_clusters:,} centres of {matrix.shape[1]:,} columns",
        "Ask for fewer clusters, or keep fewer columns.",
    )
    rows = matrix if isinstance(matrix, Data) and weights is None else prepare(matrix, weights)
    if not isinstance(rows, Rows) and (settings.algorithm != "lloyd" or settings.loss != SQUARED):
        raise ValueError(
            "A Dask array needs algorithm='lloyd' and the squared loss. Pass a sample for others."
        )
    if settings.algorithm == "exact":
        return _fit_exactly(rows, n_clusters, settings.loss, Recorder(on_step))
    rng = np.random.default_rng(settings.random_state)
    costs, best = [], None
    for restart in range(settings.n_init):
        with portion(restart / settings.n_init, (restart + 1) / settings.n_init):
            result = _fit_once(rows, n_clusters, settings, rng, Recorder(on_step), refine_sample)
        costs.append(result.inertia)
        if best is None or result.inertia < best.inertia:
            best = result
    assert best is not None
    return replace(best, restart_costs=np.array(costs))


def _under(loss: Loss, rows: Any) -> Data:
    return rows if loss == SQUARED else LossRows(rows, loss)


def _fit_exactly(rows: Any, n_clusters: int, loss: Loss, recorder: Recorder) -> KMeansResult:
    column = rows.matrix.toarray() if sparse.issparse(rows.matrix) else rows.matrix
    earlier = None
    for centers in optimal_centers(column[:, 0], rows.weights, n_clusters, loss):
        best = _under(loss, rows).partition(centers)
        recorder.add("solve", best, best.moves_since(earlier))
        earlier = best
    return _result(best, Outcome(0, True), recorder)


def _fit_once(
    plain: Data,
    n_clusters: int,
    settings: KMeansSettings,
    rng: np.random.Generator,
    recorder: Recorder,
    refine_sample: int | None,
) -> KMeansResult:
    rows, centers = _under(settings.loss, plain), _seed(plain, n_clusters, settings, rng, recorder)
    if settings.algorithm == "macqueen":
        best, (n_iter, converged) = _start_with_arrivals(rows, centers, settings, recorder)
    else:
        best = rows.partition(centers)
        recorder.add("assign", best, best.moves_since(None))
        n_iter, converged = _descend(best, settings, recorder)

    if settings.refine and n_clusters > 1:
        for centers in _proposals(rows, best, settings, rng, refine_sample):
            trial, branch = rows.partition(centers), recorder.branch()
            branch.add("relocate", trial, trial.moves_since(best))
            outcome = _descend(trial, settings, branch)
            if trial.cost < best.cost:
                best, n_iter, converged = trial, n_iter + outcome.n_iter, outcome.converged
                recorder.adopt(branch)

    if best.has_empty_cluster:
        earlier, best = best, rows.partition(best.centers[best.tally[:, SIZE] > 0])
        recorder.add("assign", best, best.moves_since(earlier))
    return _result(best, Outcome(n_iter, converged), recorder)


def _descend(partition: Any, settings: KMeansSettings, recorder: Recorder) -> Outcome:
    if settings.algorithm == "lloyd":
        return descend(partition, settings.max_iter, settings.tol, recorder)
    return move_rows(partition, settings.max_iter, recorder, foresees_shifts=settings.algorithm != "macqueen")


def _start_with_arrivals(
    rows: Any, start: np.ndarray, settings: KMeansSettings, recorder: Recorder
) -> tuple[Partition, Outcome]:
    partition = arrive(
        rows, start, [step.picked for step in recorder.steps if step.picked is not None], recorder
    )
    n_iter, converged = move_rows(partition, settings.max_iter - 1, recorder, foresees_shifts=False)
    return partition, Outcome(n_iter + 1, converged)


def _result(best: Partition, outcome: Outcome, recorder: Recorder) -> KMeansResult:
    labels, trace = best.final_labels(), Trace(recorder.steps)
    return KMeansResult(labels, best.centers.copy(), best.cost, *outcome, trace, np.array([best.cost]))


def _seed(
    rows: Data, n_clusters: int, settings: KMeansSettings, rng: np.random.Generator, recorder: Recorder
) -> np.ndarray:
    if not isinstance(settings.init, str):
        return settings.init
    saw_every_row = isinstance(rows, Rows)
    centers, count = np.empty((n_clusters, rows.shape[1])), 0
    for row, point in rows.search(partial(_picks, count=n_clusters, settings=settings), rng):
        centers[count] = point
        count += 1
        recorder.add_seed(centers[:count], row if saw_every_row else None)
    if saw_every_row:
        return centers[:count]
    centers[count:] = centers[0]  # Empty clusters, for any distinct rows that the sample missed.
    return centers


def _picks(
    rows: Rows, rng: np.random.Generator, *, count: int, settings: KMeansSettings
) -> Iterator[tuple[int, np.ndarray]]:
    for row in pick_rows(rows, count, settings.power, settings.init_trials, rng):
        yield row, rows.take(np.array([row]))[0]


def _proposals(
    rows: Data, best: Partition, settings: KMeansSettings, rng: np.random.Generator, sample_size: int | None
) -> Iterable[np.ndarray]:
    job = partial(escapes, centers=best.centers, max_iter=settings.max_iter, tol=settings.tol)
    found = rows.search(job, rng, sample_size)
    if isinstance(rows, Rows) and (sample_size is None or sample_size >= rows.shape[0]):
        return found
    return list(found)[-1:]  # Each costs a descent on all rows, so only a sample's best is tried.
