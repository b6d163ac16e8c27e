"""Settings in the forms that a file can hold. Objects of the user's are described there, never stored."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from clusterlab._analysis.clusterers.estimator import Estimator, Template
from clusterlab._analysis.clusterers.given import GivenLabels
from clusterlab._analysis.core.data import Labelling
from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.identity.marks import digest
from clusterlab._analysis.maps.given import Coordinates
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.controls import Plain
from clusterlab._methods.loss import Loss
from clusterlab._tables import Source
from clusterlab._widgets.explorer.saving.codec import Reader, Writer
from clusterlab._widgets.explorer.settings import read_rows, read_setting

_PROBE = np.geomspace(0.01, 10, 8)


class Inapplicable(Exception):
    """A saved setting is readable, but cannot be had here. The message says why."""


def write_setting(name: str, value: Any, source: Source) -> Any:
    """What ``Writer`` takes. Anything but plain values and lists is a dict whose one key is its kind."""
    if name == "set_aside" and value:
        return {"positions": read_rows(value, source.n_rows, name)}
    if isinstance(value, GivenLabels):
        if type(value.original) in (str, int, tuple) and source.header.find(value.original) is not None:
            return value.original
        return {"labels": Labelling("", value.codes, value.levels)}
    if isinstance(value, Coordinates):
        return {"object": f"coordinates, with the digest {digest(value.values)}"}
    if isinstance(value, Template):
        given = repr(Template(value.original).parameters)
        return {"estimator": [type(value.original).__name__, digest(given), [*value.changes.items()]]}
    if isinstance(value, Loss) and callable(value.phi):
        return {"object": f"a function, with the digest {digest(value(_PROBE).astype(np.float32))}"}
    if isinstance(value, Loss):
        return {"loss": [value.phi, value.cap]}
    if isinstance(value, np.ndarray):
        return {"array": value}
    if isinstance(value, Mapping):
        return {"pairs": [*value.items()]}
    return value if _is_plain(value) else {"object": f"a {type(value).__name__}"}


def digest_of(form: Any) -> str:
    return digest(json.dumps(Writer().write(form)))


def read_form(name: str, data: Any, reader: Reader, start: Run, source: Source) -> Any:
    """The setting. Raises ValueError if the data is damaged, and ``Inapplicable`` if it cannot be had."""
    kind, content = next(iter(data.items())) if isinstance(data, dict) and len(data) == 1 else (None, None)
    if name == "coordinates" and data is not None:
        if (given := start.state.options[name]) is None or source is not start.space.source:
            raise Inapplicable("A file does not hold your own map. Pass it as map.")
        return given
    if kind == "labels":
        labelling = reader.read(content, Labelling)
        original = np.array([*labelling.levels, None], object)[labelling.codes]
        return GivenLabels(original, labelling.codes, labelling.levels)
    if kind == "estimator":
        return _changed_estimator(reader.read(content, tuple[str, str, tuple[tuple[str, Any], ...]]), start)
    if kind == "object":
        raise Inapplicable("A file cannot hold an object of yours. Pass it as an argument.")
    if kind == "loss":
        phi, cap = reader.read(content, tuple[str, float | None])
        return Loss(phi, cap=cap)
    if kind == "positions":
        value = reader.read(content, RowSet).mask
    elif kind == "array":
        value = reader.read(content, np.ndarray)
        if len(value) == reader.n_rows and not np.array_equal(reader.origins, np.arange(len(value))):  # type: ignore[arg-type]
            raise Inapplicable("It was given for the earlier rows.")
    elif kind == "pairs":
        value = dict(reader.read(content, tuple[tuple[Any, Any], ...]))
    else:
        value = reader.read(data, Any)
    try:
        return read_setting(name, value, source)
    except (ValueError, TypeError) as problem:
        raise Inapplicable(str(problem)) from None


def _changed_estimator(saved: tuple[Any, ...], start: Run) -> Template:
    """Only the estimator that Python passed is used, and only what has a control is changed in it."""
    kind, known, changes = saved
    template = start.state.options["estimator"]
    form = template and write_setting("estimator", template, start.space.source)["estimator"]
    if not form or form[:2] != [kind, known]:
        raise Inapplicable(f"A file cannot hold your {kind}. Pass it as method.")
    offered = {control.label for control in Estimator(template).controls(start.space)} & {
        *template.parameters
    }
    if not all(name in offered and isinstance(value, Plain) for name, value in changes):
        raise Inapplicable(f"The file changes a parameter of {kind} that has no control.")
    return replace(template, changes=dict(changes))


def _is_plain(value: Any) -> bool:
    return all(map(_is_plain, value)) if isinstance(value, tuple) else isinstance(value, Plain | np.generic)
