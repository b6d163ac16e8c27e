"""Means and costs from a running tally of offsets, as dense and Dask data keep one."""

import numpy as np

from clusterlab._kernels.lloyd import recenter
from clusterlab._methods.kmeans.engine import LARGEST_FALL, Partition


class TalliedPartition(Partition):
    """Updates without reading a row, and counts afresh when rounding could have built up."""

    _counted_cost: float
    """The cost when the tally was last made from the rows themselves."""

    @property
    def _is_stale(self) -> bool:
        return self.cost * LARGEST_FALL < self._counted_cost

    def update(self) -> float:
        shift = self._recenter()
        if self._is_stale:  # The means came from the same sums, so they are corrected too.
            self.recount()
            self._recenter()
            self.recount()
        return shift

    def _recenter(self) -> float:
        earlier, self.centers = self.centers, np.empty_like(self.centers)
        return recenter(earlier, self.tally, self.centers)
