"""A run's results as the browser reads them. js/src/bridge/snapshots.ts declares the same shapes.

Per-row arrays cover the drawn rows. ``space`` ties together the snapshots that share those rows.
"""

import math
from dataclasses import asdict

import numpy as np

from clusterlab._analysis import limits
from clusterlab._analysis.color_by import color_by_column
from clusterlab._analysis.identity import Naming
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings import SETTING_NAMES
from clusterlab._methods.sweep import SweepResult, candidates, describe_sweep
from clusterlab._methods.trees import LINKAGES
from clusterlab._widgets.controls import loss_controls
from clusterlab._widgets.explorer.material import EXAMPLES, Material
from clusterlab._widgets.wire import Snapshot, encode, encode_labels, identify, number

LISTED_COLUMNS = 200
HOVER_ROWS, HOVER_COLUMNS = 5_000, 8
"""Up to this many rows, hovering needs no kernel."""
LOADINGS = 12
SILHOUETTE_STEPS = 30_000
"""Silhouettes travel as 16-bit multiples of one part in this many."""


def settings(run: Run, material: Material) -> Snapshot:
    chosen, prepared = run.settings, run.prepared
    used = {column.label for column in prepared.columns}
    columns = run.source.columns if len(run.source.columns) <= LISTED_COLUMNS else []
    plain = {name: getattr(chosen, name) for name in SETTING_NAMES}
    shown = {name: value for name, value in plain.items() if isinstance(value, str | int | float | None)} | {
        "columns": [column.label for column in columns if column.label in used],
        "color_by": None if chosen.color_by is None else run.source.column(chosen.color_by).label,
        "scale": prepared.scale,
        "init": "custom" if chosen.has_starting_centers else chosen.init,
        "init_power": "inf" if math.isinf(chosen.init_power) else chosen.init_power,
        "labels": chosen.labels is not None,
        "axes": None,
        **loss_controls(chosen.loss),
    }
    return {
        "values": shown,
        "summary": prepared.summary,
        "maxClusters": min(limits.MAX_CLUSTERS, prepared.n_rows),
        "linkages": list(LINKAGES),
        "example": material.example,
        "examples": list(EXAMPLES),
        "canUndo": material.before_stroke is not None,
        "nColumns": len(run.source.columns),
        "columns": [
            {
                "label": column.label,
                "role": column.role,
                "usable": bool(column.usable),
                "reason": column.reason,
            }
            for column in columns
        ],
    }


def projection(run: Run) -> Snapshot:
    plane = run.projection
    return {
        "space": identify(run.space_key),
        "plane": identify((run.space_key, run.axes)),
        "kind": plane.kind,
        "isPCA": run.axes[0].kind == run.axes[-1].kind == "component",
        "x": encode(plane.points[0, run.drawn], "float32"),
        "y": encode(plane.points[1, run.drawn], "float32"),
        "axes": [asdict(axis) for axis in plane.axes],
        "nRows": run.prepared.n_rows,
    }


def values(run: Run) -> Snapshot | None:
    return row_values(run, run.prepared.rows) if run.prepared.n_rows <= HOVER_ROWS else None


def row_values(run: Run, positions: np.ndarray) -> Snapshot:
    """The names of some input rows, and their values in the first clustered columns."""
    source = run.source
    columns = [] if source.is_sparse else run.prepared.columns[:HOVER_COLUMNS]
    return {
        "space": identify(run.space_key),
        "names": source.row_names(positions),
        "columns": [{"label": column.label, "cells": source.cells(column, positions)} for column in columns],
    }


def coloring(run: Run) -> Snapshot | None:
    if run.settings.color_by is None:
        return None
    colors = color_by_column(run.source, run.source.column(run.settings.color_by), run.prepared.rows)
    return {
        "space": identify(run.space_key),
        "label": colors.label,
        "codes": encode_labels(colors.codes[run.drawn]),
        "levels": colors.levels,
        "sizes": np.bincount(colors.codes + 1, minlength=len(colors.levels) + 1)[1:].tolist(),
        "nMissing": int(np.count_nonzero(colors.codes < 0)),
        "isContinuous": colors.is_continuous,
    }


def components(run: Run) -> Snapshot:
    pca, columns = run.pca, run.prepared.columns
    weights = np.abs(pca.components[:3]).max(axis=0)
    listed = np.sort(np.argsort(-weights, kind="stable")[:LOADINGS])
    labels = {column.label for column in columns}
    # A column may itself be called "PC1". Components answer to either case.
    names = [f"PC{i}" if f"PC{i}" not in labels else f"pc{i}" for i in range(1, len(pca.components) + 1)]
    chosen = [
        names[axis.index] if axis.kind == "component" else columns[axis.index].label for axis in run.axes
    ]
    offered = [
        columns[index].label for index in (listed if len(columns) > LISTED_COLUMNS else range(len(columns)))
    ]
    return {
        "names": names,
        "ratios": [number(ratio) or 0.0 for ratio in pca.explained_variance_ratio],
        "loadings": [{"label": columns[i].label, "weights": pca.components[:, i].tolist()} for i in listed],
        "nColumns": len(columns),
        "axes": chosen,
        "axisChoices": list(dict.fromkeys([*names, *offered, *chosen])),
    }


def names(run: Run, naming: Naming) -> Snapshot:
    clusters = range(run.clustering.count)
    return {
        "run": identify(run.clustering_key),
        "names": [naming.names[cluster].text if cluster in naming.names else None for cluster in clusters],
        "flags": [naming.flags.get(cluster) for cluster in clusters],
    }


def silhouettes(run: Run, colors: list[int]) -> Snapshot:
    measured, labels = run.silhouettes, run.clustering.labels
    filled = np.nan_to_num(measured.values)
    sums = np.bincount(labels + 1, filled, minlength=run.clustering.count + 1)[1:]
    return {
        "space": identify(run.space_key),
        "run": identify(run.clustering_key),
        "values": encode(np.rint(filled[run.drawn] * SILHOUETTE_STEPS), "int16"),
        "steps": SILHOUETTE_STEPS,
        "labels": encode_labels(labels[run.drawn]),
        "colors": colors,
        "clusterMeans": (sums / run.clustering.sizes).tolist(),
        "mean": number(measured.mean),
        "error": number(measured.error),
    }


def tree(run: Run) -> Snapshot:
    merges, micro_clusters = run.tree.merges, run.tree.micro_clusters
    leaf_of_row: Snapshot | None
    if micro_clusters:
        leaf_of_row = encode(micro_clusters.labels[run.drawn], "uint16")
    else:
        leaf_of_row = None if isinstance(run.drawn, slice) else encode(run.drawn, "uint32")
    return {
        "space": identify(run.space_key),
        "tree": identify(run.tree_key),
        "linkage": run.settings.linkage,
        "children": encode(merges[:, :2], "uint32"),
        "heights": encode(merges[:, 2], "float64"),
        "leafOfRow": leaf_of_row,
        "leafSizes": micro_clusters and encode(micro_clusters.sizes, "uint32"),
    }


def sweep(run: Run, result: SweepResult, *, is_complete: bool) -> Snapshot:
    is_decided = result.suggested is not None
    measures = ("inertia", "silhouette", "gap", "stability")
    return {
        "space": identify(run.space_key),
        "counts": [int(count) for count in result.n_clusters],
        **{measure: [number(value) for value in getattr(result, measure)] for measure in measures},
        "suggested": result.suggested,
        "candidates": [int(count) for count in candidates(result)] if is_decided else [],
        "verdict": describe_sweep(result) if is_decided else None,
        "sampleSize": run.sweep_sample,
        "complete": is_complete,
    }
