"""A run's results in the shapes that users take away."""

from typing import Any

import numpy as np

from clusterlab._analysis.advice.trust import trust_of
from clusterlab._analysis.describe.contrast import set_against
from clusterlab._analysis.describe.groups import Groups
from clusterlab._analysis.describe.tables import all_markers, marker_table, profile_table
from clusterlab._analysis.editing import find_cluster, find_pair
from clusterlab._analysis.run import Run
from clusterlab._tables.read import annotated


def to_frame(run: Run) -> Any:
    space, names = run.space, run.naming.texts
    clusters = space.for_input_rows(run.clustering.labels, -1)
    columns = {"cluster": clusters}
    if names:
        texts = [names.get(cluster, str(cluster)) for cluster in range(run.clustering.count)]
        columns["cluster_name"] = np.array([*texts, None], object)[clusters]  # The last entry serves -1.
    if grouping := run.grouping:
        columns["group"] = grouping.labels.astype(clusters.dtype)
        if grouping.naming.names:
            columns["group_name"] = np.array([*grouping.texts(), None], object)[grouping.labels]
    columns["silhouette"] = space.for_input_rows(run.silhouettes.values, np.nan)
    columns["runner_up"] = space.for_input_rows(run.silhouettes.runner_up, -1)
    for name, values in run.clustering.row_values.items():
        columns[name] = space.for_input_rows(values, np.nan)
    scores = space.pca.scores
    columns["pc1"] = space.for_input_rows(scores[:, 0], np.nan)
    columns["pc2"] = space.for_input_rows(scores[:, 1] if scores.shape[1] > 1 else np.zeros(1), np.nan)
    columns["selected"] = run.state.selection.mask if run.state.selection else np.zeros(len(clusters), bool)
    return space.source.with_columns(columns)


def profile(run: Run) -> Any:
    return profile_table(run.space, run.clustering, run.silhouettes.values, run.naming.texts)


def markers(run: Run, cluster: Any = None, against: Any = None) -> Any:
    if against is None:
        found = dict(enumerate(all_markers(run.space, run.clustering)))
        found = found if cluster is None else {(at := find_cluster(run, cluster)): found[at]}
    elif cluster is None:
        raise TypeError("against needs a cluster to set against it, as in markers(0, against=1).")
    else:
        one, other = find_pair(run, cluster, against)
        found = {one: all_markers(*set_against(run.space, run.clustering, one, other))[0]}
    return marker_table(run.space, found, run.naming.texts, trust_of(run).verdicts)


def trust(run: Run) -> Any:
    found = trust_of(run)
    return run.space.source.new_table(
        {
            "cluster": np.arange(len(found.verdicts)),
            "stability": found.stability.copy(),
            "separation": found.separation.copy(),
            "verdict": np.array(found.verdicts, object),
        }
    )


def annotate(run: Run, cells: Any, key: str) -> None:
    names = [run.naming.texts.get(cluster, str(cluster)) for cluster in range(run.clustering.count)]
    annotated.annotate(
        cells, key, run.space.source, run.space.for_input_rows(run.clustering.labels, -1), names
    )


def centers(run: Run) -> np.ndarray:
    space, clustering = run.space, run.clustering
    # The rows' lengths cannot be put back, nor their other components, so these are plain means.
    if space.distance.row_form or space.in_columns is not space.coordinates:
        return space.prepared.to_shown(
            Groups(space.prepared, clustering.labels, clustering.count).original_means
        )
    return space.coordinates.to_original(clustering.centers)
