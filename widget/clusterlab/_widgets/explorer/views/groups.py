"""The groups above the clusters: their names, their colours, and moving a cluster between them."""

from typing import TypedDict

import numpy as np

from clusterlab._analysis import editing
from clusterlab._analysis.core.clustering import from_labels, renumber
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import stage
from clusterlab._analysis.describe.profile import offered_names, profile_clusters
from clusterlab._analysis.identity.grouping import Grouping
from clusterlab._analysis.identity.outcome import Outcome
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.assign import read_names
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.requests import refusing


class Groups(TypedDict):
    """``ofClusters`` and ``colors`` have an entry for each cluster, and ``names`` for each group."""

    run: str
    ofClusters: list[int]
    colors: list[int]
    names: list[str | None]
    isCut: bool


class GroupOffers(TypedDict):
    run: str
    ofClusters: list[int]
    names: list[str | None]


def groups(shown: Outcome, grouping: Grouping | None) -> Groups | None:
    if grouping is None:
        return None
    names = [*map(grouping.naming.texts.get, range(grouping.count))]
    of_clusters = grouping.of_clusters.tolist()
    return Groups(
        run=shown.id, ofClusters=of_clusters, colors=grouping.colors, names=names, isCut=grouping.is_cut
    )


def group_offers(outcome: Outcome, grouping: Grouping | None) -> GroupOffers | None:
    if grouping is None:
        return None
    of_clusters = grouping.of_clusters.tolist()
    return GroupOffers(
        run=outcome.id, ofClusters=of_clusters, names=_offers(outcome.space, outcome, (*of_clusters,))
    )


def rename_group(session: Session, *, run: str, group: int, name: str) -> None:
    def edit(now: Run) -> Run:
        with refusing():
            grouping = editing.need_groups(now.showing(run))
            return editing.name_groups(
                now, read_names(grouping.naming.texts | {group: name}, grouping.count, "group")
            )

    session.change(edit)


def move_cluster(session: Session, *, run: str, cluster: int, group: int) -> None:
    def edit(now: Run) -> Run:
        with refusing():
            return editing.move(now.showing(run), cluster, group)

    session.change(edit)


def accept_names(session: Session, *, run: str) -> None:
    """Each cluster and group that has no name takes the one that is offered."""

    def edit(now: Run) -> Run:
        outcome, grouping = now.showing(run).outcome, now.grouping
        cards = profile_clusters(outcome.space, outcome.clustering, now.silhouettes)
        now = now.renaming(_filled(now.naming.texts, [card.offer for card in cards]))
        if grouping is None:
            return now
        offers = _offers(outcome.space, outcome, (*grouping.of_clusters.tolist(),))
        return editing.name_groups(now, _filled(grouping.naming.texts, offers))

    session.change(edit)


def _filled(texts: dict[int, str], offers: list[str | None]) -> dict[int, str]:
    new = {at: offer for at, offer in enumerate(offers) if offer and offer not in texts.values()}
    return dict(sorted((new | texts).items()))


@stage("Describing the groups")
def _offers(space: FittedSpace, outcome: Outcome, of_clusters: tuple[int, ...]) -> list[str | None]:
    labels = renumber(np.array(of_clusters, np.int16), outcome.clustering.labels)
    return offered_names(space, from_labels(space, labels))


GROUPS = View("_groups", lambda run: (run.shown, run.grouping), groups, requests=[rename_group, move_cluster])
OFFERS = View(
    "_group_offers",
    lambda run: (run.outcome, run.grouping),
    group_offers,
    "clusters",
    requests=[accept_names],
    is_tab=True,
    is_saved="never",
)
