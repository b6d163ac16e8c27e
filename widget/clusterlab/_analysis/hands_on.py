"""What the hands-on tools show of a run's workings."""

import numpy as np

from clusterlab._analysis.run import Run
from clusterlab._methods.kmeans import KMeansSettings, fit_kmeans, prepare
from clusterlab._methods.metrics import distances, prepare_rows

RESTARTS = 100

_MOST_ROWS = {"paint": 5_000, "seeding": 5_000, "silhouette": 5_000, "pca": 5_000, "merges": 1_000}
_MOST_SEEDING_CLUSTERS = 50
_OWN_AXES = [("column", 0), ("column", 1)]


def obstacle(run: Run) -> str | None:
    """Why the run's tool cannot work on it, if that is so."""
    settings, tool, kind = run.settings, run.settings.tool, run.projection.kind
    if run.prepared.n_rows > _MOST_ROWS.get(str(tool), np.inf):
        return f"This tool draws every row, so it takes at most {_MOST_ROWS[str(tool)]:,}. Pass a sample."
    if tool == "paint":
        if len(run.source.columns) != 2 or [(axis.kind, axis.index) for axis in run.axes] != _OWN_AXES:
            return "Painting needs data of just two columns, drawn on their own axes."
        if settings.labels is not None or run.prepared.scale == "unit-rows":
            return "Painting cannot go with given labels, or with rows of unit length."
    if tool == "seeding":
        if settings.method != "kmeans" or settings.has_starting_centers or settings.algorithm == "exact":
            return "Nothing is seeded in this run. Choose k-means and one of its starts."
        if run.n_clusters > _MOST_SEEDING_CLUSTERS:
            return f"This tool takes at most {_MOST_SEEDING_CLUSTERS} clusters."
    if tool == "silhouette" and run.clustering.count < 2:
        return "The silhouette is undefined for one cluster."
    if tool == "pca" and kind == "strip":
        return "Turning a line needs two columns."
    if tool == "merges" and run.prepared.n_rows < 2:
        return "One row has nothing to merge with."
    return None


def seeding_gaps(run: Run) -> np.ndarray:
    """After each pick, every row's D(x) as a share of the largest."""
    assert run.clustering.kmeans is not None
    rows = prepare(run.prepared.matrix)
    gaps = np.sqrt([rows.gaps(step.centers) for step in run.clustering.kmeans.trace if step.kind == "seed"])
    widest = gaps.max(axis=1, keepdims=True)
    return gaps / np.where(widest > 0, widest, 1)


def restart_costs(run: Run, power: float) -> np.ndarray:
    """The final costs of many runs that seed with D(x) to this power, and are not refined."""
    trials, loss = run.settings.init_trials, run.settings.loss
    settings = KMeansSettings(init_power=power, init_trials=trials, n_init=RESTARTS, refine=False, loss=loss)
    return run.workspace.cache.fetch(
        ("restart_costs", run.space_key, run.n_clusters, settings),
        lambda: fit_kmeans(run.prepared.matrix, run.n_clusters, settings).restart_costs,
    )


def defining_pairs(run: Run) -> np.ndarray | None:
    """For each merge of single or complete linkage, the two rows whose distance is its height."""
    choose = {"single": np.argmin, "complete": np.argmax}.get(run.settings.linkage)
    if choose is None:
        return None
    rows = prepare_rows(run.prepared.matrix, "euclidean")
    between, members, pairs = distances(rows, rows, "euclidean"), [[row] for row in range(rows.shape[0])], []
    for left, right in run.tree.merges[:, :2].astype(int):
        first, second = divmod(
            int(choose(between[np.ix_(members[left], members[right])])), len(members[right])
        )
        pairs.append((members[left][first], members[right][second]))
        members.append(members[left] + members[right])
    return np.array(pairs)


def centers_at(run: Run, step: int) -> dict[int, np.ndarray]:
    """The centres that exist at a step, by their clusters' numbers."""
    clustering = run.clustering
    if clustering.kmeans is None:
        return dict(enumerate(clustering.centers))
    trace = clustering.kmeans.trace
    return dict(zip(clustering.numbers_in(trace).tolist(), trace[step].centers, strict=False))
