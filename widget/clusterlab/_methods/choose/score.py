"""One score for the clusters of any method.

The best sign that clusters are real is that unlike methods find them too. Two clusters are the easiest to
agree on, which modularity offsets: it favours more clusters for as long as few links cross their borders.

Where rows spread in under three directions, densities can be measured, and groups have shapes that few
methods can follow. There it counts instead that the clusters meet only where rows are sparse.

docs/methods/suggestions.md says how to retune the weights.
"""

from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

import numpy as np

from clusterlab._cached import cached
from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.choose.evidence import DEEP
from clusterlab._methods.landscape import SIGNIFICANT
from clusterlab._methods.trust import Terrain
from clusterlab._methods.trust.valleys import shallowest_valley

# Each weight is relative to that of agreement, which runs from 0 to 1.
_UNANIMITY = 0.3  # For each unit of entropy: finer clusters win if even the least willing method finds them.
_MODULARITY = 0.85  # A third cluster then wins if it costs under about 0.13 of agreement.
_VALLEYS = 0.2  # Valleys all round are worth about as much.
_LIKELIHOOD = 0.1  # Between like clusterings, the one that models each group's shape has the better borders.

# In few directions, in place of the last three:
_CLARITY = 1.6  # Dense cores are a better sign than agreement.
_MUTUAL_CLARITY = 0.8  # By returned links alone it also sees thin groups, but chance gaps too.
_TIGHTNESS = 0.5  # For each factor of e by which fewer links cross. A gap then outweighs agreed slices.
_FEW_CROSSINGS = 0.01  # Fewer than this share are about as good as none.

CHANCE_DEPTH = 1  # A valley counts from this many standard errors, and in full from one more.
_COMPARABLE = 2  # Clusterings whose counts differ by a greater factor are not compared.


@dataclass(frozen=True, eq=False)
class Entry:
    """One method's clustering of the judged rows. Labels count from 0, and none is unused."""

    family: str
    """Methods of one family are too alike to vouch for each other."""
    labels: np.ndarray
    asked: int | None
    """The count that it was asked for, unless it finds its own."""
    has_likelihood: bool
    source: Any

    @cached
    def sizes(self) -> np.ndarray:
        return np.bincount(self.labels)

    @property
    def count(self) -> int:
        return len(self.sizes)

    @cached
    def entropy(self) -> float:
        shares = self.sizes / len(self.labels)
        return float(-shares @ np.log(shares))

    @cached
    def n_pairs(self) -> float:
        return _pairs(self.sizes)

    def agreement(self, other: "Entry") -> float:
        """The adjusted Rand index."""
        in_both = _pairs(np.bincount(self.labels * other.count + other.labels))
        by_chance = self.n_pairs * other.n_pairs / _pairs(np.array([len(self.labels)]))
        most = (self.n_pairs + other.n_pairs) / 2
        return (in_both - by_chance) / (most - by_chance) if most > by_chance else 1.0


class Judge:
    """Scores entries against one another, as they come."""

    def __init__(self, terrain: Terrain) -> None:
        self._terrain = terrain
        self._support: dict[Entry, dict[str, float]] = {}
        self._merits: dict[Entry, float] = {}
        self._reaches: dict[str, float] = {}
        self.depths: dict[Entry, float] = {}
        """Each entry's shallowest valley, as far as that is between chance and ``DEEP``."""

    def add(self, entry: Entry, *, votes: bool = True) -> None:
        checkpoint()
        own = self._support[entry] = {}
        for other, theirs in self._support.items():
            if other.family != entry.family and 1 / _COMPARABLE <= entry.count / other.count <= _COMPARABLE:
                agreement = entry.agreement(other)
                own[other.family] = max(own.get(other.family, 0), agreement)
                theirs[entry.family] = max(theirs.get(entry.family, 0), agreement)
        if votes:
            self._reaches[entry.family] = max(self._reaches.get(entry.family, 0), entry.asked or np.inf)
        known, key = self._terrain.depths, blake2b(entry.labels.tobytes()).digest()
        if key not in known:
            known[key] = shallowest_valley(self._terrain, entry.labels, entry.count, CHANCE_DEPTH, DEEP)
        self.depths[entry] = known[key]
        self._merits[entry] = self._merit(entry)

    def score(self, entry: Entry) -> float:
        """Agreement is halfway between the mean of the other families' best matches and the best of all.

        A family that has yet to try so many clusters has no say. With none left, hope for the best.
        """
        votes = [
            self._support[entry].get(family, 0)
            for family, reach in self._reaches.items()
            if family != entry.family and reach >= entry.count
        ]
        if not self._terrain.landscape:  # Among few rows all methods agree, and only plain gaps count.
            return self._merits[entry]
        votes = votes or [1]
        agreement = (sum(votes) / len(votes) + max(votes)) / 2
        return agreement + _UNANIMITY * min(votes) * entry.entropy + self._merits[entry]

    def _merit(self, entry: Entry) -> float:
        """What it earns by itself."""
        shares, landscape, depth = (
            entry.sizes / len(entry.labels),
            self._terrain.landscape,
            self.depths[entry],
        )
        if landscape is None:
            return entry.entropy * (depth >= SIGNIFICANT)
        crossings = landscape.crossings(entry.labels) / float(1 - shares @ shares)
        if landscape.is_flat:
            tightness = np.log((1 + _FEW_CROSSINGS) / (crossings + _FEW_CROSSINGS))
            plain, mutual = (landscape.clarity(entry.labels, mutual=each) for each in (False, True))
            return _CLARITY * plain + _MUTUAL_CLARITY * mutual + _TIGHTNESS * tightness
        modularity = (1 - crossings) * (1 - np.exp(-entry.entropy))
        valleys = np.clip(depth - CHANCE_DEPTH, 0, 1)
        return _MODULARITY * modularity + _VALLEYS * valleys + _LIKELIHOOD * entry.has_likelihood


def _pairs(sizes: np.ndarray) -> float:
    return float(sizes @ (sizes - 1)) / 2
