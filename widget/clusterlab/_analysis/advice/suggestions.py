"""Suggestions. Their labels come from the explorer's own methods, so their settings reproduce them."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from clusterlab._analysis.choose.contest import rank_all
from clusterlab._analysis.choose.counts import MOST_OFFERED
from clusterlab._analysis.choose.picks import find_pick, settings_of
from clusterlab._analysis.clusterers.base import Clusterer, fit
from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.data import read_data
from clusterlab._analysis.core.judged import terrain_of, terrain_without_piles
from clusterlab._analysis.core.space import FittedSpace, Space
from clusterlab._analysis.core.stages import quietly, stage
from clusterlab._analysis.run import Run
from clusterlab._findings import MISLEADING, WORTH_A_LOOK, Finding
from clusterlab._methods.agreement import adjusted_rand_index, contingency_table
from clusterlab._methods.choose.columns import find_parting_columns
from clusterlab._methods.distance_matrices import warn_if_distances
from clusterlab._methods.inputs import as_matrix, check_values
from clusterlab._methods.kmeans.settings import check_random_state
from clusterlab._methods.landscape import SIGNIFICANT
from clusterlab._methods.trust import find_valleys
from clusterlab._tables.wording import count as count_of
from clusterlab._tables.wording import quoted_listing

_UNLIKE = 0.7  # An adjusted Rand index under which the user would draw other conclusions.
_NESTED = 0.95  # The share of the rows by which one clustering merely subdivides another.


class Fitted(NamedTuple):
    method: Clusterer
    clustering: Clustering
    reason: str


@dataclass(frozen=True, eq=False)
class Suggestion:
    """One way to cluster the rows.

    Attributes
    ----------
    labels
        Each row's cluster, counting from 0. A row that is set aside has -1.
    settings
        The keywords of ``ClusterExplorer`` that give these labels for the same data, prepared alike.
    reason
        What was found, in one sentence.
    """

    labels: np.ndarray = field(repr=False)
    settings: dict[str, Any]
    reason: str


def suggest(X: Any, *, random_state: int | np.random.Generator | None = 0) -> list[Suggestion]:
    """Find up to three really different clusterings, across methods and numbers of clusters.

    k-means, Gaussian mixtures, HDBSCAN and Leiden are tried, and judged alike: by how far the other methods
    agree, and whether the rows thin out between the clusters. Past 5,000 rows, or fewer if they are wide,
    they are judged on a sample.

    Parameters
    ----------
    X : array-like, sparse matrix or table of shape (n_rows, n_columns)
        An array is taken as it is. A table is prepared as by ``ClusterExplorer``: its measurements are
        standardised, and rows with gaps are set aside. Distances are Euclidean.
    random_state : int, Generator or None
        The seed of the sample. The methods keep their default seed, as in the explorer.

    Returns
    -------
    list of Suggestion
        Best first, each with ``labels``, ``settings`` and ``reason``. Empty if the rows show no groups.

    Examples
    --------
    >>> suggest([0, 1, 2, 10, 11, 12])[0].settings
    {'method': 'kmeans', 'n_clusters': 2}
    """
    check_random_state(random_state)
    data = read_data(as_matrix(X) if X is None else X)  # Given None, it would load an example.
    if not data.source.is_table and data.truth is None:
        check_values(matrix := as_matrix(X))
        warn_if_distances(matrix, 'ClusterExplorer with metric="precomputed"')
    is_seed = isinstance(random_state, int | np.integer)
    seed = random_state if is_seed else np.random.default_rng(random_state).integers(2**63)
    return list_suggestions(Space(data).fit(), int(seed))  # type: ignore[arg-type]


def list_suggestions(space: FittedSpace, seed: int = 0) -> list[Suggestion]:
    """Each call gives fresh values, which the user may edit."""
    return [
        Suggestion(space.for_input_rows(clustering.labels, -1), settings_of(method), reason)
        for method, clustering, reason in fit_picks(space, seed)
    ]


@stage("Fitting the suggestions")
def fit_picks(space: FittedSpace, seed: int) -> list[Fitted]:
    """Each pick's clustering of all the kept rows."""
    judged, fitted = rank_all(space, seed).judged, []
    sampled = f", judging by a sample of {len(judged.rows):,} rows" if judged.share < 1 else ""
    for pick in filter(None, (find_pick(space, rank, seed) for rank in range(MOST_OFFERED))):
        with quietly():
            clustering = fit(space, pick.clusterer)
        labels = clustering.labels[judged.rows]
        n_apart = int(find_valleys(terrain_of(judged.space), labels, clustering.count).are_apart.sum())
        borders = {0: "they touch or overlap", clustering.count: "the rows thin out between them"}.get(
            n_apart, f"the rows thin out around {n_apart} of them"
        )
        found = f"{pick.clusterer.subject} finds {pick.finds.format(clustering.count)}"
        if clustering.count > 1:
            fitted.append(Fitted(pick.clusterer, clustering, f"{found}, and {borders}{sampled}."))
    return fitted


def find_better(run: Run) -> Finding | None:
    """The chooser's winner, if it is clearly better than the clusters on screen, or else better columns."""
    if run.state.tool or run.state.edits or run.outcome.error:
        return None
    if run.plan.searches or not (outdone := _outdone(run.space, run.clustering)):
        return _drowned_groups(run.space)
    (best, count, are_cut), title = outdone, run.outcome.title
    if not are_cut:
        finder = f"With other settings, {title}" if best.title == title else best.title
        clearer = " that are clearer than these" if run.clustering.count else ""
        text = f"{finder} finds {count} clusters{clearer}."
    elif best.title == title:
        text = f"The rows fall into {count} clear groups, which these clusters cut through."
    else:
        text = f"{title} cuts through clear groups. {best.title} finds {count}."
    gravity = MISLEADING if are_cut else WORTH_A_LOOK
    return Finding("clearer clusters", text, gravity, "Show them", run.state.changes_for(best))


@stage("Comparing the methods")
def _outdone(space: FittedSpace, clustering: Clustering) -> tuple[Clusterer, int, bool] | None:
    """The winner, its count, and whether these clusters cut through its own.

    Its clusters must all have valleys between them. One split more or less is a matter of taste.
    """
    if not (pick := find_pick(space, 0)):
        return None
    judged = rank_all(space).judged
    with quietly():
        best = fit(space, pick.clusterer)
    ours, shown = best.labels[judged.rows], clustering.labels[judged.rows]
    if adjusted_rand_index(ours, shown) >= _UNLIKE or _differ_by_one_split(ours, shown):
        return None
    terrain = terrain_without_piles(judged.space)
    # That the winner was borne out by other methods is worth one standard error.
    if not best.count or find_valleys(terrain, ours, best.count).separation.min() < SIGNIFICANT - 1:
        return None
    is_clustered = shown >= 0
    are_cut = is_clustered.any() and not _lies_within(ours[is_clustered], shown[is_clustered])
    return (
        pick.clusterer,
        best.count,
        are_cut and not find_valleys(terrain, shown, clustering.count).are_apart.all(),
    )


@stage("Looking for groups in single columns")
def _drowned_groups(space: FittedSpace) -> Finding | None:
    ranking, features = rank_all(space), space.prepared.features
    within, is_plain = ranking.judged.space, all(each.kind == "measurement" for each in features)
    if not (is_plain and space.distance.is_euclidean and ranking.entries) or sparse.issparse(space.matrix):
        return None
    best = ranking.entries[0]
    if find_valleys(terrain_without_piles(within), best.labels, best.count).are_apart.any():
        return None
    parting = [features[at] for at in find_parting_columns(within.matrix)]
    if not parting or 2 * len(parting) > len(features):
        return None
    named, others = quoted_listing([each.label for each in parting]), len(features) - len(parting)
    text = f"The rows fall into groups in {named}, which {count_of(others, 'other column')} may drown."
    remedy = "Use only that column" if len(parting) == 1 else "Use only those columns"
    return Finding(
        "drowned groups", text, MISLEADING, remedy, {"columns": [each.column.key for each in parting]}
    )


def _differ_by_one_split(one: np.ndarray, other: np.ndarray) -> bool:
    coarse, fine = sorted((one, other), key=np.max)
    return coarse.max() > 0 and fine.max() == coarse.max() + 1 and _lies_within(fine, coarse)


def _lies_within(fine: np.ndarray, coarse: np.ndarray) -> bool:
    return bool(contingency_table(fine, coarse).max(axis=1).sum() >= _NESTED * len(fine))
