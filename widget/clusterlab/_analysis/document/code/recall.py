"""What generated code gives to ``restore``, and how that is put back on the same table or on another."""

import base64
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from clusterlab._analysis import editing
from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.data import Stroke
from clusterlab._analysis.core.limits import MAX_CLUSTERS
from clusterlab._analysis.core.painting import paint
from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import stage
from clusterlab._analysis.document.code import version2
from clusterlab._analysis.document.code.profiles import Profile, profiles_of, recognise
from clusterlab._analysis.document.code.sketch import read_sketch, write_sketch
from clusterlab._analysis.document.remaking import settle
from clusterlab._analysis.document.session.work import form_of
from clusterlab._analysis.identity.colors import carry_colors
from clusterlab._analysis.identity.marks import digest, mark_ids, secret_order
from clusterlab._analysis.identity.tables import digest_rows, ids_of, marks_of
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.assign import apply_settings, on_other_rows, read_names, read_traits
from clusterlab._analysis.settings.kinds import KINDS
from clusterlab._analysis.state import defaults_of, differing
from clusterlab._files.arrays import inflate
from clusterlab._methods.inputs import check_choice, check_integer
from clusterlab._tables.read.ids import find_ids
from clusterlab._tables.wording import quote, quoted_listing

_MOST_LISTED_IDS = 50


@dataclass(frozen=True)
class Memory:
    """The arguments of ``restore``. Rows are given by their ids, or packed in the table's secret order."""

    fingerprint: str
    """A digest of the rows, one of their clusters, and perhaps one of the method with a sketch of those."""
    by_row: Mapping[str, Any] = field(default_factory=dict)
    """Settings."""
    edits: Sequence[Sequence[Any]] = ()
    """Each is the name of the explorer's method, and its arguments."""
    names: Mapping[int, str] = field(default_factory=dict)
    colors: Sequence[int] = ()
    profiles: Mapping[int, Profile] = field(default_factory=dict)
    groups: Sequence[int] = ()
    """Each cluster's."""
    group_names: Mapping[int, str] = field(default_factory=dict)
    strokes: Sequence[Sequence[Any]] = ()
    clusters: Sequence[version2.Remembered] = ()


def remember(run: Run, by_row: Mapping[str, np.ndarray], lists_ids: bool) -> Memory:
    write = partial(_write_rows, run.space, most_listed=_MOST_LISTED_IDS if lists_ids else 0)
    space, names, colors = run.space, run.naming.texts, run.outcome.colors
    edits: list[tuple[Any, ...]] = []
    for edit in run.state.edits:
        if edit.clusters:
            edits.append((edit.kind, *edit.clusters, *([edit.n_clusters] if edit.kind == "split" else [])))
        else:
            edits.append((edit.kind, write(edit.rows.mask if edit.labels is None else edit.labels)))
    grouping = run.grouping
    is_arranged = grouping and (grouping.naming.names or len(run.state.groups) == run.state.n_groups)
    groups = grouping.of_clusters.tolist() if grouping and is_arranged else []
    profiles = profiles_of(space, run.clustering) if names or edits or groups else {}
    is_seeded = hasattr(run.plan.clusterer, "random_state") or any(edit[0] == "split" for edit in edits)
    sketch = _sketch(space, run.clustering) if is_seeded and (names or edits or groups) else None
    return Memory(
        _fingerprint(run) + (f"-{_describe_fit(run)}-{sketch}" if sketch else ""),
        {name: write(values) for name, values in by_row.items()},
        edits,
        names,
        [] if colors == [*range(len(colors))] else colors,
        {cluster: profile for cluster, profile in profiles.items() if edits or groups or cluster in names},
        groups,
        grouping.naming.texts if grouping else {},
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
        if has_same_rows and edited and not memory.fingerprint.startswith(_fingerprint(edited)):
            lost.append("its clusters are only nearly the same")
    lost += ["its edits were not made"] if memory.edits and not edited else []
    run = _with_names_and_colors(edited or settle(run), memory, earlier)
    if unnamed := [name for name in memory.names.values() if name not in run.naming.texts.values()]:
        lost.append(f"no cluster is named {quoted_listing(unnamed)}")
    if memory.groups and earlier.min(initial=0) >= 0 and earlier.max(initial=0) < len(memory.groups):
        groups = [check_integer(memory.groups[was], "A group", lowest=0) for was in earlier]
        run = editing.arrange(run, groups, read_names(memory.group_names, MAX_CLUSTERS, "group"))
    elif memory.groups:
        lost.append("its groups were not arranged or named")
    return _remarking(run, lost)


def _try_edits(unedited: Run, memory: Memory, has_same_rows: bool) -> tuple[Run | None, np.ndarray]:
    """The edits stand only if they lead to the clusters that they led to. Also which each cluster was."""
    run = None
    with suppress(ValueError, LookupError):
        run = _with_edits(unedited, memory.edits, lambda space, rows: _read_rows(space, rows, has_same_rows))
    if exact := _exactly(run or unedited, memory.fingerprint, has_same_rows):
        return exact, np.arange(exact.clustering.count)
    if run:
        earlier = recognise(run.space, run.clustering, memory.profiles)
        if memory.profiles and memory.profiles.keys() <= {*earlier.tolist()}:
            return run, earlier
    return None, recognise(unedited.space, unedited.clustering, memory.profiles)


def _exactly(run: Run, fingerprint: str, has_same_rows: bool) -> Run | None:
    if fingerprint.startswith(_fingerprint(run)):
        return run
    with suppress(ValueError, LookupError):
        _, _, fit, sketch = fingerprint.split("-")
        # Whoever has changed the code's settings wants their clusters, and not the sketch's.
        if has_same_rows and fit == _describe_fit(run):
            run = settle(editing.carry(run, read_sketch(run.space, sketch, _order_of_kept(run.space))))
            return run if fingerprint.startswith(_fingerprint(run)) else None
    return None


def _describe_fit(run: Run) -> str:
    """A digest of the method and those of its options that are not its defaults."""
    clusterer, source = run.plan.clusterer, run.space.source
    chosen = differing(
        {name: getattr(clusterer, name) for name in defaults_of(clusterer)}, defaults_of(clusterer)
    )
    chosen = {name: KINDS[name].in_force(value, run) for name, value in chosen.items()}
    forms = [(name, form_of(name, chosen[name], source)) for name in sorted(chosen)]
    return digest(run.plan.method, repr(forms))[:4]


@stage(None)
def _sketch(space: FittedSpace, clustering: Clustering) -> str | None:
    return write_sketch(space, clustering, _order_of_kept(space))


def _order_of_kept(space: FittedSpace) -> np.ndarray:
    return np.argsort(np.argsort(_order(space))[space.prepared.rows])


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


def _write_rows(space: FittedSpace, values: np.ndarray, most_listed: int) -> Any:
    """A mask, or a label for each row."""
    ids, is_mask = ids_of(space), values.dtype == bool
    if is_mask and ids and (ids.is_certain or ids.name) and values.sum() <= most_listed:
        return {ids.name or "index": ids.values[values].tolist()}
    ordered = values[_order(space)]
    raw = np.packbits(ordered) if is_mask else (ordered + 1).astype(np.uint8)
    return ("rows " if is_mask else "labels ") + base64.b64encode(zlib.compress(raw.tobytes(), 9)).decode()


def _read_rows(space: FittedSpace, written: Any, has_same_rows: bool) -> np.ndarray | None:
    """None if the rows cannot be told."""
    n_rows = space.source.n_rows
    if isinstance(written, Mapping):
        found = (ids for ids in find_ids(space.data.source) if (ids.name or "index") in written)
        return next(
            (np.isin(ids.values, np.array(written[ids.name or "index"], object)) for ids in found), None
        )
    if not has_same_rows:
        return None
    kind, _, text = str(written).partition(" ")
    raw = np.frombuffer(inflate(text, -(-n_rows // 8) if kind == "rows" else n_rows), np.uint8)
    ordered = np.unpackbits(raw, count=n_rows).view(bool) if kind == "rows" else raw.astype(np.int16) - 1
    return ordered[np.argsort(_order(space))]
