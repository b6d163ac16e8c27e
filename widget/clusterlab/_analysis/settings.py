"""Everything that a user can set on the explorer, as one frozen value."""

import hashlib
from collections.abc import Hashable
from dataclasses import dataclass, fields
from typing import Any, Literal

import numpy as np

from clusterlab._analysis.limits import MAX_CLUSTERS
from clusterlab._methods.inputs import check_choice, check_integer
from clusterlab._methods.kmeans import KMeansSettings
from clusterlab._methods.trees import LINKAGES
from clusterlab._tables.prepared import MISSING, SCALES

METHODS = ("kmeans", "tree", "labels")
TOOLS = ("centers", "paint", "seeding", "silhouette", "merges", "pca")
KMEANS_SETTINGS = tuple(field.name for field in fields(KMeansSettings))


@dataclass(frozen=True, eq=False)
class Settings:
    """Checks what it can without the data. ``Workspace.check`` does the rest.

    ``ClusterExplorer`` documents the fields. An array in ``init`` is in the input's own units.
    """

    n_clusters: int | Literal["auto"] = "auto"
    columns: Any = None
    color_by: Any = None
    scale: str = "auto"
    missing: str = "drop"
    method: str = "kmeans"
    labels: Any = None
    linkage: str = "ward"
    axes: Any = None
    exact: bool = False
    init: Any = "k-means++"
    init_power: float = 2.0
    init_trials: int | None = None
    n_init: int = 1
    refine: bool = True
    algorithm: str = "lloyd"
    loss: Any = "squared"
    max_iter: int = 300
    tol: float = 1e-4
    random_state: int = 0
    tool: str | None = None

    def __post_init__(self) -> None:
        if isinstance(self.n_clusters, str):
            if self.n_clusters != "auto":
                raise ValueError(f"n_clusters must be a whole number or 'auto', not {self.n_clusters!r}.")
        else:
            check_cluster_limit(check_integer(self.n_clusters, "n_clusters"))
        check_choice(self.scale, "scale", SCALES)
        check_choice(self.missing, "missing", MISSING)
        check_choice(self.method, "method", METHODS)
        check_choice(self.linkage, "linkage", LINKAGES)
        if self.tool is not None:
            check_choice(self.tool, "tool, unless it is None,", TOOLS)
        # Only a whole-number seed lets results be cached, and rebuilt by to_code().
        check_integer(self.random_state, "random_state", lowest=0)
        if not isinstance(self.exact, bool | np.bool_):
            raise TypeError(f"exact must be True or False, not {self.exact!r}.")
        if self.method == "labels" and self.labels is None:
            raise ValueError("method is 'labels', but no labels were given. Set labels first.")
        KMeansSettings(**self.for_kmeans())

    def for_kmeans(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in KMEANS_SETTINGS}

    @property
    def has_starting_centers(self) -> bool:
        return not isinstance(self.init, str)


SETTING_NAMES = tuple(field.name for field in fields(Settings))


def check_cluster_limit(count: int) -> None:
    if count > MAX_CLUSTERS:
        raise ValueError(
            f"The explorer shows at most {MAX_CLUSTERS} clusters, not {count:,}. "
            "The functions, such as cl.kmeans, have no such limit."
        )


def fingerprint(value: Any) -> Hashable:
    """A value as part of a cache key."""
    if isinstance(value, np.ndarray):
        return value.shape, hashlib.blake2b(value.tobytes(), digest_size=16).digest()
    return tuple(value) if isinstance(value, list) else value
