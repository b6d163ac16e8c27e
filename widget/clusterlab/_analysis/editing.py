"""From what the user asks of the clusters on screen to a run with one more edit, and what is said of it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

import numpy as np

from clusterlab._analysis.core.clustering import renumber
from clusterlab._analysis.core.edits import Edit
from clusterlab._analysis.core.limits import check_cluster_limit
from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.identity.grouping import Grouping
from clusterlab._analysis.identity.names import Name, rename
from clusterlab._analysis.run import Run
from clusterlab._arrays import row_spans
from clusterlab._methods.inputs import check_integer
from clusterlab._tables.wording import LISTED, count, listing, quoted_listing


def split(run: Run, cluster: Any, n_clusters: Any, call: str | None = None) -> Run:
    number = find_cluster(run, cluster)
    members = np.flatnonzero(run.clustering.labels == number)
    asked = read_parts(n_clusters)
    n_parts = 2 if asked == "auto" else asked
    if len(members) < n_parts:
        raise ValueError(f"Cluster {number} has {count(len(members), 'row')}, too few for {n_parts} parts.")
    if _are_all_equal(run.space.matrix, members):
        raise ValueError(f"The rows of cluster {number} are all the same, so nothing tells them apart.")
    check_cluster_limit(run.clustering.count + n_parts - 1)
    return _with(run, Edit("split", RowSet(run.outcome.labels == number), (number,), asked, call))


def read_parts(n_clusters: Any) -> int | Literal["auto"]:
    if not isinstance(n_clusters, str):
        return int(check_integer(n_clusters, "n_clusters", lowest=2))
    if n_clusters != "auto":
        raise ValueError(f"n_clusters must be a whole number or 'auto', not {n_clusters!r}.")
    return "auto"


def merge(run: Run, clusters: Sequence[Any], call: str | None = None) -> Run:
    numbers = sorted({find_cluster(run, cluster) for cluster in clusters})
    check_merged(len(numbers))
    return _with(run, Edit("merge", RowSet(np.isin(run.outcome.labels, numbers)), tuple(numbers), call=call))


def check_merged(n_clusters: int) -> None:
    if n_clusters < 2:
        raise ValueError("merge takes two or more different clusters, as in merge(0, 1).")


def make_cluster(run: Run, rows: RowSet | None, call: str | None = None) -> Run:
    """Rows that are set aside stay so, and rows that are a cluster already need no edit."""
    if rows is None or not rows.mask.any():
        raise ValueError("There are no rows to make a cluster of. Select some, or give their positions.")
    kept, clustering = run.space.among_kept(rows), run.clustering
    if not kept.any():
        raise ValueError("Those rows are all set aside, so they cannot be in a cluster.")
    taken = np.bincount(clustering.labels[kept] + 1, minlength=clustering.count + 1)[1:]
    is_emptied = taken == clustering.sizes
    if (taken[is_emptied] == kept.sum()).any():
        return run
    check_cluster_limit(clustering.count + 1 - int(is_emptied.sum()))
    return _with(run, Edit("make_cluster", RowSet(run.space.for_input_rows(kept, False)), call=call))


def carry(run: Run, labels: np.ndarray) -> Run:
    """Give the input rows these labels, unless they have them."""
    if np.array_equal(labels[run.space.prepared.rows], run.clustering.labels):
        return run
    return _with(run, Edit("carry", RowSet(labels >= 0), labels=labels.astype(np.int16)))


def by_hand(edits: Sequence[Edit]) -> tuple[Edit, ...]:
    return tuple(edit for edit in edits if edit.kind != "carry")


def find_cluster(run: Run, cluster: Any) -> int:
    """By number or by name."""
    n_clusters, names = run.clustering.count, run.naming.texts
    if isinstance(cluster, str):
        found = [number for number, name in names.items() if name == cluster]
        if len(found) > 1:
            raise ValueError(f"Clusters {listing([*map(str, found)])} are named {cluster!r}. Give a number.")
        if not found:
            known = f"The names are {quoted_listing([*names.values()])}." if names else "None has a name yet."
            raise ValueError(f"No cluster is named {cluster!r}. {known}")
        return found[0]
    if check_integer(cluster, "A cluster, unless it is a name,", lowest=0) >= n_clusters:
        known = f"they are numbered 0 to {n_clusters - 1}" if n_clusters else "every row is noise"
        raise ValueError(f"There is no cluster {cluster}: {known}.")
    return int(cluster)


def describe_edits(run: Run) -> Iterator[str]:
    """At most one line."""
    state, edits = run.state, by_hand(run.state.edits)
    kept = "These clusters are kept from earlier work, and differ from a fresh fit. " * (edits != state.edits)
    if kept and not edits:
        yield f"{kept}Changing the method or a setting discards them."
    elif edits:
        done = ", then ".join(edit.phrase for edit in edits)
        done = done if len(edits) < LISTED else f"made {len(edits):,} edits"
        those = "that edit" if len(edits) == 1 else "these edits"
        yield f"{kept}You {done}. Changing the method or a setting discards {those}."
    elif lost := state.n_discarded:
        edits_lost, those = ("edit", "it") if lost == 1 else (f"{lost:,} edits", "them")
        yield f"Clustering afresh discarded your {edits_lost}. Undo brings {those} back."


def _with(run: Run, edit: Edit) -> Run:
    return run.having(edits=(*run.state.edits, edit), n_discarded=0)


def _are_all_equal(matrix: Any, members: np.ndarray) -> bool:
    spans = row_spans(len(members) - 1, matrix.shape[1])
    return not any((matrix[members[1:][at]] != matrix[members[:-1][at]]).sum() for at in spans)


def find_pair(run: Run, cluster: Any, against: Any) -> tuple[int, int]:
    if (one := find_cluster(run, cluster)) == (other := find_cluster(run, against)):
        raise ValueError("A cluster cannot be set against itself. Choose two different ones.")
    return one, other


def need_groups(run: Run) -> Grouping:
    if run.grouping is None:
        raise ValueError("There are no groups. Set n_groups first.")
    return run.grouping


def name_groups(run: Run, texts: Mapping[int, str]) -> Run:
    if texts == (run.grouping.naming.texts if run.grouping else {}):
        return run
    grouping = need_groups(run)
    return run.having(group_names=rename(run.state.group_names, texts, grouping.labels, grouping.count))


def move(run: Run, cluster: Any, group: Any) -> Run:
    """Put a cluster in another group, given by number or name. A group that it leaves empty goes."""
    grouping = need_groups(run)
    groups, texts = grouping.of_clusters.copy(), grouping.naming.texts
    named = [number for number, text in texts.items() if text == group]
    if isinstance(group, str) and len(named) != 1:
        raise ValueError(
            f"{'Several groups are' if named else 'No group is'} named {group!r}. Give a number."
        )
    if not named and check_integer(group, "A group, unless it is a name,", lowest=0) >= grouping.count:
        raise ValueError(f"There is no group {group}: they are numbered 0 to {grouping.count - 1}.")
    groups[find_cluster(run, cluster)] = named[0] if named else group
    return run if np.array_equal(groups, grouping.of_clusters) else arrange(run, groups.tolist(), texts)


def arrange(run: Run, groups: Sequence[int], texts: Mapping[int, str]) -> Run:
    """Give each cluster one of these groups, and the groups these names."""
    labels = renumber(np.array(groups, np.int16), run.shown.labels)
    members = {group: RowSet(labels == group) for group in sorted({*groups})}
    names = tuple(Name(text, members[group]) for group, text in texts.items() if group in members)
    return run.having(n_groups=len(members), groups=(*members.values(),), group_names=names)
