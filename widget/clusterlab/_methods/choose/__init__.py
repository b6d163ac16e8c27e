"""One ``score`` for any method's clusters, the ``counts`` to try, and the ``evidence`` of any groups."""

from clusterlab._methods.choose.counts import FIRST_REACH, count_below, counts_to_try, counts_up_to
from clusterlab._methods.choose.evidence import shows_groups
from clusterlab._methods.choose.score import Entry, Judge

__all__ = ["FIRST_REACH", "Entry", "Judge", "count_below", "counts_to_try", "counts_up_to", "shows_groups"]
