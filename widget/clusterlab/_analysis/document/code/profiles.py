"""A cluster's *profile* is the mean and the deviation of a few columns, by which code finds it again."""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
from scipy import sparse

from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.space import FittedSpace, sample_rows
from clusterlab._analysis.core.stages import stage
from clusterlab._arrays import group_means
from clusterlab._model.summaries import FEWEST_ROWS

Profile: TypeAlias = Mapping[str, tuple[float, float]]

_COLUMNS, _MOST_VALUES, _FEWEST_SAMPLED = 3, 2_000_000, 2_000
_SHIFT, _STRETCH = 0.5, 1.5
"""A cluster fits if each mean is within half a deviation, and each deviation within half as much again.
A fresh sample of 50 rows passes that, and a half of the cluster or its union with another does not."""


def profiles_of(space: FittedSpace, clustering: Clustering) -> dict[int, Profile]:
    """A cluster of few rows has none, since that would give them away."""
    if space.measured.given is not None or not clustering.count:
        return {}
    sizes, means, deviations = _moments(space, clustering)
    middle = np.average(means, 0, sizes)
    spread = np.sqrt(np.average(deviations**2 + (means - middle) ** 2, 0, sizes))
    telling = np.argsort(-abs(means - middle) / np.where(spread > 0, spread, np.inf), kind="stable")
    return {
        cluster: {
            space.prepared.features[at].label: _rounded(means[cluster, at], deviations[cluster, at])
            for at in telling[cluster, :_COLUMNS].tolist()
        }
        for cluster in np.flatnonzero(sizes >= FEWEST_ROWS).tolist()
    }


def recognise(space: FittedSpace, clustering: Clustering, profiles: Mapping[int, Profile]) -> np.ndarray:
    """Which of the profiles each cluster is, or -1 unless they fit only each other."""
    if space.measured.given is not None or not (clustering.count and profiles):
        return np.full(clustering.count, -1)
    _, means, deviations = _moments(space, clustering)
    places = {feature.label: at for at, feature in enumerate(space.prepared.features)}
    fits = np.zeros((clustering.count, len(profiles)), bool)
    for at, profile in enumerate(profiles.values()):
        if profile and profile.keys() <= places.keys():
            columns, (mean, deviation) = [places[label] for label in profile], np.array([*profile.values()]).T
            found, slack = deviations[:, columns], 1e-6 * abs(mean)  # For a column that is constant.
            is_near = abs(means[:, columns] - mean) <= _SHIFT * deviation + slack
            is_as_wide = (found <= _STRETCH * deviation + slack) & (deviation <= _STRETCH * found + slack)
            fits[:, at] = (is_near & is_as_wide).all(axis=1)
    fits &= (fits.sum(axis=0) == 1) & (fits.sum(axis=1, keepdims=True) == 1)
    return np.where(fits.any(axis=1), np.array([*profiles])[fits.argmax(axis=1)], -1)


@stage(None)
def _moments(space: FittedSpace, clustering: Clustering) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    row_size = max(1, space.matrix.size // space.n_rows)
    sample = sample_rows(space.n_rows, max(_FEWEST_SAMPLED, _MOST_VALUES // row_size))
    rows, labels, count = space.prepared.original_rows(sample), clustering.labels[sample], clustering.count
    origin = 0 if sparse.issparse(rows) else rows[0]  # Squares would lose a small spread far from 0.
    rows = rows if sparse.issparse(rows) else rows - origin
    with np.errstate(all="ignore"):
        means, squares = (np.nan_to_num(group_means(each, labels, count)) for each in (rows, rows * rows))
        deviations = np.nan_to_num(np.sqrt(np.maximum(squares - means**2, 0)))
    return np.bincount(labels + 1, minlength=count + 1)[1:], means + origin, deviations


def _rounded(mean: float, deviation: float) -> tuple[float, float]:
    digits = 1 - int(np.floor(np.log10(deviation))) if deviation > 1e-9 * abs(mean) else None
    return (
        (float(f"{mean:.8g}"), 0.0)
        if digits is None
        else (round(float(mean), digits), round(float(deviation), digits))
    )
