"""Kernels of agglomerative clustering, and the words that they share.

- A cluster's *name* is the position of one of its rows. It is *live* until another absorbs it.
- The *cost* of a merge is the square of its height. To *price* a merge is to find its exact cost.
- The *log* has a row ``(kept, absorbed, height)`` for each merge. ``numbering`` makes it SciPy's matrix.
- The *sieve* is a rough copy of the live centroids, which rules out most merges before they are priced.
- A *slot* is one cluster's place in the sieve. Consecutive slots fill the blocks of ``tile``.
- A *box* bounds the centroids of one block, or of several smaller boxes.
- A slot's *term* is what its cluster adds to the sieve's test: its size or variance, in the form needed.
- A *tag* marks slots that cannot be neighbours. In single linkage, rows already joined share one.
- A *probe* is one cluster's search for its nearest neighbour. A few probes cross the sieve together.
- A neighbour is *stale* once it has merged since the search that found it, and *fresh* until then.
- The *triangle* stores the distance of every pair of clusters, where searching does not pay.
- *Work* estimates time, as the number of columns compared.
"""
