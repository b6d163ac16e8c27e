"""What this machine is, how fast it can do arithmetic, and how much memory a job takes on it."""

import ctypes
import gc
import platform
import re
import timeit
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np
from llvmlite import binding

from clusterlab._kernels import simd
from clusterlab._kernels.jit import kernel
from clusterlab._kernels.pool import THREADS, map_spans

_PROCESS = Path("/proc/self")
_CHAINS = 8  # Independent operations per round: enough to hide each one's latency.


@kernel
def _multiply_add_rounds(start, stop, values):
    factor = simd.load(values, 0)
    a, b, c, d = simd.load(values, 1), simd.load(values, 2), simd.load(values, 3), simd.load(values, 4)
    e, f, g, h = simd.load(values, 5), simd.load(values, 6), simd.load(values, 7), simd.load(values, 8)
    for _ in range(start, stop):
        a, b = simd.multiply_add(a, factor, factor), simd.multiply_add(b, factor, factor)
        c, d = simd.multiply_add(c, factor, factor), simd.multiply_add(d, factor, factor)
        e, f = simd.multiply_add(e, factor, factor), simd.multiply_add(f, factor, factor)
        g, h = simd.multiply_add(g, factor, factor), simd.multiply_add(h, factor, factor)
    return simd.lane_sum(a + b + c + d + e + f + g + h)


@kernel
def _root_rounds(start, stop, values):
    total = simd.splat(values, 0)
    for step in range(start * _CHAINS, stop * _CHAINS):
        total += simd.sqrt(simd.load(values, step & 31))
    return simd.lane_sum(total)


@cache
def _per_second(rounds_kernel, n_rounds, dtype):
    values = np.linspace(0.25, 0.75, 64, dtype=dtype)

    def job():
        map_spans(rounds_kernel, n_rounds * THREADS, values, span=n_rounds)

    operations = n_rounds * THREADS * _CHAINS * simd.lane_count(dtype)
    return operations / min(timeit.repeat(job, number=1, repeat=5))


def multiply_adds_per_second(dtype):
    return _per_second(_multiply_add_rounds, 2**22, dtype)


def roots_per_second(dtype):
    return _per_second(_root_rounds, 2**18, dtype)


def least_seconds(multiply_adds, roots, dtype):
    """How long the arithmetic alone must take. Roots have their own unit, so the two can overlap."""
    return max(multiply_adds / multiply_adds_per_second(dtype), roots / roots_per_second(dtype))


def describe():
    packages = ", ".join(f"{name} {version(name)}" for name in ("numba", "numpy", "scipy", "scikit-learn"))
    limits = "; ".join(
        f"{multiply_adds_per_second(dtype) / 1e9:.0f} G multiply-adds or "
        f"{roots_per_second(dtype) / 1e9:.1f} G square roots in {dtype.__name__}"
        for dtype in (np.float64, np.float32)
    )
    return (
        f"{THREADS} threads of {binding.get_host_cpu_name()}, {simd.VECTOR_BYTES * 8}-bit vectors. "
        f"Python {platform.python_version()}, {packages}.\nMeasured limits per second: {limits}."
    )


def _resident_bytes(field):
    return 1024 * int(re.search(rf"{field}:\s*(\d+)", (_PROCESS / "status").read_text())[1])


def with_peak_memory(job):
    """A job's result, and the most memory that it added to the process. That takes Linux with glibc."""
    if platform.libc_ver()[0] != "glibc":
        return job(), None
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)  # Otherwise the job could reuse freed pages unseen.
    (_PROCESS / "clear_refs").write_text("5")  # Resets the high-water mark.
    before = _resident_bytes("VmRSS")
    result = job()
    return result, max(0, _resident_bytes("VmHWM") - before)
