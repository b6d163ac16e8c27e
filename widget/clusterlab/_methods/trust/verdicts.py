"""From the two measures to a verdict on each cluster, and to one sentence on all."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import scipy
from scipy import sparse

from clusterlab._methods.landscape import SIGNIFICANT
from clusterlab._methods.trust.stability import DISSOLVED, STABLE
from clusterlab._methods.trust.terrain import Terrain
from clusterlab._methods.trust.valleys import Valleys, find_valleys

Verdict: TypeAlias = Literal["distinct", "slice", "unstable"]


@dataclass(frozen=True, eq=False)
class Trust:
    stability: np.ndarray
    separation: np.ndarray
    verdicts: list[Verdict]
    parts: list[int]
    """Clusters that are not distinct, but would be as one. It may be empty."""

    @property
    def summary(self) -> str:
        count, words = len(self.verdicts), {"distinct": "distinct", "slice": "slices", "unstable": "unstable"}
        if count < 2:
            return "One cluster has no other to be distinct from." if count else ""
        tally = {verdict: self.verdicts.count(verdict) for verdict in words if verdict in self.verdicts}
        clauses = [
            f"1 is {'a slice' if verdict == 'slice' else verdict}"
            if number == 1
            else f"{number if number < count else 'both' if count == 2 else 'all'} are {words[verdict]}"
            for verdict, number in tally.items()
        ]
        listed = ", ".join([*clauses[:-1], f"and {clauses[-1]}"]) if len(clauses) > 1 else clauses[0]
        listed += " of a continuum" * (tally.keys() == {"slice"})
        return f"{count} clusters{'' if 'distinct' in tally else ', none of them distinct'}: {listed}."


def judge_clusters(terrain: Terrain, labels: np.ndarray, stability: np.ndarray) -> Trust:
    """A method with too few clusters may join a distinct one to another now and then, so it needs less."""
    valleys = find_valleys(terrain, labels, len(stability))
    is_distinct = valleys.are_apart & (stability >= DISSOLVED)
    verdicts = np.where(is_distinct, "distinct", np.where(stability >= STABLE, "slice", "unstable"))
    return Trust(stability, valleys.separation, verdicts.tolist(), _parts(terrain, labels, valleys))


def _parts(terrain: Terrain, labels: np.ndarray, valleys: Valleys) -> list[int]:
    # A valley that only just fails the test is no ground for calling two clusters one.
    count, joined = len(valleys.separation), valleys.pairs[valleys.depths < SIGNIFICANT - 1]
    joined = joined[~valleys.are_apart[joined].any(axis=1)]
    links = sparse.coo_array((np.ones(len(joined)), joined.T), shape=(count, count))
    n_groups, groups = scipy.sparse.csgraph.connected_components(links, directed=False)
    if n_groups == count:
        return []
    merged = find_valleys(terrain, np.append(groups, -1)[labels], n_groups)
    n_parts = np.bincount(groups) * merged.are_apart
    return np.flatnonzero(groups == n_parts.argmax()).tolist() if n_parts.max() > 1 else []
