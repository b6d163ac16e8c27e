"""See and steer clustering in JupyterLab."""

import importlib as _importlib
import importlib.util as _util
import typing as _typing

from clusterlab import datasets
from clusterlab._analysis.advice.suggestions import suggest
from clusterlab._analysis.choose.sweep import sweep
from clusterlab._methods.consistency import consistency, hausdorff
from clusterlab._methods.cost import cost
from clusterlab._methods.density import hdbscan
from clusterlab._methods.kmeans import kmeans
from clusterlab._methods.leiden import leiden
from clusterlab._methods.loss import Loss
from clusterlab._methods.mixture import mixture
from clusterlab._methods.neighbor_map import neighbor_map
from clusterlab._methods.pca import pca
from clusterlab._methods.seeding import seed_centers
from clusterlab._methods.silhouette import silhouette_samples
from clusterlab._methods.trees import cut_tree, linkage
from clusterlab._model.model import Model

if _typing.TYPE_CHECKING:
    from clusterlab._estimator import Clusterer as Clusterer
    from clusterlab._widgets.explorer.widget import ClusterExplorer
    from clusterlab._widgets.lab.widget import ConsistencyLab
    from clusterlab._widgets.walkthrough import Walkthrough

__all__ = [
    "ClusterExplorer",
    "ConsistencyLab",
    "Loss",
    "Model",
    "Walkthrough",
    "consistency",
    "cost",
    "cut_tree",
    "datasets",
    "hausdorff",
    "hdbscan",
    "kmeans",
    "leiden",
    "linkage",
    "mixture",
    "neighbor_map",
    "pca",
    "seed_centers",
    "silhouette_samples",
    "suggest",
    "sweep",
]
if _util.find_spec("sklearn"):  # A star import must work without it.
    __all__ += ["Clusterer"]

# A program that only computes or predicts need not wait for IPython and the widgets.
_LAZY = {
    "ClusterExplorer": "_widgets.explorer.widget",
    "Clusterer": "_estimator",
    "ConsistencyLab": "_widgets.lab.widget",
    "Walkthrough": "_widgets.walkthrough",
}


def __getattr__(name: str) -> _typing.Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = _importlib.import_module(f"{__name__}.{_LAZY[name]}")
    return globals().setdefault(name, getattr(module, name))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
