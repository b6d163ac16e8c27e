"""``Clusterer``: the explorer's preparation and choice, as a scikit-learn estimator."""

from typing import Any, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from clusterlab._analysis.document.modelling import to_model
from clusterlab._analysis.document.remaking import settle
from clusterlab._analysis.settings.opening import open_table
from clusterlab._methods.distances import PRECOMPUTED
from clusterlab._methods.loss import Loss


class Clusterer(ClusterMixin, BaseEstimator):
    """Clusters a table as ``ClusterExplorer`` does with the same arguments, with no widget.

    Attributes
    ----------
    labels_
        Each row's cluster, with -1 for noise and for rows that were set aside.
    model_
        The ``Model`` that labels new rows. It may hold sample rows, as scikit-learn's own estimators do.
    method_, n_clusters_
        What ``"auto"`` came to.
    n_iter_
        The recorded steps of the run that was kept, or 1 for a method that has none.
    """

    def __init__(
        self,
        n_clusters: int | Literal["auto"] = "auto",
        *,
        method: Any = "auto",
        columns: Any = None,
        scale: str = "auto",
        missing: str = "auto",
        transform: Any = None,
        categories: Any = None,
        metric: str = "euclidean",
        exact: bool = False,
        kinds: Any = None,
        periods: Any = None,
        na_values: Any = None,
        batch: Any = None,
        n_components: int | None = None,
        init: Any = "k-means++",
        n_init: int = 1,
        loss: str | Loss = "squared",
        max_iter: int = 300,
        linkage: str = "ward",
        covariance: str = "full",
        min_cluster_size: int | Literal["auto"] = "auto",
        noise: str = "keep",
        random_state: int = 0,
    ) -> None:
        self.__dict__.update({name: value for name, value in locals().items() if name != "self"})

    @property
    def transform(self) -> Any:
        # scikit-learn would take an estimator with this attribute for a transformer.
        raise AttributeError("transform is a setting here. Read it with get_params().")

    @transform.setter
    def transform(self, value: Any) -> None:
        self.__dict__["transform"] = value

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        own = {name: vars(self)[name] for name in self._get_param_names()}
        inner = self.method.get_params() if deep and hasattr(self.method, "get_params") else {}
        return own | {f"method__{name}": value for name, value in inner.items()}

    def fit(self, X: Any, y: Any = None) -> Self:
        run = settle(open_table(self._checked(X, reset=True), self.get_params(deep=False)))
        self.labels_ = run.outcome.labels.astype(np.int64)
        self.method_, self.n_clusters_ = run.plan.method, run.clustering.count
        self.n_iter_ = run.outcome.n_steps
        self.model_ = to_model(run, keep_rows=True)
        return self

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.model_.predict(self._checked(X, reset=False))

    def _checked(self, X: Any, reset: bool) -> Any:
        """A table keeps its types and is matched by name. An array is checked in scikit-learn's words."""
        if hasattr(X, "columns") or (isinstance(X, dict) and not hasattr(X, "shape")):
            return validate_data(self, X, skip_check_array=True) if reset else X
        return validate_data(self, X, reset=reset, accept_sparse="csr", ensure_all_finite="allow-nan")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        tags.input_tags.pairwise = vars(self)["metric"] == PRECOMPUTED.name
        return tags
