"""Kernels of agglomerative clustering.

A cluster is named after one of its rows. Kernels log each merge as a row ``(kept, absorbed, height)``
of a float array, in the order that they find them, and ``numbering`` turns the log into SciPy's matrix.
"""
