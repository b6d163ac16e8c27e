"""The snapshots that depend on what the user has selected, paged to or opened."""

from dataclasses import dataclass

import numpy as np

from clusterlab._analysis.profile import Profile, profile_selection
from clusterlab._analysis.rows import page_of_rows
from clusterlab._analysis.run import Run
from clusterlab._widgets.explorer.code import write_code
from clusterlab._widgets.explorer.material import Material
from clusterlab._widgets.explorer.publisher import Publisher
from clusterlab._widgets.wire import Snapshot, encode_mask, identify, number

DOUBTFUL_BELOW = 0.1
PAGE_SIZE = 8


@dataclass(eq=False)
class Selected:
    positions: np.ndarray
    origin: str | None = None
    """The view that made this selection, and so need not be told of it."""

    def mask(self, run: Run) -> np.ndarray:
        """Over the run's prepared rows."""
        mask = np.zeros(run.source.n_rows, bool)
        mask[self.positions] = True
        return mask[run.prepared.rows]


@dataclass(frozen=True)
class RowsQuery:
    page: int = 0
    sort: tuple[str, str] | None = None
    descending: bool = False


class Details:
    def __init__(self, publisher: Publisher) -> None:
        self._show = publisher.show
        self.selected = Selected(np.empty(0, np.intp))
        self.query = RowsQuery()
        self.shows_code = False

    def show_selection(self, run: Run) -> None:
        selected = self.selected
        self._show("_selection", (run.space_key, selected), lambda: _selection(run, selected))

    def show_descriptions(self, run: Run, names: dict[int, str], material: Material) -> None:
        """For a run that has its silhouettes."""
        selected, query, key = self.selected, self.query, run.silhouettes_key
        self._show("_selection_profile", (key, selected), lambda: _selection_profile(run, selected))
        self._show("_rows", (key, selected, query), lambda: rows_snapshot(run, selected, query))
        if self.shows_code:
            self._show(
                "_code", (run.serial, *names.items()), lambda: {"text": write_code(run, names, material)}
            )

    def show_profiles(self, run: Run) -> None:
        clusters = run.profiles
        snapshot = {"run": identify(run.clustering_key), "clusters": list(map(_profile, clusters))}
        self._show("_profiles", run.silhouettes_key, lambda: snapshot)


def doubtful_rows(run: Run) -> np.ndarray:
    return run.silhouettes.values < DOUBTFUL_BELOW


def _selection(run: Run, selected: Selected) -> Snapshot:
    mask = selected.mask(run)
    count = int(np.count_nonzero(mask))
    # When this selection is sent again it is for other rows, of which its view knows nothing.
    origin, selected.origin = selected.origin, None
    packed = encode_mask(mask[run.drawn]) if count else None
    return {"space": identify(run.space_key), "mask": packed, "count": count, "origin": origin}


def _selection_profile(run: Run, selected: Selected) -> Snapshot | None:
    mask = selected.mask(run)
    if not mask.any():
        return None
    return _profile(profile_selection(run.source, run.prepared, mask, run.silhouettes.values))


def rows_snapshot(run: Run, selected: Selected, query: RowsQuery) -> Snapshot:
    mask, labels, silhouettes = selected.mask(run), run.clustering.labels, run.silhouettes
    is_selection = bool(mask.any())
    page = page_of_rows(
        run.source,
        run.prepared,
        mask if is_selection else ~mask,
        extras={"cluster": labels, "silhouette": silhouettes.values, "runner_up": silhouettes.runner_up},
        sort=query.sort,
        descending=query.descending,
        page=query.page,
        page_size=PAGE_SIZE,
    )
    return {
        "query": {"page": page.page, "sort": query.sort and list(query.sort), "descending": query.descending},
        "total": page.total,
        "pageSize": PAGE_SIZE,
        "isSelection": is_selection,
        "nDoubtful": int(np.count_nonzero(doubtful_rows(run))),
        "doubtfulBelow": DOUBTFUL_BELOW,
        "header": list(page.headers),
        "rows": [
            {
                "name": name,
                "cells": list(cells),
                "cluster": int(labels[index]),
                "runnerUp": int(silhouettes.runner_up[index]),
                "silhouette": number(silhouettes.values[index]),
            }
            for index, name, cells in zip(page.indices, page.names, page.cells, strict=True)
        ],
    }


def _profile(profile: Profile) -> Snapshot:
    distinctions = [
        {"column": each.column, "mean": each.mean, "rest": number(each.rest_mean), "effect": each.effect}
        for each in profile.distinctions
    ]
    return {
        "size": profile.size,
        "share": profile.share,
        "silhouette": profile.silhouette,
        "distinctions": distinctions,
        "typical": [row.name for row in profile.typical],
        "mixes": [
            {"column": mix.column, "levels": list(mix.levels), "shares": list(mix.shares)}
            for mix in profile.mixes
        ],
    }
