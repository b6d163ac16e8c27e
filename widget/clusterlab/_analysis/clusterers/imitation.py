"""An estimator's own ``predict`` as one of our predictors, since a model's file can hold no code."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from clusterlab._analysis.core.space import sample_rows
from clusterlab._methods.distances import EUCLIDEAN
from clusterlab._methods.inputs import Matrix, as_matrix
from clusterlab._methods.mixture.components import Components
from clusterlab._methods.neighbors import nearest_rows
from clusterlab._model.predictors import LikeliestComponent, NearestCenter, NearestRow, Predictor

_TRIED_ROWS = 2_000


def imitate(estimator: Any, matrix: Matrix, labels: np.ndarray) -> Predictor | None:
    """A predictor made of the fitted attributes that scikit-learn's conventions name.

    It must give the estimator's labels on sample rows, and what that predicts halfway between pairs of them.
    Its own labels count the estimator's clusters in order.
    """
    if not hasattr(estimator, "predict"):
        return None
    tried, used = sample_rows(len(labels), _TRIED_ROWS), np.unique(labels[labels >= 0])
    rows = matrix[tried]
    between = as_matrix((rows + rows[np.random.default_rng(0).permutation(len(tried))]) / 2)
    with suppress(Exception):  # Another library's attributes may mean anything, and then sample rows serve.
        for found in _candidates(estimator, matrix):
            if np.array_equal(found(rows), labels[tried]) and np.array_equal(
                found(between), estimator.predict(between.copy())
            ):
                numbers = np.arange(found.labels.max() + 1)
                return found.renumbered(np.where(np.isin(numbers, used), np.searchsorted(used, numbers), -1))
    return None


def _candidates(estimator: Any, matrix: Matrix) -> Iterator[Predictor]:
    if hasattr(estimator, "cluster_centers_"):
        centers = as_matrix(estimator.cluster_centers_)
        numbers = np.arange(len(centers))
        # Exemplars and medoids are rows of the data, and a model must say so.
        are_rows = not nearest_rows(matrix, centers, 1).distances.any()
        yield NearestRow(numbers, centers, EUCLIDEAN, None) if are_rows else NearestCenter(numbers, centers)
    if hasattr(estimator, "subcluster_centers_"):
        yield NearestCenter(
            np.asarray(estimator.subcluster_labels_), as_matrix(estimator.subcluster_centers_)
        )
    if hasattr(estimator, "covariance_type"):
        fitted = estimator.weights_, estimator.means_, estimator.covariances_, estimator.covariance_type
        yield LikeliestComponent.of(Components(*fitted))
