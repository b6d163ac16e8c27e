"""The ``search`` for suggestions: fit ``candidates``, judge them on the landscape, weigh the ``evidence``
that there are groups at all, and ``choose``.
"""

from clusterlab._methods.suggest.search import search, search_sample_size
from clusterlab._methods.suggest.shortlist import Pick, Shortlist

__all__ = ["Pick", "Shortlist", "search", "search_sample_size"]
