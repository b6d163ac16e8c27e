"""The text in which an explorer's offline page says what it holds. Each view declares its own part."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from clusterlab._analysis.run import Run
from clusterlab._tables import Source
from clusterlab._tables.wording import count
from clusterlab._widgets.explorer.disclosure import Disclosure
from clusterlab._widgets.explorer.view import View

_MOST_LISTED = 10_000


def describe_embedded(run: Run, views: Sequence[View], snapshots: dict[str, Any]) -> str:
    """A line that sums it up, and then a line for each kind of thing that is held."""
    source, header = run.space.source, run.space.source.header
    held = [_given_labels(run)]
    held += [view.holds(run, snapshots[view.name]) for view in views if view.holds and snapshots[view.name]]
    values = dict.fromkeys(label for each in held for label in each.values)
    clustered = dict.fromkeys(map(header.label, run.space.prepared.positions))
    summaries = dict.fromkeys(label for each in held for label in each.summaries if label not in values)
    has_names = any(each.row_names for each in held)
    naming = [source.naming_column.label] if has_names and source.naming_column else []
    lines = {
        "Each row's place, cluster and silhouette, and figures for the clusters, computed from": clustered,
        "Values of single rows, from": values,
        "Names of rows, from": naming,
        "Summaries, levels or examples of": [label for label in summaries if label not in clustered],
    }
    n_columns = len({label for labels in lines.values() for label in labels})
    return "\n".join(
        [
            f"This page embeds data from {count(n_columns, 'column')} of the table.",
            *(f"{opening} {_list(source, labels)}." for opening, labels in lines.items() if labels),
            *(["Labels from the table's index."] if has_names and _has_own_index(source) else []),
            *(sentence for each in held for sentence in each.besides),
            *(
                ["Apart from that, it holds at most the names of other columns."]
                if n_columns < header.width
                else []
            ),
        ]
    )


def _given_labels(run: Run) -> Disclosure:
    """A column that gives the clusters is in every panel."""
    if not (given := run.state.options["labels"]):
        return Disclosure()
    header = run.space.source.header
    position = header.find(given.original) if isinstance(given.original, str | int | tuple) else None
    if position is None:
        return Disclosure(besides=["The labels that were given, whichever column they came from."])
    return Disclosure(values=[header.label(position)])


def _has_own_index(source: Source) -> bool:
    return source.index is not None and not np.array_equal(source.index, np.arange(source.n_rows))


def _list(source: Source, labels: Iterable[str]) -> str:
    quoted = [f'"{label}"' for label in labels]
    if len(quoted) > _MOST_LISTED or (source.header.names is None and len(quoted) == source.header.width):
        return count(len(quoted), "column")
    return ", ".join(quoted)
