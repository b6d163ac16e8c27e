"""A run's results in the shapes that users take away."""

from functools import partial
from typing import Any

import numpy as np

from clusterlab._analysis.profile import profile_table
from clusterlab._analysis.run import Run
from clusterlab._methods.kmeans import nearest_centers


def labels(run: Run) -> np.ndarray:
    return run.for_input_rows(run.clustering.labels, -1)


def to_frame(run: Run, names: dict[int, str], selection: np.ndarray) -> Any:
    clusters = labels(run)
    columns = {"cluster": clusters}
    if names:
        texts = [names.get(cluster, str(cluster)) for cluster in range(run.clustering.count)]
        columns["cluster_name"] = np.array([*texts, None], object)[clusters]  # The last entry serves -1.
    columns["silhouette"] = run.for_input_rows(run.silhouettes.values, np.nan)
    columns["runner_up"] = run.for_input_rows(run.silhouettes.runner_up, -1)
    scores = run.pca.scores
    columns["pc1"] = run.for_input_rows(scores[:, 0], np.nan)
    columns["pc2"] = run.for_input_rows(scores[:, 1] if scores.shape[1] > 1 else np.zeros(1), np.nan)
    columns["selected"] = np.zeros(run.source.n_rows, bool)
    columns["selected"][selection] = True
    return run.source.with_columns(columns)


def profile(run: Run, names: dict[int, str]) -> Any:
    return profile_table(run.source, run.prepared, run.clustering.labels, run.silhouettes.values, names)


def predict(run: Run, new: Any) -> Any:
    return run.prepared.map_rows(new, partial(nearest_centers, centers=run.clustering.centers))
