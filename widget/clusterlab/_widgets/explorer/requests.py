"""The requests that change settings or the data. Those of a panel or a tool are in its own file."""

from clusterlab._analysis.controls import Plain
from clusterlab._analysis.data import EXAMPLES, read_data
from clusterlab._analysis.run import Run
from clusterlab._analysis.state import SETTINGS
from clusterlab._methods.inputs import check_choice
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.settings import read_setting
from clusterlab._widgets.explorer.toolbar import list_controls
from clusterlab._widgets.explorer.tools import TOOLS
from clusterlab._widgets.runtime.requests import Refusal, refusing

_SET_DIRECTLY = ("n_clusters", "method", "columns", "color_by", "axes", "tool")
"""The settings that the browser has its own controls for, beside those that are described to it."""


def change_settings(session: Session, *, values: dict[str, Plain | list[str]], gesture: str | None) -> None:
    def edit(run: Run) -> Run:
        labels = {control.name: control.label for control in list_controls(run)}
        if unknown := values.keys() - {*labels, *_SET_DIRECTLY}:
            raise Refusal(f"There is no control for {', '.join(sorted(unknown))} now.")
        named = " and ".join(labels[name] for name in values if name in labels)
        with refusing(named and f"{named} was not changed: "):
            return _apply_controls(run, values)

    session.change(edit, gesture=gesture)


def _apply_controls(run: Run, values: dict[str, Plain | list[str]]) -> Run:
    """Unlike an assignment in Python, a click makes the settings that are in its way give way."""
    changes = {name: read_setting(name, value, run.space.source) for name, value in values.items()}
    if changes.keys() <= SETTINGS.keys() and not run.state.differences(changes):
        return run
    tool = changes.get("tool") and TOOLS[check_choice(changes["tool"], "tool", TOOLS)]
    method = check_choice(changes.get("method", run.state.method), "method", run.state.offered_methods)
    run = run.changed(run.state.changed({"method": method}).clusterer.adjust(changes))
    return run.at(run.state.borrowing(tool.needs(run))) if tool else run


def undo(session: Session) -> None:
    if not session.undo():
        raise Refusal("There is nothing to undo.")


def load_example(session: Session, *, name: str) -> None:
    def edit(run: Run) -> Run:
        if run.space.data.example is None:
            raise Refusal("This explorer is on your own data. Open one with no data for the examples.")
        with refusing():
            data = read_data(None, example=check_choice(name, "name", EXAMPLES))
            assert data.truth is not None
            state = run.state.on(data, pinned=data.truth)
            count = {"n_clusters": max(2, len(data.truth.levels)), "columns": None, "labels": None}
            state = state.changed(state.clusterer.adjust(count))
            return run.at(
                state if isinstance(state.options["init"], str) else state.changed({"init": "k-means++"})
            )

    session.change(edit)


REQUESTS = {"set": change_settings, "undo": undo, "load_example": load_example}
