"""The largest difference in any column."""

from clusterlab._kernels.sparse_distances import LARGEST
from clusterlab._methods.distances.norm import Norm


class Chebyshev(Norm):
    name, label = "chebyshev", "Chebyshev"
    scipy_name, sparse_code = "chebyshev", LARGEST
    is_in_menu = False  # One column decides each distance, which seldom suits a table.
