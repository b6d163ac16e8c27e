"""The sentence in which an explorer's offline page says what it holds."""

from typing import Any

from clusterlab._tables.wording import quote


def describe_embedded(state: dict[str, Any]) -> str:
    """It is read off the snapshots themselves, so it cannot miss what they hold."""
    projection, values, coloring = state["_projection"], state["_row_values"], state["_coloring"]
    axes = [axis.label for axis in projection["axes"][: 1 if projection["kind"] == "strip" else 2]]
    of_rows = [f"position on {' and '.join(axes)}", "cluster", "silhouette"]
    if values:
        of_rows.append("name")
        if labels := [label for label, _ in values["columns"]]:
            of_rows.append(f"values of {', '.join(map(quote, labels))}")
    if coloring:
        of_rows.append(f"colour by {quote(coloring['label'])}")
    if heatmap := state["_heatmap"]:
        summarised = ", ".join(map(quote, heatmap["sourceColumns"]))
        of_rows.append(f"line of the heatmap, which by {heatmap['choices'].by} holds {summarised}")
    return (
        f"This page embeds each plotted row's {'; '.join(of_rows)}. It also holds the columns' names, the "
        "notes on the data, and each cluster's means, typical rows and counts by category."
    )
