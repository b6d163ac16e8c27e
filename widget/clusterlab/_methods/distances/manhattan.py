"""The sum of the differences in each column, which one large difference sways less."""

from clusterlab._kernels.sparse_distances import ABSOLUTE
from clusterlab._methods.distances.norm import Norm


class Manhattan(Norm):
    name, label, aliases = "manhattan", "Manhattan", ("cityblock",)
    scipy_name, sparse_code = "cityblock", ABSOLUTE
