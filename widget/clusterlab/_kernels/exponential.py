"""The exponential of a vector of float64, which LLVM would otherwise take one lane at a time."""

import math
from typing import Any

from llvmlite import ir
from numba.extending import intrinsic

from clusterlab._kernels import simd
from clusterlab._kernels.jit import helper

_LOG2_E = 1 / math.log(2)
# The first part ends in zero bits, so that its whole multiples are exact.
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
# Adding this rounds to a whole number, and leaves that number's biased exponent in the lowest bits.
_ROUNDER = 1.5 * 2.0**52 + 1023
# The next term of the series is below the last digit for arguments within half of ln 2.
_SERIES = tuple(1 / math.factorial(power) for power in range(12, -1, -1))


@intrinsic
def _low_bits_as_exponent(_: Any, vector: Any) -> simd.Definition:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        integers = ir.VectorType(ir.IntType(64), vector.lanes)
        shifted = builder.shl(builder.bitcast(arguments[0], integers), integers([52] * vector.lanes))
        return builder.bitcast(shifted, arguments[0].type)

    return vector(vector), emit


@helper
def exp(x: simd.Vector) -> simd.Vector:
    """``e ** x`` as ``2 ** n * e ** rest``. Lanes beyond -700 to 700 give nonsense."""
    rounded = simd.multiply_add(x, simd.splat(x, _LOG2_E), simd.splat(x, _ROUNDER))
    n = rounded - simd.splat(x, _ROUNDER)
    rest = simd.multiply_add(n, simd.splat(x, -_LN2_HIGH), x)
    rest = simd.multiply_add(n, simd.splat(x, -_LN2_LOW), rest)
    # Even and odd powers are summed apart, which halves the chain of steps that wait for each other.
    square, even, odd = rest * rest, simd.splat(x, _SERIES[0]), simd.splat(x, _SERIES[1])
    for term in range(2, len(_SERIES) - 1, 2):
        even = simd.multiply_add(even, square, simd.splat(x, _SERIES[term]))
        odd = simd.multiply_add(odd, square, simd.splat(x, _SERIES[term + 1]))
    series = simd.multiply_add(simd.multiply_add(even, rest, odd), rest, simd.splat(x, 1))
    return series * _low_bits_as_exponent(rounded)
