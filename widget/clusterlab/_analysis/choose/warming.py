"""Compiles the default's kernels in a second process, since Numba compiles one at a time in each.

The explorer starts on the methods that take means. This starts on the others, and they meet in the cache.
"""

import atexit
import os
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from clusterlab._analysis.clusterers import CLUSTERERS
from clusterlab._analysis.core.data import read_data
from clusterlab._analysis.core.space import Space
from clusterlab._kernels.pool import THREADS
from clusterlab._methods.silhouette import silhouette_samples
from clusterlab._methods.trees import linkage

_SHAPES = (200, 4), (3000, 9)  # Few rows take other kernels than many, and narrow ones than wide.


@cache
def warm_elsewhere() -> subprocess.Popen[bytes] | None:
    """Once, and only with a core to spare. It ends with this process, and nothing waits for it."""
    if THREADS < 2 or hasattr(sys, "frozen"):  # A frozen program's executable is not Python.
        return None
    paths = os.pathsep.join([str(Path(__file__).parents[3]), *sys.path])
    silent = subprocess.DEVNULL
    with suppress(OSError):
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import warm; warm()"],
            env=os.environ | {"PYTHONPATH": paths, "NUMBA_NUM_THREADS": "1"},
            stdin=silent,
            stdout=silent,
            stderr=silent,
        )
        atexit.register(process.wait)
        atexit.register(process.kill)
        return process
    return None


def warm() -> None:
    for shape in _SHAPES:
        rows = np.random.default_rng(0).normal(size=shape)
        space = Space(read_data(rows)).fit()
        for kind in (each for each in reversed(CLUSTERERS.values()) if not each.takes_means):
            list(kind.candidates(space, [2]))
        silhouette_samples(rows, rows[:, 0] > 0)
        linkage(rows)
    for kind in CLUSTERERS.values():
        list(kind.candidates(space, [2]))
