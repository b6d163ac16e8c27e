"""A whole fit: sample, start, climb, keep the best of the restarts, and label every row."""

import math
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from clusterlab._kernels.progress import portion
from clusterlab._methods.inputs import Matrix, check_cluster_count, check_integer, check_memory, check_values
from clusterlab._methods.kmeans import prepare
from clusterlab._methods.kmeans.engine import Moves
from clusterlab._methods.kmeans.recorder import StepListener
from clusterlab._methods.mixture.climb import Climber, Summit
from clusterlab._methods.mixture.components import Components, check_probabilities_fit
from clusterlab._methods.mixture.floors import variance_floors
from clusterlab._methods.mixture.passes import read_rows, work_per_row
from clusterlab._methods.mixture.recorder import MixtureStep, mixture_step
from clusterlab._methods.mixture.settings import CORRELATED, MixtureSettings, check_mixture
from clusterlab._methods.mixture.starts import from_centers, from_kmeans
from clusterlab._methods.trace import Trace

_PARAMETER_COPIES = 16  # Disclosure at once by the trace, the best run, the factors and the spans' moments.
_AFFORDABLE_STEP = 2e9  # Multiply-adds. Some tens of such steps take a few seconds on two cores.
_AFFORDABLE_ROWS = 1_000_000  # Beyond this, the start and the trace cost more than the arithmetic.


@dataclass(frozen=True, eq=False)
class MixtureResult:
    """The outcome of ``mixture``, with k components in d columns.

    Attributes
    ----------
    labels
        Each row's most likely component. Every component has a row.
    probabilities
        Rows x k: how likely each row is to have come from each component.
    weights, centers
        Each component's share of the whole, and its mean.
    covariances
        k x d x d if full, d x d if tied, k x d if diagonal, and k values if spherical.
    log_likelihood
        The mean over the rows of the log of the mixture's density.
    bic
        The Bayesian information criterion. Lower is better.
    n_iter
        How many updates led to the result.
    converged
        False if the run stopped at ``max_iter``.
    trace
        The steps that led to the result. ``trace.labels_at(i)`` replays them.
    """

    labels: np.ndarray = field(repr=False)
    probabilities: np.ndarray = field(repr=False)
    weights: np.ndarray
    centers: np.ndarray
    covariances: np.ndarray = field(repr=False)
    log_likelihood: float
    bic: float
    n_iter: int
    converged: bool
    trace: Trace = field(repr=False)

    @property
    def components(self) -> Components:
        """The parameters alone, which can label other rows."""
        last = self.trace[-1]
        assert isinstance(last, MixtureStep)
        return last.components


def fit_mixture(
    matrix: Matrix,
    n_clusters: int,
    settings: MixtureSettings,
    *,
    on_step: StepListener | None = None,
    sample_size: int | None = None,
) -> MixtureResult:
    """``mixture`` on an ``as_matrix`` matrix, without warnings.

    ``on_step`` gets a new list of the steps so far whenever there are more. It starts afresh with each
    restart, and when a component is dropped.

    With ``sample_size``, EM sees a sample of that many rows. The trace then names only those rows until
    one last assignment of the others, and all its costs are the sample's, scaled up to all rows. The
    result's ``log_likelihood`` and ``bic`` are those of all rows.
    """
    n_rows = matrix.shape[0]
    n_clusters = _check(matrix, n_clusters, settings)
    size = n_rows if sample_size is None else max(check_integer(sample_size, "sample_size"), n_clusters)
    rng = np.random.default_rng(settings.random_state)
    sample, positions = draw_sample(matrix, size, rng)
    climber = Climber(sample, positions, n_rows, variance_floors(sample), settings, on_step)
    summit = _best_of_restarts(climber, n_clusters, rng)

    components, steps = summit.components, summit.steps
    probabilities = np.empty((n_rows, len(components.centers)))
    labels, log_likelihood, _ = read_rows(matrix, components.densities(), probabilities=probabilities)
    if len(positions) < n_rows:
        others = np.delete(np.arange(n_rows, dtype=np.int32), positions)
        steps = [*steps, mixture_step("assign", components, steps[-1].cost, Moves(others, labels[others]))]
        if on_step:
            on_step(steps.copy())
    return MixtureResult(
        labels.astype(np.intp),
        probabilities,
        components.weights.copy(),
        components.centers.copy(),
        components.covariances.copy(),
        log_likelihood / n_rows,
        bic(components, log_likelihood, n_rows),
        summit.n_iter,
        summit.converged,
        Trace(steps),
    )


def mixture_sample_size(matrix: Matrix, n_clusters: int, covariance: str) -> int:
    """How many of the rows can be fitted in a few seconds, but no fewer than the components need."""
    n_rows, n_columns = matrix.shape
    affordable = int(_AFFORDABLE_STEP / work_per_row(n_clusters, n_columns, covariance in CORRELATED))
    in_matrices = {"full": n_clusters, "tied": 1}.get(covariance, 0) * 2 * n_columns
    return min(n_rows, max(min(affordable, _AFFORDABLE_ROWS), in_matrices, 20 * n_clusters))


def bic(components: Components, summed_log_likelihood: float, n_rows: int) -> float:
    return components.n_parameters * math.log(n_rows) - 2 * summed_log_likelihood


def draw_sample(matrix: Matrix, size: int, rng: np.random.Generator) -> tuple[Matrix, np.ndarray]:
    """At most ``size`` rows, in order, and their positions."""
    if size >= matrix.shape[0]:
        return matrix, np.arange(matrix.shape[0], dtype=np.int32)
    positions = np.sort(rng.choice(matrix.shape[0], size, replace=False)).astype(np.int32)
    return matrix[positions], positions


def _check(matrix: Matrix, n_clusters: int, settings: MixtureSettings) -> int:
    n_rows, n_columns = matrix.shape
    n_clusters = check_cluster_count(n_clusters, n_rows)
    if not isinstance(settings.init, str) and settings.init.shape != (n_clusters, n_columns):
        raise ValueError(
            f"init must have a row per cluster and a column per column of X, so the shape "
            f"{(n_clusters, n_columns)}, not {settings.init.shape}."
        )
    check_values(matrix)
    check_mixture(n_rows, n_columns, sparse.issparse(matrix), settings.covariance)
    is_full = settings.covariance == "full"
    remedy = "Use covariance='diag'" if is_full else "Keep fewer columns"
    check_memory(
        _PARAMETER_COPIES * 8 * n_clusters * n_columns * (n_columns if is_full else 1),
        f"Fitting {n_clusters:,} {settings.covariance} components of {n_columns:,} columns",
        f"{remedy}, or ask for fewer clusters.",
    )
    check_probabilities_fit(n_rows, n_clusters)
    return n_clusters


def _best_of_restarts(climber: Climber, n_clusters: int, rng: np.random.Generator) -> Summit:
    rows, settings = prepare(climber.matrix), climber.settings
    if not isinstance(settings.init, str):
        with portion(0, 0):
            start = from_centers(rows, settings.init)
        return climber.climb(*start)

    def restart(number: int) -> Summit:
        begun, midway, done = ((number + share) / settings.n_init for share in (0, 0.2, 1))
        with portion(begun, midway):
            # Refinement would lead most restarts back to the first one's centres.
            start = from_kmeans(rows, n_clusters, rng, refine=number == 0)
        with portion(midway, done):
            return climber.climb(*start)

    return max(map(restart, range(settings.n_init)), key=lambda summit: summit.log_likelihood)
