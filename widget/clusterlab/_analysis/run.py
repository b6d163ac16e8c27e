"""The results of one set of settings. Each is computed when first read, or found in the cache."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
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
from clusterlab._methods.kmeans import KMeansSettings, fit_kmeans
from clusterlab._methods.lookalikes import looks_like_distances
from clusterlab._methods.pca import PCAResult, fit_pca
from clusterlab._methods.silhouette import Silhouettes, measure_silhouettes
from clusterlab._methods.sweep import SweepResult, sweep_stages
from clusterlab._methods.trace import Step

Result = TypeVar("Result")

SWEEP_STEP, SWEEP_MOST = 10, 50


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

    @property
    def axes(self) -> tuple[AxisChoice, ...]:
        try:
            return read_axes(self.settings.axes, self.prepared)
        except ValueError:  # The columns have changed since these axes were chosen.
            return read_axes(None, self.prepared)

    @_stage(lambda run: (run.space_key, run.axes))
    def projection(self) -> Projection:
        return build_projection(self.prepared, self.pca, self.axes)

    @property
    def sweep_key(self) -> Hashable:
        return self.space_key, self._sweep_range, self.is_sampled_past(limits.SWEEP_ROWS)

    @property
    def _sweep_range(self) -> range:
        asked = 0 if self.settings.n_clusters == "auto" else self.settings.n_clusters
        most = min((asked // SWEEP_STEP + 1) * SWEEP_STEP, SWEEP_MOST, self.prepared.n_rows)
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
            sample_size = limits.SWEEP_ROWS if self.is_sampled_past(limits.SWEEP_ROWS) else None
            self._sweep_stages = sweep_stages(self.prepared.matrix, self._sweep_range, sample_size=sample_size)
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
        is_fixed = settings.method == "labels" or (settings.method == "kmeans" and settings.has_starting_centers)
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
        return clustering if self.settings.has_starting_centers else clustering.ordered_along(self.pca.components[0])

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
        sample_size = limits.SILHOUETTE_SAMPLE if self.is_sampled_past(limits.EXACT_SILHOUETTE_ROWS) else None
        return measure_silhouettes(self.prepared.matrix, self.clustering.labels, sample_size=sample_size)

    @_stage(lambda run: run.silhouettes_key)
    def profiles(self) -> list[Profile]:
        return profile_clusters(self.source, self.prepared, self.clustering.labels, self.silhouettes.values)
