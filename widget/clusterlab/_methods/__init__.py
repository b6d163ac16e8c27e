"""Clustering methods: arrays in, frozen results out."""
