"""The card of one cluster against another."""

from typing import TypedDict

from clusterlab._analysis import editing
from clusterlab._analysis.describe.contrast import set_against
from clusterlab._analysis.describe.portraits import Portrait
from clusterlab._analysis.describe.profile import Profile, profile_selection
from clusterlab._analysis.identity.outcome import Outcome
from clusterlab._analysis.run import Run
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.requests import refusing


class Contrast(TypedDict):
    """``other`` is the portrait of the cluster that it is set against."""

    run: str
    cluster: int
    against: int
    profile: Profile
    other: Portrait | None


def contrast(outcome: Outcome, query: tuple[str, int, int] | None) -> Contrast | None:
    if query is None or query[0] != outcome.id:
        return None
    within, pair = set_against(outcome.space, outcome.clustering, *query[1:])
    profile = profile_selection(within, pair.labels == 0, None)
    other = profile.portrait and profile_selection(within, pair.labels == 1, None).portrait
    return Contrast(run=outcome.id, cluster=query[1], against=query[2], profile=profile, other=other)


def contrast_clusters(session: Session, *, run: str, cluster: int, against: int) -> None:
    def edit(now: Run) -> Run:
        with refusing():
            return now.querying("_contrast", (run, *editing.find_pair(now.showing(run), cluster, against)))

    session.change(edit)


VIEW = View(
    "_contrast",
    lambda run: (run.outcome, run.queries.get("_contrast")),
    contrast,
    "clusters",
    requests=[contrast_clusters],
    is_tab=True,
    is_saved="never",
)
