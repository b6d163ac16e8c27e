"""Putting a changed call in the place of its earlier self, and seeing the clusters as that one saw them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from clusterlab._analysis import editing
from clusterlab._analysis.core.data import Data
from clusterlab._analysis.core.edits import Edit
from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.document.remaking import remake, settle
from clusterlab._analysis.document.session.reopening import MOST_ARRAYS, describe_lost_edits
from clusterlab._analysis.document.session.work import Call, Given, Moment
from clusterlab._analysis.identity.names import INTACT, Name
from clusterlab._analysis.plan import resolve
from clusterlab._analysis.run import Remark, Run
from clusterlab._analysis.settings.assign import with_what_applies
from clusterlab._analysis.settings.kinds import KINDS
from clusterlab._analysis.settings.kinds.base import Inapplicable, Reopening
from clusterlab._analysis.settings.traits import GIVEN_AS
from clusterlab._analysis.state import SETTINGS

_AS_IT_FIRST_RAN = (
    "A call has changed, and its numbers still mean the clusters that it first saw. "
    "For those on screen, use a new cell."
)


def run_at(moment: Moment, then: Mapping[str, Any], start: Run, now: Run, given: Mapping[str, Any]) -> Run:
    """The settled run of a moment, with some settings that were then assigned."""
    into = Reopening(
        now, given, lambda values, _: values, MOST_ARRAYS * now.space.source.n_rows, lambda _: None
    )
    settings = {}
    for name in moment.settings.keys() & SETTINGS.keys():
        with suppress(Inapplicable):
            settings[name] = KINDS[name].load(name, moment.settings[name], into)
    state = start.state if start.space.data is now.space.data else now.state
    state, _ = with_what_applies(state, settings)
    state = replace(state, edits=moment.edits, names=moment.names, selection=now.state.selection)
    run = replace(now, state=state, space=resolve(state).space).changed(then)
    edits = editing.by_hand(run.state.edits)
    if (
        run.having(edits=edits).plan.request_id
        == now.having(edits=editing.by_hand(now.state.edits)).plan.request_id
    ):
        return settle(run.having(edits=now.state.edits))
    return settle(remake(run.having(edits=()), edits)[0])


def settled_if_possible(run: Run) -> Run:
    with suppress(Exception):  # If the method fails, the worker reports that.
        return settle(run)
    return run


def rows_of(run: Run, references: Iterable[Any]) -> dict[str, RowSet]:
    return {_key(each): RowSet(run.outcome.labels == editing.find_cluster(run, each)) for each in references}


def find_meant(
    now: Run, call: Call, references: Sequence[Any], past: Callable[[], Run]
) -> dict[str, RowSet] | None:
    """None if there was no such cluster then, so that those on screen must be meant."""
    known = {key: rows for key, rows in (call.clusters or {}).items() if key in map(_key, references)}
    new = [each for each in references if _key(each) not in known]
    numbers = [each for each in new if not isinstance(each, str)]
    try:
        return (
            known
            | rows_of(now, [e for e in new if isinstance(e, str)])
            | (rows_of(past(), numbers) if numbers else {})
        )
    except ValueError:
        return None


def agrees_with_screen(now: Run, call: Call, texts: Mapping[int, str]) -> bool:
    """Whether a name has been moved to the number that its cluster has now."""
    was = call.texts or {}
    return any(
        now.naming.texts.get(n) == text != was.get(n) and text in was.values() for n, text in texts.items()
    )


def rename(run: Run, call: Call, texts: Mapping[int, str], meant: Mapping[str, RowSet]) -> Run:
    """Only what differs from the earlier call is changed, so that names which were typed since stay."""
    was = call.texts or {}
    ended = {text for number, text in was.items() if texts.get(number) != text} - {
        text for number, text in texts.items() if was.get(number) == text
    }
    new = {n: Name(t, meant[_key(n)]) for n, t in texts.items() if was.get(n) != t or call.is_lost}
    new = {number: name for number, name in new.items() if name.members.mask.any()}
    kept = [
        name
        for name in run.state.names
        if name.text not in ended and not any(_are_alike(name.members, each.members) for each in new.values())
    ]
    renamed = run.having(names=(*new.values(), *kept))
    is_as_shown = all(renamed.naming.texts.get(number) == name.text for number, name in new.items())
    return remarking(renamed, [] if is_as_shown or was == texts else [_AS_IT_FIRST_RAN])


def describe_edit(
    run: Run, kind: Any, arguments: Sequence[Any], meant: Mapping[str, RowSet], repeat: Call | None, call: str
) -> Edit:
    """Raises as the edit itself would for bad arguments."""
    if kind == "make_cluster":
        rows: Any = (repeat and (repeat.clusters or {}).get("rows")) or arguments[0] or run.state.selection
        editing.make_cluster(run, rows)
        return Edit(kind, rows, call=call)
    rows = RowSet(np.any([each.mask for each in meant.values()], axis=0))
    if kind == "split":
        return Edit(kind, rows, (0,), editing.read_parts(arguments[1]), call)
    editing.check_merged(n_clusters := len({each.key for each in meant.values()}))
    return Edit(kind, rows, tuple(range(n_clusters)), call=call)


def replace_edit(run: Run, call: Call, edit: Edit) -> tuple[Run, list[Edit]]:
    """Also the edits that no longer apply."""
    edits = list(editing.by_hand(run.state.edits))
    places = [at for at, each in enumerate(edits) if each.call == call.id]
    if not places:
        made, lost = remake(run, [edit])
        return remarking(made, describe_lost_edits(lost)), lost
    edits[places[0]] = edit
    return remake_all(run.having(edits=()), edits)


def remake_all(run: Run, edits: Sequence[Edit]) -> tuple[Run, list[Edit]]:
    made, lost = remake(run, edits)
    return remarking(made.having(n_discarded=0), describe_lost_edits(lost)), lost


def with_settings(calls: Sequence[Call], forms: Mapping[str, object]) -> dict[str, Call]:
    """By id, these calls as they are once settings have been assigned above them."""
    revised, forms = {}, dict(forms)
    for call in calls:
        revised[call.id] = replace(call, before=replace(call.before, settings=call.before.settings | forms))
        forms = {
            name: form for name, form in forms.items() if GIVEN_AS.get(name, name) not in call.kind.split()
        }
    return revised


def on_other_data(call: Call, before: Data, data: Data) -> Call:
    def move(rows: RowSet) -> RowSet:
        return RowSet(data.take_over(rows.mask, before, False))

    settings = {name: form for name, form in call.before.settings.items() if not KINDS[name].lapses}
    names = tuple(replace(name, members=move(name.members)) for name in call.before.names)
    clusters = call.clusters and {key: move(rows) for key, rows in call.clusters.items()}
    return replace(
        call, given=Given(call.given.digest, {}), before=Moment(settings, (), names), clusters=clusters
    )


def describe_skipped(run: Run, settings: Mapping[str, Any]) -> list[str]:
    """For an assignment that is made again, after clicks that changed what it set."""
    names = [
        name for name in run.state.differences(settings) if name not in GIVEN_AS and not KINDS[name].chosen_by
    ]
    return [
        Remark(f"The session keeps your later choice of {name}, and not the cell's.", name) for name in names
    ]


def remarking(run: Run, remarks: Sequence[str]) -> Run:
    return replace(run, remarks=tuple(dict.fromkeys((*run.remarks, *remarks))))


def _key(reference: Any) -> str:
    return repr(reference.item() if isinstance(reference, np.generic) else reference)


def _are_alike(rows: RowSet, others: RowSet) -> bool:
    return bool((rows.mask & others.mask).sum() >= INTACT * (rows.mask | others.mask).sum())
