"""What an explorer's offline page holds, and the sentence in which it says so."""

from clusterlab._tables.wording import quote
from clusterlab._widgets.wire import Snapshot

_NEED_A_KERNEL = ("_rows", "_selection_profile", "_hovered", "_code")


def for_offline_page(state: Snapshot) -> Snapshot:
    """The sentence is read off the snapshots themselves, so it cannot miss what they hold."""
    projection, values, coloring = state["_projection"], state["_values"], state["_coloring"]
    axes = [axis["label"] for axis in projection["axes"][: 1 if projection["kind"] == "strip" else 2]]
    of_rows = [f"position on {' and '.join(axes)}", "cluster", "silhouette"]
    if values:
        of_rows.append("name")
        labels = [column["label"] for column in values["columns"]]
        if labels:
            of_rows.append(f"values of {', '.join(map(quote, labels))}")
    if coloring:
        of_rows.append(f"colour by {quote(coloring['label'])}")
    sentence = (
        f"This page embeds each plotted row's {'; '.join(of_rows)}. It also holds the columns' names, the "
        "notes on the data, and each cluster's means, typical rows and counts by category."
    )
    return state | dict.fromkeys(_NEED_A_KERNEL) | {"_embedded": sentence}
