"""Kernels of the neighbour search, which adds these words to those of ``trees``.

- A *query* is a row whose neighbours are wanted. A block's worth of queries search together, one per lane.
- A *reference* is a row that can be a neighbour. Each has a slot in the sieve.
- A *rough* distance is a squared one between the sieve's rounded coordinates.
- A query's *limit* is the rough distance from which a reference or a box can be ruled out.
"""
