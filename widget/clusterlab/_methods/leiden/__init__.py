"""Leiden: the ``graph`` of the rows' neighbours, its ``communities``, and the ``tree`` that they make."""

from clusterlab._methods.leiden.api import LeidenResult, leiden
from clusterlab._methods.leiden.graph import link_neighbors, weigh_links, without_copies
from clusterlab._methods.leiden.tree import merge_communities

__all__ = ["LeidenResult", "leiden", "link_neighbors", "merge_communities", "weigh_links", "without_copies"]
