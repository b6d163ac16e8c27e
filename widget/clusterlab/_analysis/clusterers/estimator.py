"""Any object with ``fit_predict``, such as scikit-learn's DBSCAN."""

import copy
import inspect
import os
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from functools import partial
from threading import Semaphore, Thread
from typing import Any

import numpy as np

from clusterlab._analysis.clusterers.base import Clusterer, Count
from clusterlab._analysis.clusterers.imitation import imitate
from clusterlab._analysis.core.clustering import Clustering, from_labels
from clusterlab._analysis.core.controls import Control, Plain
from clusterlab._analysis.core.limits import MAX_CLUSTERS
from clusterlab._analysis.core.measured import MOST_GIVEN_ROWS
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._cached import cached
from clusterlab._findings import MISLEADING, Finding
from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.inputs import Matrix

_PREFIX = "estimator."  # Keeps its parameters apart from the explorer's own settings.
_NOT_ABOUT_CLUSTERS = ("n_jobs", "verbose", "verbose_interval", "copy", "copy_x", "memory", "warm_start")
_IN_TOOLBAR, _MOST_FITS_AT_ONCE = 2, 2
_SKLEARNS_MATRIX = (
    "precomputed"  # The value of its metric or affinity by which an estimator asks for a matrix.
)


@dataclass(frozen=True, eq=False)
class Template:
    """A private copy of the user's estimator. Each fit takes a copy of that in turn."""

    original: Any
    changes: dict[str, Any] = field(default_factory=dict)
    turns: dict[int, Semaphore] = field(default_factory=dict)
    """By process, since a forked child has none of the threads that hold its parent's."""
    serial: object = field(default_factory=object)

    @staticmethod
    def of(estimator: Any) -> "Template":
        if isinstance(estimator, type):
            raise TypeError(f"method must be an object, not a class. Call it: {estimator.__name__}().")
        try:
            return Template(copy.deepcopy(estimator))
        except Exception as error:
            raise TypeError(f"method is copied before use, but this one cannot be: {error}") from error

    @cached
    def key(self) -> tuple[object, str]:
        own = parameters_of(self.original)
        changed = [(name, value) for name, value in self.changes.items() if value != own[name]]
        return self.serial, repr(sorted(changed))

    @cached
    def parameters(self) -> dict[str, Any]:
        """The simple ones, in the order of the constructor's signature."""
        order = list(inspect.signature(type(self.original).__init__).parameters)
        values = {
            name: value.item() if isinstance(value, np.generic) else value
            for name, value in (parameters_of(self.original) | self.changes).items()
        }
        names = sorted(values, key=lambda name: order.index(name) if name in order else len(order))
        return {name: values[name] for name in names if isinstance(values[name], Plain)}

    def named(self, name: str) -> list[str]:
        """The parameters of this name, also those of a pipeline's steps."""
        return [each for each in self.parameters if each.rpartition("__")[2] == name]

    def values_of(self, name: str) -> list[Any]:
        return [self.parameters[each] for each in self.named(name)]

    def build(self, **settings: Any) -> Any:
        estimator, changes = copy.deepcopy(self.original), self.changes | settings
        if hasattr(estimator, "set_params"):
            estimator.set_params(**changes)
        elif changes:
            vars(estimator).update(changes)
        return estimator


def parameters_of(estimator: Any) -> dict[str, Any]:
    if hasattr(estimator, "get_params"):
        return estimator.get_params()
    return {
        name: value for name, value in getattr(estimator, "__dict__", {}).items() if name == name.strip("_")
    }


@dataclass(frozen=True)
class Estimator(Clusterer):
    estimator: Template | None = None
    n_clusters: Count = "auto"
    random_state: int = 0

    has_keywords, can_be_stopped = True, False

    @property
    def template(self) -> Template:
        if self.estimator is None:
            raise ValueError("There is no estimator. Set method to an object with fit_predict.")
        return self.estimator

    @property
    def label(self) -> str:  # type: ignore[override]
        return type(self.template.original).__name__

    @property
    def is_offered(self) -> bool:
        return self.estimator is not None

    @property
    def own_counts(self) -> dict[str, int]:
        """Its parameter for the number of clusters. A value of None there means that it finds its own."""
        values = self.template.parameters
        return {
            name: values[name] for name in self.template.named("n_clusters")[-1:] if type(values[name]) is int
        }

    @property
    def count(self) -> Count | None:
        return self.n_clusters if self.own_counts else None

    def build(self, *, is_seeded: bool = True) -> Any:
        """A copy with the slider's count. One that has no seed gets the explorer's, so that runs repeat."""
        counts = {} if self.n_clusters == "auto" else dict.fromkeys(self.own_counts, self.n_clusters)
        return self.template.build(
            **counts, **dict.fromkeys(self._unseeded if is_seeded else (), self.random_state)
        )

    def fit(self, space: FittedSpace) -> Clustering:
        estimator, matrix = self.build(), self._input(space)
        turns = self.template.turns.setdefault(os.getpid(), Semaphore(_MOST_FITS_AT_ONCE))
        try:
            labels = np.asarray(_cancellably(lambda: estimator.fit_predict(matrix.copy()), turns))
        except Exception as error:
            raise ValueError(f"{self.label} failed: {str(error) or type(error).__name__}") from error
        if (
            labels.shape != (space.n_rows,)
            or labels.dtype.kind not in "biuf"
            or (labels != labels // 1).any()
        ):
            raise ValueError(
                f"{self.label}.fit_predict must give a whole number for each of the {space.n_rows:,} rows, "
                f"but gave values of type {labels.dtype} in the shape {labels.shape}."
            )
        used = np.unique(labels[labels >= 0])
        if len(used) > MAX_CLUSTERS:
            raise ValueError(
                f"{self.label} found {len(used):,} clusters, and the explorer shows at most {MAX_CLUSTERS}. "
                "Change its parameters so that it finds fewer."
            )
        predictor = _cancellably(partial(imitate, estimator, matrix, labels), turns)
        return from_labels(space, labels, predictor=predictor, findings=self._other_distance(space))

    def _input(self, space: FittedSpace) -> Matrix:
        """One that asks for a precomputed matrix gets the explorer's distances, in the form that it reads."""
        if not self._takes_matrix(space):
            return space.matrix
        values, distances = self.template.values_of, space.measured.given
        if distances is None:
            distances = self._measure_pairs(space)
        # Two of scikit-learn's read an affinity as a similarity, and get the one that they make from points.
        if _SKLEARNS_MATRIX in values("affinity") and values("gamma"):
            return np.exp(-values("gamma")[-1] * distances**2)
        return -(distances**2) if _SKLEARNS_MATRIX in values("affinity") and values("damping") else distances

    def _measure_pairs(self, space: FittedSpace) -> np.ndarray:
        if space.n_rows > MOST_GIVEN_ROWS:
            raise ValueError(
                f"{self.label} asks for the distances between all rows, which the explorer holds for at most "
                f"{MOST_GIVEN_ROWS:,} rows, not {space.n_rows:,}. Give it a metric of its own."
            )
        rows = space.distance.prepare(space.matrix)
        distances = space.distance.between(rows, rows)
        np.fill_diagonal(distances, 0)  # Rounding leaves a trace there, which some estimators refuse.
        return distances

    def _takes_matrix(self, space: FittedSpace) -> bool:
        """A pipeline may make its own matrix from points, and a square table may be the matrix already."""
        names = [*self.template.named("metric"), *self.template.named("affinity")]
        asking = [name for name in names if str(self.template.parameters[name]).startswith(_SKLEARNS_MATRIX)]
        if space.measured.given is not None:
            return bool(asking)
        return space.width != space.n_rows and any("__" not in name for name in asking)

    def _other_distance(self, space: FittedSpace) -> list[Finding]:
        """A parameter such as ``eps`` is a length in the estimator's own metric, whatever the explorer's."""
        distance, names = space.distance, self.template.named("metric")
        own = self.template.values_of("metric")
        if (
            self._takes_matrix(space)
            or distance.is_euclidean
            or distance.name in own
            or (distance.fits_means and not own)
        ):
            return []
        text = f"{self.label} goes by its own distance, not {distance.label}."
        if not own:
            return [Finding("other distance", text, MISLEADING)]
        changes = {_PREFIX + name: distance.name for name in names}
        return [Finding("other distance", text, MISLEADING, f"Set its metric to {distance.name}", changes)]

    def controls(self, space: FittedSpace) -> list[Control]:
        hidden = [*self.own_counts, *self._unseeded]
        hidden += [each for name in _NOT_ABOUT_CLUSTERS for each in self.template.named(name)]
        shown = [(name, value) for name, value in self.template.parameters.items() if name not in hidden]
        controls = [Control(_PREFIX + name, name, value, f"{self.label}'s {name}") for name, value in shown]
        if not self.takes_count:  # Then its first parameters are what decides the number of clusters.
            for at, control in enumerate(controls[:_IN_TOOLBAR]):
                if at == 0 or control.value is not None:  # An empty one may take what cannot be typed.
                    controls[at] = replace(control, place="toolbar")
        seed = Control("random_state", "Seed", self.random_state, "Equal seeds give equal runs")
        return [*controls, seed] if self._unseeded else controls

    def adjust(self, changes: dict[str, Any]) -> dict[str, Any]:
        own = {name.removeprefix(_PREFIX): changes[name] for name in changes if name.startswith(_PREFIX)}
        for name, value in own.items():
            # JSON cannot tell 1.0 from 1, and has no infinity.
            if value == "inf" or (type(value) is int and type(self.template.parameters[name]) is float):
                own[name] = float(value)
        rest = {name: value for name, value in changes.items() if not name.startswith(_PREFIX)}
        return rest | {"estimator": replace(self.template, changes=self.template.changes | own)}

    @property
    def _unseeded(self) -> list[str]:
        return [
            name for name in self.template.named("random_state") if self.template.parameters[name] is None
        ]


def _cancellably(work: Callable[[], Any], turns: Semaphore) -> Any:
    """Another library has no checkpoints, so it runs on a thread that can be left behind."""
    future: Future[Any] = Future()

    def run() -> None:
        with turns:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work())
                except BaseException as error:
                    future.set_exception(error)

    Thread(target=run, name="clusterlab-estimator", daemon=True).start()
    try:
        while not wait([future], 0.05).done:
            checkpoint()
    finally:
        future.cancel()
    return future.result()
