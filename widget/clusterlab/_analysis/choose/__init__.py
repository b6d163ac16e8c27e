"""Choosing the number of clusters, and the method."""
