"""A run as Python source. Users keep this code, so what it calls must go on working."""

import base64
import math
import textwrap
import zlib
from dataclasses import fields
from typing import Any

import numpy as np

from clusterlab._analysis.run import Run
from clusterlab._analysis.settings import Settings
from clusterlab._methods.loss import Loss
from clusterlab._widgets.explorer.material import Material, points_of

LONGEST_LABEL_LIST = 2_000
_WIDTH = 100


def write_code(run: Run, names: dict[int, str], material: Material) -> str:
    """Every text of the user's goes through ``repr``, so none can become code."""
    arguments = {name: _literal(value) for name, value in _chosen_settings(run).items()}
    imports, before, after = ["import clusterlab as cl"], [], []
    if "labels" in arguments and not _is_column_name(run):
        imports, definition = _define_labels(run, imports)
        before.append(definition)
        arguments["labels"] = "labels"
    if "labels" in arguments and run.settings.method == "kmeans":
        after.append("w.method = 'kmeans'")  # The constructor takes labels as the wish to inspect them.
    if isinstance(run.settings.loss, Loss) and callable(run.settings.loss.phi):
        before.append("# Define phi first: the function that your loss was made from.")
    source, data = run.source, "data"
    if material.before_stroke:
        rows = ", ".join(map(_literal, points_of(source).tolist()))
        before.append(f"painted = [\n{_wrapped(rows)}\n]")
        data = "painted"
    elif material.example:
        data = f"cl.datasets.{material.example}()"
    if not source.is_table and not material.truth and source.header.names is not None:
        # For an array the constructor's columns are names for all of them, so picking some comes after.
        if len(run.prepared.columns) < len(source.columns) or run.settings.columns != list(
            source.header.names
        ):
            later = [name for name in ("columns", "init", "axes") if name in arguments]
            after += [f"w.{name} = {arguments.pop(name)}" for name in later]
        arguments["columns"] = _literal(list(source.header.names))
    if names or run.settings.method == "labels":
        after.append(f"w.names = {dict(names)!r}")
    call = ["w = cl.ClusterExplorer(", f"    {data},", *(f"    {k}={v}," for k, v in arguments.items()), ")"]
    return "\n".join([*imports, "", *before, *call, *after, "w", ""])


def _chosen_settings(run: Run) -> dict[str, Any]:
    """What differs from the defaults, and what a default chose by looking at the data."""
    settings = run.settings
    values = {field.name: getattr(settings, field.name) for field in fields(Settings)}
    defaults = {field.name: field.default for field in fields(Settings)}
    if settings.method != "labels":
        values["n_clusters"] = run.n_clusters
    values["scale"] = run.prepared.scale
    if not run.source.is_table and len(run.prepared.columns) == len(run.source.columns):
        values["columns"] = None if settings.columns == run.workspace.default_columns else settings.columns
    if run.settings.axes is not None and not run.has_chosen_axes:
        values["axes"] = None
    return {
        name: value
        for name, value in values.items()
        if type(value) is not type(defaults[name]) or value != defaults[name]
    }


def _is_column_name(run: Run) -> bool:
    labels = run.settings.labels
    return type(labels) in (str, int, tuple) and run.source.header.find(labels) is not None


def _define_labels(run: Run, imports: list[str]) -> tuple[list[str], str]:
    assert run.given_labels is not None
    codes = run.given_labels[0]
    if len(codes) <= LONGEST_LABEL_LIST:
        return imports, f"labels = [\n{_wrapped(', '.join(map(str, codes.tolist())))}\n]"
    packed = base64.b64encode(zlib.compress(codes.astype("<i2").tobytes())).decode()
    definition = f'labels = np.frombuffer(zlib.decompress(base64.b64decode("{packed}")), "<i2")'
    return ["import base64", "import zlib", "", "import numpy as np", *imports], definition


def _wrapped(numbers: str) -> str:
    return textwrap.fill(
        numbers, _WIDTH, initial_indent="    ", subsequent_indent="    ", break_on_hyphens=False
    )


def _literal(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.ndim == 2:
        return repr(value.tolist())
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if isinstance(value, Loss):
        return f"cl.Loss({'phi' if callable(value.phi) else repr(value.phi)}, cap={value.cap!r})"
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    return repr(value)
