"""A run as Python source. Users keep this code, so what it calls must go on working."""

import base64
import inspect
import math
import sys
import textwrap
import zlib
from typing import Any

import numpy as np

from clusterlab._analysis.clusterers import CLUSTERERS
from clusterlab._analysis.clusterers.estimator import Estimator
from clusterlab._analysis.document import recall
from clusterlab._analysis.maps.linear import read_axes
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.controls import Plain
from clusterlab._analysis.state import SETTINGS, defaults_of
from clusterlab._methods.loss import Loss

LONGEST_LABEL_LIST = 2_000
_WIDTH = 100
_OWN_NAMES = ("w", "cl", "np", "labels")


def write_code(run: Run) -> str:
    """Every text of the user's goes through ``repr``, so none can become code."""
    chosen, data, source = _chosen_settings(run), run.space.data, run.space.source
    imports: set[str] = set()
    before: list[str] = []
    after, special = [], {}
    chosen.pop("estimator", None)
    coordinates = chosen.pop("coordinates", None)
    if chosen.get("map") == "given":
        special["map"] = "coordinates"
        before.append(_define_coordinates(coordinates.values, imports))
    if isinstance(run.plan.clusterer, Estimator):
        special["method"] = _write_estimator(run, imports, before)
    if labels := chosen.get("labels"):
        is_column = (
            type(labels.original) in (str, int, tuple) and source.header.find(labels.original) is not None
        )
        special["labels"] = repr(labels.original) if is_column else "labels"
        before += [] if is_column else [_define_labels(labels.codes, imports)]
        if "method" not in chosen:  # The constructor takes labels alone as the wish to inspect them.
            after.append(f"w.method = {run.plan.method!r}")
    arguments = {name: special.get(name) or _literal(value, imports) for name, value in chosen.items()}
    if isinstance(chosen.get("loss"), Loss) and callable(chosen["loss"].phi):
        before.append("# Define phi first: the function that your loss was made from.")
    table = f"cl.datasets.{data.example}()" if data.example else "data"
    if data.variable:
        table = f'{data.variable} if "{data.variable}" in globals() else data'
    if data.painted_ids is not None:
        before.append(f"painted = [\n{_wrapped(_literal(data.points.tolist(), imports)[1:-1])}\n]")
        table = "painted"
        before += [] if source.index is None else [_define_index(source, imports)]
    keywords = defaults_of(*(method for method in CLUSTERERS.values() if method.has_keywords))
    later = [name for name in defaults_of(*CLUSTERERS.values()) if name not in keywords]
    header = [] if source.is_table or data.truth else list(source.header.names or ())
    # For an array the constructor's columns are names for all of them, so picking some comes after.
    if header and (
        chosen.get("columns", header) != header or ("columns" in chosen and "categories" in chosen)
    ):
        later += ["columns", "init", "axes"]
    after += [f"w.{name} = {arguments.pop(name)}" for name in later if name in arguments]
    if header:
        arguments["columns"] = _literal(header, imports)
    if run.naming.names or labels or run.state.edits or run.outcome.colors != [*range(run.clustering.count)]:
        after += _write_clusters(run)
    call = ["w = cl.ClusterExplorer(", f"    {table},", *(f"    {k}={v}," for k, v in arguments.items()), ")"]
    return "\n".join([*sorted(imports), "import clusterlab as cl", "", *before, *call, *after, "w", ""])


def find_variable(table: Any, variables: dict[str, Any]) -> str | None:
    """The table's name among these, unless that is ``data`` or one that the code itself assigns."""
    names = [name for name, value in list(variables.items()) if value is table and table is not None]
    usable = (name for name in names if name.isidentifier() and name[0] != "_" and name not in _OWN_NAMES)
    return None if "data" in names else next(usable, None)


def _write_clusters(run: Run) -> list[str]:
    lines = ["# Each cluster's name, its colour, and marks by which its rows are recognised.", "w.restore("]
    lines.append(f"    {recall.fingerprint(run)!r},")
    for name, items in {
        "edits": recall.remember_edits(run),
        "clusters": recall.remember_clusters(run),
    }.items():
        lines += [f"    {name}=[", *(f"        {item!r}," for item in items), "    ],"] if items else []
    return [*lines, ")"]


def _chosen_settings(run: Run) -> dict[str, Any]:
    """What differs from the defaults, and what a default chose by looking at the data."""
    prepared, values = run.space.prepared, run.plan.settings
    values |= {"scale": prepared.scale}
    if (
        run.space.source.is_table
        or len(prepared.columns) < len(run.space.source.columns)
        or values["columns"]
    ):
        values["columns"] = [column.key for column in prepared.columns]
    if run.space.measured.given is not None:
        values["columns"] = run.state.space.columns and values["columns"]
    values |= {name: values[name] and list(values[name]) for name in ("categories", "set_aside")}
    try:
        read_axes(values["axes"], run.space)
    except ValueError:
        values["axes"] = None
    values = {"n_clusters": None} | values
    return {
        name: value
        for name, value in values.items()
        if type(value) is not type(SETTINGS[name]) or value != SETTINGS[name]
    }


def _define_index(source: Any, imports: set[str]) -> str:
    """For painted points. A label with no literal form, such as a date, is written as text."""

    def plain(label: Any) -> Any:
        if isinstance(label, tuple):
            return tuple(map(plain, label))
        return label if isinstance(label, Plain) else str(label)

    imports.add("import pandas as pd")
    keys = [column.key for column in source.columns]
    labels, names, columns = (
        _literal([*map(plain, each)], imports) for each in (source.index.tolist(), source.index.names, keys)
    )
    return f"painted = pd.DataFrame(painted, pd.Index({labels}).set_names({names}), {columns})"


def _define_labels(codes: np.ndarray, imports: set[str]) -> str:
    if len(codes) <= LONGEST_LABEL_LIST:
        return f"labels = [\n{_wrapped(', '.join(map(str, codes.tolist())))}\n]"
    imports |= {"import base64", "import numpy as np", "import zlib"}
    packed = base64.b64encode(zlib.compress(codes.astype("<i2").tobytes())).decode()
    return f'labels = np.frombuffer(zlib.decompress(base64.b64decode("{packed}")), "<i2")'


def _define_coordinates(values: np.ndarray, imports: set[str]) -> str:
    if values.size > LONGEST_LABEL_LIST:
        return "# Define coordinates first: the array that you gave as the map."
    return f"coordinates = [\n{_wrapped(_literal(values, imports)[1:-1])}\n]"


def _write_estimator(run: Run, imports: set[str], before: list[str]) -> str:
    estimator: Any = run.plan.clusterer
    try:
        return _construct(estimator.build(), imports)
    except LookupError:
        before.append("# Define estimator first: the object that you gave as the method.")
    if changes := estimator.template.changes:
        how = (
            "estimator.set_params"
            if hasattr(estimator.template.original, "set_params")
            else "vars(estimator).update"
        )
        before.append(f"{how}(**{_literal(changes, imports)})")
    return "estimator"


def _construct(value: Any, imports: set[str]) -> str:
    """A call that makes an object in scikit-learn's manner. Raises LookupError if there is none."""
    kind, parts = type(value), type(value).__module__.split(".")
    modules = (".".join(parts[:depth]) for depth in range(1, len(parts) + 1))
    module = next(
        (name for name in modules if getattr(sys.modules.get(name), kind.__name__, None) is kind), None
    )
    if module in (None, "__main__") or not hasattr(value, "get_params"):
        raise LookupError(kind)
    defaults, needed = inspect.signature(kind).parameters, {f"from {module} import {kind.__name__}"}
    chosen = [
        f"{name}={_literal(each, needed)}"
        for name, each in value.get_params(deep=False).items()
        if name not in defaults or repr(each) != repr(defaults[name].default)
    ]
    imports |= needed
    return f"{kind.__name__}({', '.join(chosen)})"


def _wrapped(numbers: str) -> str:
    return textwrap.fill(
        numbers, _WIDTH, initial_indent="    ", subsequent_indent="    ", break_on_hyphens=False
    )


def _literal(value: Any, imports: set[str]) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if isinstance(value, Loss):
        return f"cl.Loss({'phi' if callable(value.phi) else repr(value.phi)}, cap={value.cap!r})"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key!r}: {_literal(item, imports)}' for key, item in value.items())}}}"
    if isinstance(value, list | tuple):
        items = ", ".join(_literal(item, imports) for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    return repr(value) if isinstance(value, Plain) else _construct(value, imports)
