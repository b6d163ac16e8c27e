"""The clusters' names and cards."""

from collections.abc import Mapping
from typing import TypedDict

from clusterlab._analysis.describe.describers import find_describers, has_terms
from clusterlab._analysis.describe.differences import Marker
from clusterlab._analysis.describe.groups import SAMPLE_ROWS
from clusterlab._analysis.describe.keywords import find_texts
from clusterlab._analysis.describe.portraits import find_portrayer
from clusterlab._analysis.describe.profile import (
    Profile,
    can_pin,
    choose_pins,
    pinned_markers,
    profile_clusters,
)
from clusterlab._analysis.identity.names import Naming
from clusterlab._analysis.identity.outcome import Outcome
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.assign import read_names
from clusterlab._methods.silhouette import Silhouettes
from clusterlab._tables.wording import quote
from clusterlab._widgets.explorer.disclosure import Disclosure
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.requests import Refusal, refusing

LONGEST_MENU = 200


class ClusterNames(TypedDict):
    run: str
    names: list[str | None]
    flags: list[str | None]


class Profiles(TypedDict):
    """``pinned`` has each cluster's figures for the ``pins``. Too many ``pinChoices`` for a menu are null.

    ``columns`` are all that the cards draw on, and ``quoted`` is the one whose texts they give in full.
    """

    run: str
    clusters: list[Profile]
    nNoise: int
    isSampled: bool
    pins: list[str]
    pinned: list[list[Marker]]
    pinChoices: list[str] | None
    columns: list[str]
    quoted: str | None


def names(shown: Outcome, naming: Naming) -> ClusterNames:
    clusters = range(shown.clustering.count)
    texts, flags = list(map(naming.texts.get, clusters)), list(map(naming.flags.get, clusters))
    return ClusterNames(run=shown.id, names=texts, flags=flags)


def rename(session: Session, *, run: str, cluster: int, name: str) -> None:
    def edit(now: Run) -> Run:
        with refusing():
            texts = read_names(now.naming.texts | {cluster: name}, now.shown.clustering.count)
        return now.renaming(texts, renewed=cluster if cluster in now.naming.flags else None)

    session.change(lambda now: edit(now.showing(run)))


def profiles(
    outcome: Outcome, silhouettes: Silhouettes, color_by: object, clicks: Mapping[str, bool]
) -> Profiles:
    space = outcome.space
    clusters = profile_clusters(space, outcome.clustering, silhouettes)
    pins = choose_pins(space, color_by, clicks)
    labels = [space.source.header.label(at) for at in pins]
    choices = [each.label for each in find_describers(space) if each.kind != "text"]
    quoted = [text.label for text in find_texts(space)[:1]]
    return Profiles(
        run=outcome.id,
        clusters=clusters,
        nNoise=space.n_rows - sum(each.size for each in clusters),
        isSampled=space.n_rows > SAMPLE_ROWS,
        pins=labels,
        pinned=pinned_markers(space, outcome.clustering, pins),
        pinChoices=None if has_terms(space) or len(choices) > LONGEST_MENU else choices,
        columns=list(
            dict.fromkeys([*labels, *quoted, *(label for each in clusters for label in each.columns)])
        ),
        quoted=next(iter(quoted), None),
    )


def show_on_cards(session: Session, *, label: str, shown: bool) -> None:
    with refusing():
        space = session.run.space
        column = space.source.column(label)
    if shown and not can_pin(space, column.position):
        raise Refusal(f"A card has no figure for {quote(column.label)}. Choose an amount or a category.")
    session.change(lambda run: run.having(on_cards={**run.state.on_cards, column.label: shown}))


def _held(run: Run, cards: Profiles) -> Disclosure:
    quoted = [] if cards["quoted"] is None else [cards["quoted"]]
    besides = [portrayer.disclosure] if (portrayer := find_portrayer(run.space)) else []
    return Disclosure(values=quoted, summaries=cards["columns"], row_names=True, besides=besides)


NAMES = View("_names", lambda run: (run.shown, run.naming), names, requests=[rename])
CARDS = View(
    "_profiles",
    lambda run: (run.outcome, run.silhouettes, run.state.color_by, run.state.on_cards),
    profiles,
    "clusters",
    requests=[show_on_cards],
    is_tab=True,
    holds=_held,
)
