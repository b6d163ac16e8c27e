"""The sizes past which the explorer samples or refuses. docs/large-data.md states them for users."""

MAX_CLUSTERS = 250
"""A label travels to the browser as one byte."""

DRAWN_ROWS = 1_000_000

EXACT_SILHOUETTE_ROWS = 20_000
EXACT_SILHOUETTE_COLUMNS = 128
"""Wider rows get as much work as that many rows of this width."""

EXACT_TREE_ROWS = 20_000
EXACT_NARROW_TREE_ROWS, EXACT_NARROW_TREE_VALUES, NARROW_COLUMNS = 200_000, 500_000, 8
"""In few columns a search rules out nearly all pairs. The browser gets every leaf, which bounds the rows."""
EXACT_WIDE_TREE_ROWS = 5_000
WIDE_COLUMNS = 32
"""Past this many columns a tree may need a full distance matrix."""

MICRO_CLUSTERS = 2_000
MICRO_CLUSTER_VALUES = 30_000_000
"""Micro-clusters are dense, so very wide data gets fewer of them."""
SEEDING_WORK = 10 * MICRO_CLUSTERS**2 * WIDE_COLUMNS
"""Sampled values times centres: about half a second's worth."""

REFINE_ROWS = 50_000

JUDGED_ROWS, JUDGED_VALUES = (2_000, 5_000), 2**21
"""The chooser fits some sixty clusterings, to fewer rows if they are wide."""
MOST_TRIED_CLUSTERS = 160
TRIED_CENTER_VALUES = 200_000
"""Centres are dense, so a large vocabulary makes each one costly."""
TRUSTED_DOUBLINGS = 2
"""To see enough of a small cluster, trust is judged on up to four times as many rows."""

CACHE_BYTES = 128 * 2**20

FOR_EVERY_ROW = "Set exact=True to use every row."


def check_cluster_limit(count: int) -> None:
    if count > MAX_CLUSTERS:
        raise ValueError(
            f"The explorer shows at most {MAX_CLUSTERS} clusters, not {count:,}. "
            "The functions, such as cl.kmeans, have no such limit."
        )
