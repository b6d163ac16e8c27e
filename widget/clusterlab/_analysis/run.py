"""The results of one set of settings. Each is computed when first read, or found in the cache."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import Any, Generic, TypeVar

import numpy as np

from clusterlab._analysis import limits
from clusterlab._analysis.clustering import Clustering, from_kmeans, from_labels
from clusterlab._analysis.profile import Profile, profile_clusters
from clusterlab._analysis.projection import (
    AxisChoice,
    Projection,
    build_projection,
    count_components,
    read_axes,
)
from clusterlab._analysis.sampling import sample_rows
from clusterlab._analysis.settings import Settings, fingerprint
from clusterlab._analysis.tree import MicroClusters, Tree, exact_tree_rows, find_micro_clusters, grow_tree
from clusterlab._analysis.workspace import Workspace
from clusterlab._methods.distance_matrices import looks_like_distances
from clusterlab._methods.inputs import check_integer
from clusterlab._methods.kmeans import KMeansSettings, fit_kmeans
from clusterlab._methods.pca import PCAResult, fit_pca
from clusterlab._methods.silhouette import SAMPLE_SIZE, Silhouettes, measure_silhouettes
from clusterlab._methods.sweep import SweepResult, sweep_sample_size, sweep_stages
from clusterlab._methods.trace import Step

Result = TypeVar("Result")

SWEEP_STEP, SWEEP_MOST = 10, 50
SWEEP_CENTER_VALUES = 200_000

_serials = count()


class _Stage(Generic[Result]):
    def __init__(self, compute: Callable[["Run"], Result], key: Callable[["Run"], Hashable]) -> None:
        self._compute, self._key = compute, key

    def __get__(self, run: "Run", _: Any = None) -> Result:
        name = self._compute.__name__
        result = run.workspace.cache.fetch((name, self._key(run)), lambda: self._compute(run))
        vars(run)[name] = result  # Shadows this descriptor, and outlives the cache's copy.
        return result


def _stage(key: Callable[["Run"], Hashable]) -> Callable[[Callable[["Run"], Result]], _Stage[Result]]:
    """A result that runs with equal keys share. So a setting invalidates only the keys that hold it."""
    return lambda compute: _Stage(compute, key)


class Run:
    def __init__(self, workspace: Workspace, settings: Settings) -> None:
        self.serial = next(_serials)
        self.workspace = workspace
        self.settings = settings
        self.source = workspace.source
        self.prepared = workspace.prepared(settings)
        self.space_key = workspace.space_key(settings)
        self.given_labels = None if settings.labels is None else workspace.given_labels(settings)

    def has(self, stage: str) -> bool:
        return stage in vars(self)

    def on_steps(self, steps: Sequence[Step]) -> None:
        """Hears of k-means's steps so far. Subclasses show them."""

    def on_sweep(self, sweep: SweepResult) -> None:
        """Hears of each partial sweep. Subclasses show them."""

    def with_method(self, method: str) -> "Run":
        """Another method's run, with as many clusters as this one found."""
        settings = replace(self.settings, method=method, n_clusters=self.clustering.count, init="k-means++")
        return Run(self.workspace, settings)

    def for_input_rows(self, values: np.ndarray, fill: Any) -> np.ndarray:
        """Spread one value per prepared row over the input's rows."""
        spread = np.full(self.source.n_rows, fill)
        spread[self.prepared.rows] = values
        return spread

    def is_sampled_past(self, n_rows: int) -> bool:
        return self.prepared.n_rows > n_rows and not self.settings.exact

    @_stage(lambda run: run.space_key)
    def drawn(self) -> np.ndarray | slice:
        """The prepared rows that the browser gets."""
        n_rows = self.prepared.n_rows
        return sample_rows(n_rows, limits.DRAWN_ROWS) if n_rows > limits.DRAWN_ROWS else slice(None)

    def drawn_row(self, row: int) -> int:
        """The prepared row that the browser knows by this number."""
        check_integer(row, "row", lowest=0)
        return range(self.prepared.n_rows)[row] if isinstance(self.drawn, slice) else int(self.drawn[row])

    @_stage(lambda run: run.space_key)
    def pca(self) -> PCAResult:
        n_components = count_components(self.prepared)
        return fit_pca(self.prepared.matrix, n_components, n_scores=min(2, n_components))

    @_stage(lambda run: run.space_key)
    def looks_like_distances(self) -> bool:
        prepared = self.prepared
        is_square = prepared.n_rows == len(prepared.columns) and not self.source.is_sparse
        return looks_like_distances(
            np.column_stack([prepared.original_column(index) for index in range(prepared.n_rows)])
            if is_square
            else prepared.matrix
        )

    @cached_property
    def has_chosen_axes(self) -> bool:
        """False once the columns have changed so that the chosen axes no longer exist."""
        try:
            read_axes(self.settings.axes, self.prepared)
        except ValueError:
            return False
        return self.settings.axes is not None

    @cached_property
    def axes(self) -> tuple[AxisChoice, ...]:
        return read_axes(self.settings.axes if self.has_chosen_axes else None, self.prepared)

    @_stage(lambda run: (run.space_key, run.axes))
    def projection(self) -> Projection:
        return build_projection(self.prepared, self.pca, self.axes)

    @property
    def sweep_sample(self) -> int | None:
        """How many rows the sweep samples, or None if it takes all."""
        size = sweep_sample_size(self.prepared.matrix)
        return size if self.is_sampled_past(size) else None

    @property
    def sweep_key(self) -> Hashable:
        return self.space_key, self._sweep_range, self.sweep_sample

    @property
    def _sweep_range(self) -> range:
        asked = 0 if self.settings.n_clusters == "auto" else self.settings.n_clusters
        affordable = max(SWEEP_STEP, SWEEP_CENTER_VALUES // len(self.prepared.positions))
        most = min((asked // SWEEP_STEP + 1) * SWEEP_STEP, SWEEP_MOST, affordable, self.prepared.n_rows)
        return range(1, most + 1)

    @_stage(lambda run: run.sweep_key)
    def sweep(self) -> SweepResult:
        return self._sweep_until(lambda _: False)

    @_stage(lambda run: run.sweep_key)
    def suggested(self) -> int:
        return self._sweep_until(lambda sweep: sweep.suggested is not None).suggested or 1

    def _sweep_until(self, is_enough: Callable[[SweepResult], bool]) -> SweepResult:
        # One generator serves both callers, so the sweep goes on from where the suggestion left it.
        if not self.has("_sweep_stages"):
            self._sweep_stages = sweep_stages(
                self.prepared.matrix, self._sweep_range, sample_size=self.sweep_sample
            )
        stages = vars(self).pop("_sweep_stages")  # A cancelled generator is spent, so it is not put back.
        for self._latest_sweep in stages:
            self.on_sweep(self._latest_sweep)
            if is_enough(self._latest_sweep):
                self._sweep_stages = stages
                break
        return self._latest_sweep

    @property
    def uses_suggestion(self) -> bool:
        settings = self.settings
        is_fixed = settings.method == "labels" or (
            settings.method == "kmeans" and settings.has_starting_centers
        )
        return settings.n_clusters == "auto" and not is_fixed

    @property
    def n_clusters(self) -> int:
        """How many clusters k-means or the tree is asked for."""
        if self.uses_suggestion:
            return min(max(2, self.suggested), self.prepared.n_rows)
        return len(self.settings.init) if self.settings.n_clusters == "auto" else self.settings.n_clusters

    @_stage(lambda run: run.space_key)
    def micro_clusters(self) -> MicroClusters:
        return find_micro_clusters(self.prepared.matrix)

    @property
    def tree_is_approximate(self) -> bool:
        return self.is_sampled_past(exact_tree_rows(self.prepared.matrix))

    @property
    def tree_key(self) -> Hashable:
        return self.space_key, self.settings.linkage, self.tree_is_approximate

    @_stage(lambda run: run.tree_key)
    def tree(self) -> Tree:
        micro_clusters = self.micro_clusters if self.tree_is_approximate else None
        return grow_tree(self.prepared.matrix, self.settings.linkage, micro_clusters)

    @property
    def clustering_key(self) -> Hashable:
        if self.settings.method == "labels" and self.given_labels:
            return self.space_key, fingerprint(self.given_labels[0])
        if self.settings.method == "tree":
            return self.tree_key, self.n_clusters
        options = tuple(map(fingerprint, self.settings.for_kmeans().values()))
        return self.space_key, self.n_clusters, options, self.is_sampled_past(limits.REFINE_ROWS)

    @_stage(lambda run: run.clustering_key)
    def clustering(self) -> Clustering:
        matrix, options = self.prepared.matrix, self.settings.for_kmeans()
        if self.settings.method == "labels":
            return from_labels(matrix, self.given_clusters()[0])
        if self.settings.method == "tree":
            return from_labels(matrix, self.tree.cut(self.n_clusters)).ordered_along(self.pca.components[0])
        if self.settings.has_starting_centers:
            options["init"] = self.prepared.from_original(self.settings.init)
        result = fit_kmeans(
            matrix,
            self.n_clusters,
            KMeansSettings(**options),
            on_step=self.on_steps,
            refine_sample=limits.REFINE_ROWS if self.is_sampled_past(limits.REFINE_ROWS) else None,
        )
        clustering = from_kmeans(result)
        return (
            clustering
            if self.settings.has_starting_centers
            else clustering.ordered_along(self.pca.components[0])
        )

    @property
    def n_steps(self) -> int:
        return len(self.clustering.kmeans.trace) if self.clustering.kmeans else 1

    def given_clusters(self) -> tuple[np.ndarray, list[str]]:
        """The given labels of the prepared rows, without the levels that only set-aside rows have."""
        assert self.given_labels is not None
        codes, levels = self.given_labels
        codes = codes[self.prepared.rows]
        used = np.unique(codes[codes >= 0])
        return np.where(codes < 0, -1, np.searchsorted(used, codes)), [levels[code] for code in used]

    @property
    def silhouettes_key(self) -> Hashable:
        return self.clustering_key, self.is_sampled_past(limits.EXACT_SILHOUETTE_ROWS)

    @_stage(lambda run: run.silhouettes_key)
    def silhouettes(self) -> Silhouettes:
        sample_size = SAMPLE_SIZE if self.is_sampled_past(limits.EXACT_SILHOUETTE_ROWS) else None
        return measure_silhouettes(self.prepared.matrix, self.clustering.labels, sample_size=sample_size)

    @_stage(lambda run: run.silhouettes_key)
    def profiles(self) -> list[Profile]:
        return profile_clusters(self.source, self.prepared, self.clustering.labels, self.silhouettes.values)
