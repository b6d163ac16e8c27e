"""From 100,000 embeddings to a million."""

import time
from functools import partial

from sklearn.metrics import adjusted_rand_score

from benchmarks import harness, machine
from benchmarks.default import by_default

MOST_GROWTH, MOST_MEMORY = 15, 3
"""Of the default's time for ten times the rows, and of its extra memory beside the input's."""


def slow_report(data):
    by_default(harness.embeddings(20_000)[0])
    lines, times = (
        [harness.table_header("Rows x 384", "Seconds", "Growth", "Memory, in inputs", "Rand index")],
        [],
    )
    for n_rows in 100_000, 1_000_000:
        rows, truth = harness.embeddings(n_rows)
        start = time.perf_counter()
        labels, extra = machine.with_peak_memory(partial(by_default, rows))
        times.append(time.perf_counter() - start)
        figures = (times[-1] / times[0], MOST_GROWTH), ((extra or 0) / rows.nbytes, MOST_MEMORY)
        judged = (f"{figure:.1f}{harness.MISSED * (figure > most)}" for figure, most in figures)
        score = adjusted_rand_score(truth, labels)
        lines.append(harness.table_row(f"{n_rows:,}", f"{times[-1]:.1f}", *judged, f"{score:.2f}"))
    return "\n".join(lines)
