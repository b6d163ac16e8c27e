"""Kernels of HDBSCAN, which adds these words to those of ``trees`` and ``neighbors``.

- A row's *core* is the squared distance within which it has ``min_samples`` rows, itself included.
- An edge's *cost* is the largest of its squared length and its two rows' cores.
- A row is *foreign* to the rows of other components. An *exit* is an edge to a foreign row.
- A row's *floor* is a cost below which it has no exit, except to its listed neighbours.
- The *density* at a height in the tree is 1 over that height.
"""
