"""From a table and a constructor's arguments to the first run."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from clusterlab._analysis.core.clustering import renumber
from clusterlab._analysis.core.data import Data, read_data
from clusterlab._analysis.core.extras import with_extras
from clusterlab._analysis.core.measured import unfold
from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.core.space import Space
from clusterlab._analysis.identity.names import Name
from clusterlab._analysis.identity.outcome import Coloring
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.assign import (
    read_setting,
    read_traits,
    split_columns,
    start_run,
    without_defaults,
)
from clusterlab._analysis.state import State
from clusterlab._methods.distances import find_distance
from clusterlab._model.model import Model


def open_table(
    table: Any,
    arguments: Mapping[str, Any],
    *,
    describe: Any = None,
    images: Any = None,
    model: Any = None,
    **names: Any,
) -> Run:
    """``names`` are what the user's program calls these, for generated code."""
    table = unfold(table, find_distance(arguments["metric"]))
    column_names, columns = split_columns(table, arguments["columns"])
    data = with_extras(replace(read_data(table, column_names), **names), describe, images)
    given = without_defaults({**arguments, "columns": columns})
    return _start(data, given) if model is None else _under_model(data, given, model)


def _start(data: Data, given: Mapping[str, Any]) -> Run:
    state = State(Space(data)).on(data, data.truth)
    state = state.changed({"coordinates": read_setting("coordinates", data.source.own_map, data.source)})
    return start_run(state, read_traits(state, given))


def _under_model(data: Data, given: Mapping[str, Any], model: Any) -> Run:
    """The model's labels are given labels, with its names, colours and groups."""
    if not isinstance(model, Model):
        raise TypeError(f"model must be a cl.Model, as from cl.Model.load(path), not {type(model).__name__}.")
    if clashes := given.keys() & {"labels", "method", "n_clusters"}:
        raise TypeError(f"The model gives the clusters, so {min(clashes)} cannot be given beside it.")
    content, check = model._content, model.check(data.source)
    labels = check._columns["cluster"].astype(np.int16)
    if labels.max() < 0:
        raise ValueError(" ".join(["The model puts none of these rows in a cluster.", *check.notices]))
    columns = content.preparation.labels if data.source.is_table else None
    run = _start(data, {"columns": columns, **given, "labels": labels})
    groups = renumber(np.array(content.groups or [-1] * len(content.names), np.int16), labels)
    members = tuple(RowSet(groups == group) for group in np.unique(groups[groups >= 0]))
    names, group_names = (
        _names(content.names, labels, "cluster"),
        _names(content.group_names, groups, "group"),
    )
    run = run.having(names=names, groups=members, group_names=group_names)
    run = run.having(n_groups=len(members) or None)
    coloring = Coloring(labels, content.colors) if content.colors else None
    remarks = [*check.notices]
    if absent := [str(each) for each in np.setdiff1d(range(labels.max()), labels)]:
        remarks.append(
            f"No row is in the model's cluster {' or '.join(absent)}, so the later ones have lower numbers "
            "here. Their names are the model's."
        )
    return replace(run, first_coloring=coloring, remarks=tuple(remarks))


def _names(texts: tuple[str, ...], labels: np.ndarray, noun: str) -> tuple[Name, ...]:
    """Numbers close up where one has no row. An unnamed one then gets its old number as a name."""
    used = enumerate(np.unique(labels[labels >= 0]).tolist())
    shown = [f"Model's {noun} {text}" if text == str(at) else text for at, text in enumerate(texts)]
    return tuple(Name(shown[was], RowSet(labels == was)) for now, was in used if texts[was] != str(now))
