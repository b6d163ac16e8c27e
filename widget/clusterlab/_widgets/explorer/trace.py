"""A clustering as the browser plays it: each step's centres, and the labels that it changes."""

from collections.abc import Sequence

import numpy as np

from clusterlab._analysis.run import Run
from clusterlab._methods.trace import Step
from clusterlab._widgets.wire import Snapshot, encode, encode_labels, identify, number

LABEL_BYTES = 3_000_000
"""The budget for label changes, besides the first and the final labels."""


def trace_snapshot(run: Run, colors: list[int], partial_steps: Sequence[Step] | None = None) -> Snapshot:
    """The run's finished clustering, or the steps so far of one that is still going."""
    snapshot = {
        "space": identify(run.space_key),
        "plane": identify((run.space_key, run.axes)),
        "run": identify(run.clustering_key),
        "method": run.settings.method,
        "complete": partial_steps is None,
        "colors": colors,
    }
    if partial_steps is not None:
        numbers = np.arange(len(colors))
        return (
            snapshot
            | _play(run, partial_steps, numbers)
            | {"sizes": None, "converged": False, "restarts": []}
        )
    clustering, kmeans = run.clustering, run.clustering.kmeans
    if kmeans is None:
        rows = np.arange(run.prepared.n_rows)
        steps: Sequence[Step] = [
            Step("assign", clustering.centers, clustering.inertia, rows, clustering.labels)
        ]
        numbers = np.arange(clustering.count)
    else:
        steps, numbers = kmeans.trace, clustering.numbers_in(kmeans.trace)
    return (
        snapshot
        | _play(run, steps, numbers)
        | {
            "sizes": clustering.sizes.tolist(),
            "converged": kmeans is None or bool(kmeans.converged),
            "restarts": [] if kmeans is None else [float(cost) for cost in kmeans.restart_costs],
        }
    )


def _play(run: Run, steps: Sequence[Step], numbers: np.ndarray) -> Snapshot:
    # Centres that do not exist yet are NaN, which binary arrays carry safely.
    centers = np.full((len(steps), len(numbers), 2), np.nan)
    for step, placed in zip(steps, centers, strict=True):
        placed[numbers[: len(step.centers)]] = run.projection.project(step.centers)
    changes = _label_changes(run, steps, numbers.astype(np.uint8))
    return {
        "centers": encode(centers, "float32"),
        "steps": [
            {
                "kind": step.kind,
                "cost": number(step.cost),
                "moved": len(step.rows),
                "skipped": int(step.skipped),
                "change": change,
            }
            for step, change in zip(steps, changes, strict=True)
        ],
    }


def _label_changes(run: Run, steps: Sequence[Step], numbers: np.ndarray) -> list[Snapshot | None]:
    """Each step's change to the drawn rows. One past the budget is None, and joins a later step's."""
    numbers = np.append(numbers, np.uint8(255))  # The last entry serves label -1.
    labels = np.full(run.prepared.n_rows, 255, np.uint8)
    sent = labels[run.drawn].copy()
    assigning = [index for index, step in enumerate(steps) if len(step.rows)]
    changes: list[Snapshot | None] = [None] * len(steps)
    spent, unsent = 0, 0
    for turn, index in enumerate(assigning):
        step = steps[index]
        labels[step.rows] = numbers[step.labels]
        unsent += len(step.rows)
        allowance = len(sent) + LABEL_BYTES * turn / len(assigning)
        likely_bytes = min(len(sent), 5 * unsent * len(sent) // len(labels))
        if index != assigning[-1] and spent + likely_bytes > allowance:
            continue
        drawn = labels[run.drawn]
        rows = np.flatnonzero(drawn != sent)
        if 5 * len(rows) < len(sent):  # A listed row takes 4 bytes for its position and 1 for its label.
            changes[index] = {"rows": encode(rows, "uint32"), "labels": encode_labels(drawn[rows])}
        else:
            changes[index] = {"rows": None, "labels": encode_labels(drawn)}
        sent[:] = drawn
        spent, unsent = spent + min(len(sent), 5 * len(rows)), 0
    return changes
