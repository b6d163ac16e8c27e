"""What generated code gives to ``restore``, and how that is put back on the same table or on another."""

import base64
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from clusterlab._analysis import editing
from clusterlab._analysis.core.data import Stroke
from clusterlab._analysis.core.limits import MAX_CLUSTERS
from clusterlab._analysis.core.painting import paint
from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import stage
from clusterlab._analysis.document.code import version2
from clusterlab._analysis.document.code.profiles import Profile, profiles_of, recognise
from clusterlab._analysis.document.remaking import settle
from clusterlab._analysis.identity.colors import carry_colors
from clusterlab._analysis.identity.marks import digest, mark_ids, secret_order
from clusterlab._analysis.identity.tables import digest_rows, ids_of, marks_of
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.assign import apply_settings, on_other_rows, read_names, read_traits
from clusterlab._files.arrays import inflate
from clusterlab._methods.inputs import check_choice, check_integer
from clusterlab._tables.read.ids import find_ids
from clusterlab._tables.wording import quote, quoted_listing

_MOST_LISTED_IDS = 50


@dataclass(frozen=True)
class Memory:
    """The arguments of ``restore``. Rows are given by their ids, or packed in the table's secret order."""

    fingerprint: str
    """A digest of the rows, and one of their clusters."""
    by_row: Mapping[str, Any] = field(default_factory=dict)
    """Settings."""
    edits: Sequence[Sequence[Any]] = ()
    """Each is the name of the explorer's method, and its arguments."""
    names: Mapping[int, str] = field(default_factory=dict)
    colors: Sequence[int] = ()
    profiles: Mapping[int, Profile] = field(default_factory=dict)
    strokes: Sequence[Sequence[Any]] = ()
    clusters: Sequence[version2.Remembered] = ()


def remember(run: Run, by_row: Mapping[str, np.ndarray]) -> Memory:
    space, names, colors = run.space, run.naming.texts, run.outcome.colors
    edits: list[tuple[Any, ...]] = []
    for edit in run.state.edits:
        if edit.clusters:
            edits.append((edit.kind, *edit.clusters, *[edit.n_clusters] * (edit.kind == "split")))
        else:
            edits.append(
                (edit.kind, _write_rows(space, edit.rows.mask if edit.labels is None else edit.labels))
            )
    profiles = profiles_of(space, run.clustering) if names or edits else {}
    return Memory(
        _fingerprint(run),
        {name: _write_rows(space, values) for name, values in by_row.items()},
        edits,
        names,
        [] if colors == [*range(len(colors))] else colors,
        {cluster: profile for cluster, profile in profiles.items() if edits or cluster in names},
    )


def recall(run: Run, memory: Memory) -> Run:
    """It computes in the calling thread, and raises ValueError or TypeError for what code never writes."""
    if memory.strokes:
        return _painted(run, memory)
    lost: list[str] = []
    has_same_rows = _digest_of_rows(run.space) == memory.fingerprint.partition("-")[0]
    for name, written in memory.by_row.items():
        if (values := _read_rows(run.space, written, has_same_rows)) is None:
            lost.append(f"its {quote(name)} was left out")
        else:
            run = apply_settings(run, read_traits(run.state, {name: values}))
    unedited = settle(run.having(edits=()))
    if memory.clusters:
        is_same = version2.fingerprint(unedited) == memory.fingerprint
        edited = _with_edits(unedited, memory.edits, version2.read_rows) if is_same else None
        memory = replace(memory, **version2.names_and_colors(memory.clusters))
        earlier = version2.recognise(edited or settle(run), memory.clusters, is_same)
    else:
        edited, earlier = _try_edits(unedited, memory, has_same_rows)
    lost += ["its edits were not made"] if memory.edits and not edited else []
    run = _with_names_and_colors(edited or settle(run), memory, earlier)
    if unnamed := [name for name in memory.names.values() if name not in run.naming.texts.values()]:
        lost.append(f"no cluster is named {quoted_listing(unnamed)}")
    return _remarking(run, lost)


def _try_edits(unedited: Run, memory: Memory, has_same_rows: bool) -> tuple[Run | None, np.ndarray]:
    """The edits stand only if they lead to the clusters that they led to. Also which each cluster was."""
    with suppress(ValueError, LookupError):
        run = _with_edits(unedited, memory.edits, lambda space, rows: _read_rows(space, rows, has_same_rows))
        if _fingerprint(run) == memory.fingerprint:
            return run, np.arange(run.clustering.count)
        earlier = recognise(run.space, run.clustering, memory.profiles)
        if memory.profiles and memory.profiles.keys() <= {*earlier.tolist()}:
            return run, earlier
    return None, recognise(unedited.space, unedited.clustering, memory.profiles)


def _with_edits(run: Run, edits: Sequence[Sequence[Any]], read_rows: Any) -> Run:
    for kind, *given in edits:
        if kind == "split":
            run = editing.split(run, *given)
        elif kind == "merge":
            run = editing.merge(run, given)
        elif (rows := read_rows(run.space, *given)) is None:
            raise LookupError(kind)
        else:
            run = editing.carry(run, rows) if kind == "carry" else editing.make_cluster(run, RowSet(rows))
        run = settle(run)
    return run


def _with_names_and_colors(run: Run, memory: Memory, earlier: np.ndarray) -> Run:
    """A cluster that is not recognised keeps the name that it has."""
    count, given = run.clustering.count, read_names(memory.names, MAX_CLUSTERS)
    colors = [check_integer(color, "A colour", lowest=0) for color in memory.colors]
    if len({*colors}) < len(colors) or max(colors, default=0) > MAX_CLUSTERS:
        raise ValueError(f"The colours must differ, and be at most {MAX_CLUSTERS}.")
    texts = {now: text for now, text in run.naming.texts.items() if earlier[now] < 0}
    texts |= {now: given[was] for now, was in enumerate(earlier.tolist()) if was in given}
    colors = colors or [*range(earlier.max(initial=0) + 1)]
    known = np.where(earlier < len(colors), earlier, -1)
    run = run.renaming(dict(sorted(texts.items())))
    return run.recoloring(carry_colors(known, colors, np.arange(count), count) if count else [])


def check_edits(edits: Sequence[Sequence[Any]]) -> None:
    for kind, *_ in edits:
        check_choice(kind, "An edit", ("split", "merge", "make_cluster", "carry"))


def _painted(run: Run, memory: Memory) -> Run:
    canvas = run.space.data.canvas or run.space.data
    if digest_rows(canvas.source) != memory.fingerprint:
        return _remarking(run, ["its points were not painted"])
    return run.at(on_other_rows(run.state, paint(canvas, [Stroke(*each) for each in memory.strokes])))


def _remarking(run: Run, lost: list[str]) -> Run:
    opening = "The rows or the clusters are not those that this code was written for, so"
    return replace(run, remarks=(*run.remarks, f"{opening} {', and '.join(lost)}.")) if lost else run


def _fingerprint(run: Run) -> str:
    labels = run.outcome.labels[_order(run.space)].astype("<i2")
    return f"{_digest_of_rows(run.space)}-{digest(labels)[:8]}"


@stage(None)
def _digest_of_rows(space: FittedSpace) -> str:
    return digest(np.sort(marks_of(space)))


@stage(None)
def _order(space: FittedSpace) -> np.ndarray:
    ids = ids_of(space)
    is_named = ids is not None and (ids.is_certain or ids.name)
    return secret_order(marks_of(space), mark_ids(ids) if ids and is_named else None)


def _write_rows(space: FittedSpace, values: np.ndarray) -> Any:
    """A mask, or a label for each row."""
    ids, is_mask = ids_of(space), values.dtype == bool
    if is_mask and ids and (ids.is_certain or ids.name) and values.sum() <= _MOST_LISTED_IDS:
        return {ids.name: ids.values[values].tolist()}
    ordered = values[_order(space)]
    raw = np.packbits(ordered) if is_mask else (ordered + 1).astype(np.uint8)
    return ("rows " if is_mask else "labels ") + base64.b64encode(zlib.compress(raw.tobytes(), 9)).decode()


def _read_rows(space: FittedSpace, written: Any, has_same_rows: bool) -> np.ndarray | None:
    """None if the rows cannot be told."""
    n_rows = space.source.n_rows
    if isinstance(written, Mapping):
        found = (ids for ids in find_ids(space.data.source) if ids.name in written)
        return next((np.isin(ids.values, np.array(written[ids.name], object)) for ids in found), None)
    if not has_same_rows:
        return None
    kind, _, text = str(written).partition(" ")
    raw = np.frombuffer(inflate(text, -(-n_rows // 8) if kind == "rows" else n_rows), np.uint8)
    ordered = np.unpackbits(raw, count=n_rows).view(bool) if kind == "rows" else raw.astype(np.int16) - 1
    return ordered[np.argsort(_order(space))]
