"""The sizes past which the explorer samples or refuses. docs/large-data.md states them for users."""

MAX_CLUSTERS = 250
"""A label travels to the browser as one byte."""

DRAWN_ROWS = 1_000_000

EXACT_SILHOUETTE_ROWS = 20_000

EXACT_TREE_ROWS = 20_000
EXACT_WIDE_TREE_ROWS = 5_000
WIDE_COLUMNS = 32
"""Past this many columns a tree may need a full distance matrix."""

MICRO_CLUSTERS = 2_000
MICRO_CLUSTER_VALUES = 30_000_000
"""Micro-clusters are dense, so very wide data gets fewer of them."""

REFINE_ROWS = 50_000

CACHE_BYTES = 128 * 2**20

FOR_EVERY_ROW = "Set exact=True to use every row."


def check_cluster_limit(count: int) -> None:
    if count > MAX_CLUSTERS:
        raise ValueError(
            f"The explorer shows at most {MAX_CLUSTERS} clusters, not {count:,}. "
            "The functions, such as cl.kmeans, have no such limit."
        )
