"""Which silhouettes are low enough to doubt a row's cluster."""

import numpy as np

from clusterlab._methods.silhouette import Silhouettes

_DOUBTFUL = 0.1


def doubtful_below(silhouettes: Silhouettes | np.ndarray) -> float:
    """The silhouette under which a row is doubtful: a quarter of the mean, to two places, from 0 to 0.1."""
    values = silhouettes.values if isinstance(silhouettes, Silhouettes) else np.asarray(silhouettes)
    known = values[~np.isnan(values)]
    return round(float(np.clip(known.mean() / 4, 0, _DOUBTFUL)), 2) if known.size else _DOUBTFUL
