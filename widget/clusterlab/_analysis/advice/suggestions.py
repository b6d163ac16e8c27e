"""Suggestions. Their labels come from the explorer's own methods, so their settings reproduce them."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from clusterlab._analysis.choose.shortlist import clusterer_of, find_shortlist
from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.data import read_data
from clusterlab._analysis.core.space import FittedSpace, Space
from clusterlab._analysis.core.stages import quietly, stage
from clusterlab._analysis.plan import fit
from clusterlab._analysis.run import Run
from clusterlab._findings import MISLEADING, WORTH_A_LOOK, Finding
from clusterlab._methods.distance_matrices import warn_if_distances
from clusterlab._methods.inputs import as_matrix, check_values
from clusterlab._methods.kmeans.settings import check_random_state
from clusterlab._methods.landscape import Relief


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

    k-means, Gaussian mixtures and HDBSCAN are tried, and judged alike by whether the rows thin out between
    the clusters. Past 10,000 rows, or fewer if they are wide, they are judged on a sample.

    Parameters
    ----------
    X : array-like, sparse matrix or table of shape (n_rows, n_columns)
        An array is taken as it is. A table is prepared as by ``ClusterExplorer``: its measurements are
        standardised, and rows with gaps are set aside. Distances are Euclidean.
    random_state : int, Generator or None
        The seed of the sample and the tests. The methods keep their default seed, as in the explorer.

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
    pairs = zip(find_shortlist(space, seed).picks, fit_picks(space, seed), strict=True)
    return [
        Suggestion(space.for_input_rows(clustering.labels, -1), dict(pick.settings), reason)
        for pick, (clustering, reason) in pairs
    ]


@stage("Fitting the suggestions")
def fit_picks(space: FittedSpace, seed: int) -> list[tuple[Clustering, str]]:
    """Each pick's clustering of all the kept rows, and its reason."""
    shortlist = find_shortlist(space, seed)
    sample_size = len(shortlist.positions) if len(shortlist.positions) < space.n_rows else None
    with quietly():
        fitted = [(pick, fit(space, clusterer_of(pick))) for pick in shortlist.picks]
    return [(clustering, pick.explain(clustering.count, sample_size)) for pick, clustering in fitted]


def changes_to_take(run: Run, rank: int) -> dict[str, Any]:
    return run.state.changes_for(clusterer_of(find_shortlist(run.space, 0).picks[rank]))


def find_better(run: Run) -> Finding | None:
    """The first suggestion, if it is clearly better than the clusters on screen."""
    is_handmade = run.state.tool or run.state.edits
    if is_handmade or run.outcome.error or not (shown := _outdone(run.space, run.clustering)):
        return None
    pick = find_shortlist(run.space, 0).picks[0]
    title, count = clusterer_of(pick).title, len(np.unique(pick.labels))
    # Noise comes first among the peaks. It has none, but it is no cut either.
    if not run.clustering.count or replace(shown, peaks=shown.peaks[-run.clustering.count :]).has_clear_peaks:
        text, gravity = f"{title} finds {count} clusters that are clearer than these.", WORTH_A_LOOK
    else:
        text, gravity = f"{run.outcome.title} cuts through clear groups. {title} finds {count}.", MISLEADING
    return Finding("clearer clusters", text, gravity, "Show them", changes_to_take(run, 0))


@stage(None)
def _outdone(space: FittedSpace, clustering: Clustering) -> Relief | None:
    return find_shortlist(space, 0).outdone(clustering.labels)
