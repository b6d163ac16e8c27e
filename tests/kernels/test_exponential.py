import numpy as np
from numba import njit

from clusterlab._kernels import simd
from clusterlab._kernels.exponential import exp


@njit
def exponentiate(values):
    for at in range(0, len(values), simd.lanes(values)):
        simd.store(values, at, exp(simd.load(values, at)))


def test_it_agrees_with_numpy_to_the_last_digits():
    arguments = np.append(np.random.default_rng(0).uniform(-700, 700, 8189), [0, -700, 700])
    values = arguments.copy()
    exponentiate(values)
    np.testing.assert_allclose(values, np.exp(arguments), rtol=1e-15)
    assert values[-3] == 1
