"""Hierarchical clustering: building a tree in SciPy's format, and cutting it."""

from clusterlab._methods.trees.build import LINKAGES, build_tree, linkage, linkage_obstacle
from clusterlab._methods.trees.cut import cut_by_count, cut_tree, splits_tie

__all__ = ["LINKAGES", "build_tree", "cut_by_count", "cut_tree", "linkage", "linkage_obstacle", "splits_tie"]
