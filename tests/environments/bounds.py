"""That Numba's bounds checks are on. Run it with ``python scripts/check.py bounds``."""

import numpy as np
import pytest

from clusterlab._kernels.jit import kernel


def test_an_index_out_of_bounds_is_caught():
    @kernel
    def last(values):
        return values[len(values)]

    with pytest.raises(IndexError):
        last(np.zeros(8)[:3])
