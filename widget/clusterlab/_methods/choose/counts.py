"""Which numbers of clusters are tried."""

import math
from collections.abc import Collection, Sequence

FIRST_REACH = 10
"""Every count up to this is tried."""

_WIDENING = 1.2  # Counts closer than this give much the same clusters.
_BEYOND = 1.5  # How far past a promising count the search goes, to see that the score has peaked.


def counts_up_to(last: int) -> list[int]:
    """Every count from 2 to 10, and then ever wider steps."""
    counts = list(range(2, min(last, FIRST_REACH) + 1))
    while counts and (following := math.ceil(counts[-1] * _WIDENING)) <= last and counts[-1] >= FIRST_REACH:
        counts.append(following)
    return counts


def count_below(count: int) -> int:
    return max(counts_up_to(count - 1), default=1)


def counts_to_try(tried: Collection[int], promising: Sequence[int], most: int) -> list[int]:
    """Untried counts: out to beyond the promising ones, and then closing in on the first of those."""
    reach = max(FIRST_REACH, int(_BEYOND * max(promising, default=0)))
    if wider := [count for count in counts_up_to(min(reach, most)) if count not in tried]:
        return wider
    if not promising:
        return []
    best = promising[0]
    below = max((count for count in tried if count < best), default=best)
    above = min((count for count in tried if count > best), default=most + 1)
    around = {(below + best) // 2, best, (best + above + 1) // 2}
    return sorted(count for count in around if count not in tried and count <= most)
