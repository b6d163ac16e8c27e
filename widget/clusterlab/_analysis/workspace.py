"""One data set, and what has been worked out about it under any settings."""

from collections.abc import Hashable
from functools import lru_cache, partial
from itertools import count
from typing import Any

import numpy as np

from clusterlab._analysis import limits
from clusterlab._analysis.cache import Cache
from clusterlab._analysis.compare import read_labels
from clusterlab._analysis.settings import Settings, check_cluster_limit, fingerprint
from clusterlab._methods.inputs import check_cluster_count
from clusterlab._methods.kmeans import KMeansSettings
from clusterlab._tables import Prepared, Source, prepare

_serial_numbers = count()


class Workspace:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.cache = Cache(limits.CACHE_BYTES)
        self._serial_number = next(_serial_numbers)
        # A prepared matrix is as large as the data, so only the latest one is kept.
        self._prepare = lru_cache(maxsize=1)(partial(prepare, source))
        self.default_columns = [column.key for column in source.columns if column.role == "measurement"]
        self._labels: tuple[Any, tuple[np.ndarray, list[str]]] | None = None

    def space_key(self, settings: Settings) -> Hashable:
        """Equal for settings that cluster the same rows in the same space."""
        return self._serial_number, *self._preparation(settings)

    def prepared(self, settings: Settings) -> Prepared:
        return self._prepare(*self._preparation(settings))

    def _preparation(self, settings: Settings) -> tuple[Hashable, str, str]:
        columns = None if settings.columns == self.default_columns else settings.columns
        return fingerprint(columns), settings.scale, settings.missing

    def given_labels(self, settings: Settings) -> tuple[np.ndarray, list[str]]:
        """Another tool's labels as a code per input row, and the text of each code."""
        if self._labels is None or self._labels[0] is not settings.labels:
            self._labels = settings.labels, read_labels(settings.labels, self.source)
        return self._labels[1]

    def check(self, settings: Settings) -> None:
        """Raise ValueError or TypeError if these settings cannot work on this data."""
        prepared = self.prepared(settings)
        if settings.n_clusters != "auto":
            check_cluster_count(settings.n_clusters, prepared.n_rows)
        if settings.color_by is not None:
            self.source.column(settings.color_by)
        if settings.labels is not None:
            codes, levels = self.given_labels(settings)
            check_cluster_limit(len(levels))
            if (codes[prepared.rows] < 0).all():
                raise ValueError("labels marks every row as noise, so there is no cluster to inspect.")
        KMeansSettings(**settings.for_kmeans()).check_width(len(prepared.columns))
        if settings.has_starting_centers:
            _check_starting_centers(settings, prepared)


def _check_starting_centers(settings: Settings, prepared: Prepared) -> None:
    n_centers, n_columns = settings.init.shape
    remedy = "Give centres that match, or set init='k-means++'."
    if n_columns != len(prepared.columns):
        raise ValueError(f"init has {n_columns} columns, but {len(prepared.columns)} are clustered. {remedy}")
    if settings.method == "kmeans" and settings.n_clusters not in ("auto", n_centers):
        raise ValueError(f"init has {n_centers} centres, but n_clusters is {settings.n_clusters}. {remedy}")
    check_cluster_limit(check_cluster_count(n_centers, prepared.n_rows))
