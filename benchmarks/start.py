"""The first start, on the penguins."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import harness

ROOT = Path(__file__).parents[1]
PEER, MUST = "0208ca7", 2
"""The release whose first labels and whose suggestions are to be beaten."""

PROGRAM = """from time import perf_counter as now, sleep
import pandas, IPython  # A notebook with a table in it has these already.
start = now()
import clusterlab as cl
w = cl.ClusterExplorer(cl.datasets.penguins())
while not w._trace:
    sleep(0.02)
first = now()
w.{answer}
print(first - start, now() - start)"""


def start_once(source, cache, answer):
    environment = os.environ | {"NUMBA_CACHE_DIR": cache, "PYTHONPATH": str(Path(source, "widget"))}
    command = [sys.executable, "-c", PROGRAM.format(answer=answer)]
    return [float(word) for word in subprocess.check_output(command, env=environment, text=True).split()]


def report(data):
    with TemporaryDirectory() as cache, TemporaryDirectory() as release:
        archive = subprocess.check_output(["git", "archive", PEER, "widget"], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=release, check=True)
        subprocess.run([sys.executable, "-m", "compileall", "-q", release], check=True)
        theirs, ours = start_once(release, cache, "suggestions_"), start_once(ROOT, cache, "labels_")
        warm = start_once(ROOT, cache, "labels_")
    lines = [harness.table_header("Until", "Ours, s", f"{PEER}, s", "Ratio", "Must", "Once compiled, s")]
    for name, own, other, later in zip(
        ["The first clusters", "The best answer"], ours, theirs, warm, strict=True
    ):
        must = f"{MUST}{'' if other / own >= MUST else harness.MISSED}"
        lines.append(
            harness.table_row(
                name, *(f"{each:.1f}" for each in (own, other, other / own)), must, f"{later:.1f}"
            )
        )
    return "\n".join(lines)
