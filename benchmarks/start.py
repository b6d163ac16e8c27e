"""The first start, on the penguins."""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import harness

PROGRAM = """from time import perf_counter as now
import pandas, IPython  # A notebook with a table in it has these already.
start = now()
import clusterlab as cl
cl.ClusterExplorer
imported = now()
w = cl.ClusterExplorer(cl.datasets.penguins())
w.labels_
labelled = now()
w.wait()
print(imported - start, labelled - imported, now() - labelled)"""


def start_once(cache):
    environment = os.environ | {"NUMBA_CACHE_DIR": cache}
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM], env=environment, text=True)
    return [float(word) for word in printed.split()]


def report(data):
    with TemporaryDirectory() as cache:
        times = {"Empty": start_once(cache), "Full": np.min([start_once(cache) for _ in range(3)], axis=0)}
    header = harness.table_header("Kernel cache", "Import, s", "Then the first labels, s", "Then the rest, s")
    rows = (harness.table_row(name, *(f"{each:.2f}" for each in row)) for name, row in times.items())
    return "\n".join([header, *rows])
