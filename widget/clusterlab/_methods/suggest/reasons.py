"""A suggestion in words."""

import numpy as np

from clusterlab._methods.suggest.landscape import Relief

_FINDS = {
    "kmeans": "k-means finds {} compact clusters",
    "mixture": "A mixture finds {} clusters, each with its own spread and tilt",
    "hdbscan": "HDBSCAN finds {} dense regions of any shape",
}


def explain(
    method: str, n_clusters: int, relief: Relief | None, *, is_mapped: bool, sample_size: int | None
) -> str:
    """Without a relief, the clusters are known to be separate."""
    found = _FINDS[method].format(n_clusters) + (" on the neighbour map" if is_mapped else "")
    if relief is None or np.isinf(relief.peaks).all():
        borders = "gaps lie between them"
    elif relief.has_peaks:
        borders = "the rows thin out between them"
    else:
        borders = "some of them touch or overlap"
    sampled = f", judging by a sample of {sample_size:,} rows" if sample_size else ""
    return f"{found}, and {borders}{sampled}."
