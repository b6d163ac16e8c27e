"""The columns that ``to_frame()`` added. They are known together, by their names and their order."""

import re
from collections import defaultdict
from itertools import pairwise

import numpy as np

from clusterlab._tables.cells.values import Values
from clusterlab._tables.kinds.base import Kind
from clusterlab._tables.kinds.survey import (
    is_whole,
)

# With the suffix that is given to a name that is taken.
RESULT_NAME = re.compile(r"(cluster|cluster_name|silhouette|runner_up|pc1|pc2|selected)(?:_([1-9]\d?))?")
GROUP_NAME = re.compile(r"(group|group_name)(?:_[1-9]\d?)?")
METHOD_RESULT_NAME = re.compile(r"(probability)(?:_[1-9]\d?)?")


class Result(Kind):
    name, reason, describes = "result", "from an earlier clustering", False


def find_results(labels: list[str], columns: list[Values]) -> dict[int, str]:
    """The position of each column that ``to_frame()`` added, and its name without the suffix."""
    by_stem = defaultdict(list)
    for position, label in enumerate(labels):
        if (match := RESULT_NAME.fullmatch(label)) and _fits_result(match[1], columns[position]):
            by_stem[match[1]].append((int(match[2] or 1), position))
    # Users have clusters and components of their own, but these two names mark each pass through to_frame().
    n_passes = max(len(by_stem.get(stem, ())) for stem in ("silhouette", "runner_up"))
    if not n_passes or (len(by_stem) < 3 and by_stem.keys() != {"cluster", "silhouette"}):
        return {}
    # Where the user's own column had the name first, ours is the one with the higher suffix.
    results = {position: stem for stem, found in by_stem.items() for _, position in sorted(found)[-n_passes:]}
    # Whatever a method adds of its own stands between the runner-up and the first component.
    for (start, stem), (end, following) in pairwise(sorted(results.items())):
        is_in_order = results.get(start - 1) == "silhouette" and results.get(end + 1) == "pc2"
        if is_in_order and (stem, following) == ("runner_up", "pc1"):
            results |= {position: labels[position] for position in range(start + 1, end)}
        # Users have groups of their own, but not between these two.
        if stem in ("cluster", "cluster_name") and following == "silhouette":
            matches = {position: GROUP_NAME.fullmatch(labels[position]) for position in range(start + 1, end)}
            results |= {position: match[1] for position, match in matches.items() if match}
    # Only some methods add these, so the name alone may be the user's. Ours stand among the other results.
    for position, label in enumerate(labels):
        is_among_results = results.get(position - 1) not in (None, "selected")
        if is_among_results and (match := METHOD_RESULT_NAME.fullmatch(label)):
            results[position] = match[1]
    return results


def _fits_result(stem: str, values: Values) -> bool:
    if stem not in ("silhouette", "runner_up"):
        return True
    if values.kind != "number":
        return False
    present = values.numbers[np.isfinite(values.numbers)]
    return bool((abs(present) <= 1).all()) if stem == "silhouette" else is_whole(present)
