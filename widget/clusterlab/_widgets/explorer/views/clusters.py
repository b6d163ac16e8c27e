"""The clusters' names and cards."""

from typing import TypedDict

from clusterlab._analysis.clustering import Clustering
from clusterlab._analysis.describe.profile import Profile, profile_clusters
from clusterlab._analysis.identity import Naming
from clusterlab._analysis.outcome import Outcome
from clusterlab._analysis.run import Run
from clusterlab._analysis.space import FittedSpace
from clusterlab._analysis.stages import stage
from clusterlab._methods.silhouette import Silhouettes
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.settings import read_names
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.requests import refusing


class ClusterNames(TypedDict):
    run: str
    names: list[str | None]
    flags: list[str | None]


class Profiles(TypedDict):
    run: str
    clusters: list[Profile]


def names(shown: Outcome, naming: Naming) -> ClusterNames:
    clusters = range(shown.clustering.count)
    texts, flags = list(map(naming.texts.get, clusters)), list(map(naming.flags.get, clusters))
    return ClusterNames(run=shown.id, names=texts, flags=flags)


def rename(session: Session, *, run: str, cluster: int, name: str) -> None:
    def edit(now: Run) -> Run:
        with refusing():
            return now.renaming(read_names(now.naming.texts | {cluster: name}, now.shown.clustering.count))

    session.change(lambda now: edit(now.showing(run)))


def profiles(outcome: Outcome, silhouettes: Silhouettes) -> Profiles:
    return Profiles(run=outcome.id, clusters=_describe(outcome.space, outcome.clustering, silhouettes))


@stage("Describing the clusters")
def _describe(space: FittedSpace, clustering: Clustering, silhouettes: Silhouettes) -> list[Profile]:
    return profile_clusters(space.source, space.coordinates, clustering.labels, silhouettes.values)


VIEWS = [
    View("_names", lambda run: (run.shown, run.naming), names, requests=[rename]),
    View("_profiles", lambda run: (run.outcome, run.silhouettes), profiles, "clusters", is_tab=True),
]
