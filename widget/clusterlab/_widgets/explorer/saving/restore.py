"""From a session file and the constructor's arguments to the first run, with remarks on what was left out."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from clusterlab._analysis.core.data import EXAMPLES, Data, read_data
from clusterlab._analysis.core.painting import repainted
from clusterlab._analysis.identity.marks import Marked
from clusterlab._analysis.identity.outcome import Coloring
from clusterlab._analysis.plan import resolve
from clusterlab._analysis.run import Run, with_given_names
from clusterlab._analysis.state import SETTINGS, State
from clusterlab._tables import Source
from clusterlab._tables.wording import count, quote, quoted_listing
from clusterlab._widgets.explorer.saving.codec import Reader
from clusterlab._widgets.explorer.saving.document import CHOICES, Painted, digest_of_fit, digest_of_table
from clusterlab._widgets.explorer.saving.forms import Inapplicable, read_form
from clusterlab._widgets.explorer.tools import TOOLS

_PARTS = {"arguments", "settings", "choices", "fit", "coloring", "example", "painted", "table"}
_CHOSEN_BY = {
    "estimator": ("method", "estimator"),
    "labels": ("method", "labels"),
    "coordinates": ("map", "given"),
}
"""For each thing that the user can give, the setting and the value that put it to use."""


def restore(document: dict[str, Any], start: Run, arguments: Mapping[str, str]) -> Run:
    """Raises ValueError if the document is damaged."""
    if missing := _PARTS - document.keys():
        raise ValueError(f"It lacks {quoted_listing(sorted(missing))}.")
    if not (isinstance(document["settings"], dict) and isinstance(document["choices"], dict)):
        raise ValueError("Its settings or its choices are damaged.")
    remarks: list[str] = []
    data, table = _find_data(document, start, remarks), Reader().read(document["table"], Marked)
    origins, is_same = table.find_in(data.source)
    reader = Reader(len(table.marks), origins)
    if not is_same:
        n_found = np.count_nonzero(origins >= 0)
        remarks.append(
            f"The table has changed since the session was saved: {n_found:,} of its "
            f"{count(len(table.marks), 'row')} were found again."
        )

    earlier = Reader().read(document["arguments"], dict[str, str])
    edited = {name for name in SETTINGS if earlier.get(name) != arguments.get(name)}
    edited |= {_CHOSEN_BY[name][0] for name in edited & _CHOSEN_BY.keys()}
    saved = {name: form for name, form in document["settings"].items() if name not in edited}
    state = replace(start.state, space=replace(start.state.space, data=data))
    settings = dict(_read_settings(saved, reader, start, data.source, remarks))
    # What was lost has its remark, and the choice of it needs no second one.
    moot = [choice for name, choice in _CHOSEN_BY.items() if name in saved and name not in settings]
    settings = {n: each for n, each in settings.items() if not (isinstance(each, str) and (n, each) in moot)}
    try:
        state = _with_what_applies(state, settings, remarks)
        run = Run(state, resolve(state).space)
    except (ValueError, TypeError) as problem:  # The arguments were for the table before it was swapped.
        return replace(start, remarks=(f"The session was not restored. {problem}",))

    choices = {n: reader.read(each, CHOICES[n]) for n, each in document["choices"].items() if n in CHOICES}
    if choices.get("edits") and not (is_same and document["fit"] == digest_of_fit(run)):
        lost = count(len(choices.pop("edits")), "edit")
        remarks.append(f"The clusters are not those that you edited, so the session's {lost} cannot be made.")
    names = [
        name for name in choices.get("names", state.names) if not (name.is_adopted and "labels" in edited)
    ]
    if lost_names := [name.text for name in names if not name.members.mask.any()]:
        remarks.append(f"None of the rows named {quoted_listing(lost_names)} is left.")
    choices["names"] = tuple(name for name in names if name.members.mask.any())
    if choices.get("selection") and not choices["selection"].mask.any():
        choices["selection"] = None
    loans = choices.get("borrowed", {}).items()
    choices["borrowed"] = {name: loan for name, loan in loans if name in SETTINGS and name not in edited}
    run = replace(
        run.having(**choices),
        remarks=tuple(remarks),
        first_coloring=reader.read(document["coloring"], Coloring | None),
        foreseen=tuple(edit for edit in choices.get("edits", ()) if edit.call),
    )
    return with_given_names(run) if "labels" in edited else run


def _find_data(document: dict[str, Any], start: Run, remarks: list[str]) -> Data:
    """The table that was passed, unless the user went on to another example or to painted points."""
    data, painted = start.space.data, Reader().read(document["painted"], Painted | None)
    if data.example and document["example"] in EXAMPLES and document["example"] != data.example:
        data = read_data(None, example=document["example"])
    if painted is None:
        return data
    if painted.origin != ("" if data.example else digest_of_table(start)):
        remarks.append("The session's points were painted on another table, so they are left out.")
        return data
    points, rows = painted.points, list(painted.rows)
    is_known = (
        points.ndim == 2 and len(rows) <= len(points) and all(0 <= row < data.source.n_rows for row in rows)
    )
    if points.shape[1:] != (data.source.header.width,) or not is_known:
        raise ValueError("Its painted points are damaged.")
    return repainted(
        data, points, np.pad(data.row_ids[rows], (0, len(points) - len(rows)), constant_values=-1)
    )


def _read_settings(
    saved: Mapping[str, Any], reader: Reader, start: Run, source: Source, remarks: list[str]
) -> Iterator[tuple[str, Any]]:
    for name, form in saved.items():
        try:
            if name not in SETTINGS:
                raise Inapplicable("There is no such setting.")
            if name == "tool" and form not in (None, *TOOLS):
                raise Inapplicable("There is no such tool.")
            yield (
                name,
                read_form(name, _of_present_columns(name, form, source, remarks), reader, start, source),
            )
        except Inapplicable as problem:
            remarks.append(f"The session's {quote(name)} was not restored. {problem}")


def _of_present_columns(name: str, form: Any, source: Source, remarks: list[str]) -> Any:
    """A choice of several columns outlives the loss of some."""
    is_by_column = name == "transform" and isinstance(form, dict) and "pairs" in form
    if is_by_column:
        keys = [key for key, _ in Reader().read(form["pairs"], tuple[tuple[Any, Any], ...])]
    elif name in ("columns", "categories") and isinstance(form, list):
        keys = Reader().read(form, Any)
    else:
        return form
    gone = [key for key in keys if source.header.find(key) is None]
    if gone:
        remarks.append(
            f"The table no longer has {quoted_listing([*map(str, gone)])}, of the session's {name}."
        )
    items = [item for key, item in zip(keys, form["pairs"] if is_by_column else form) if key not in gone]  # noqa: B905
    return {"pairs": items} if is_by_column else items or None


def _with_what_applies(state: State, settings: dict[str, Any], remarks: list[str]) -> State:
    """All of the settings if they work together, and otherwise each that works with those before it."""
    if _find_obstacle(state, settings) is None:
        return state.changed(settings)
    waiting = dict(settings)
    while name := next((n for n in waiting if _find_obstacle(state, {n: waiting[n]}) is None), None):
        state = state.changed({name: waiting.pop(name)})
    for name, value in waiting.items():
        remarks.append(
            f"The session's {quote(name)} was not restored. {_find_obstacle(state, {name: value})}"
        )
    return state


def _find_obstacle(state: State, settings: Mapping[str, Any]) -> str | None:
    try:
        resolve(state.changed(settings))
    except (ValueError, TypeError) as problem:
        return str(problem)
    return None
