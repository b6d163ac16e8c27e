"""The requests that change settings or the data. Those of a panel or a tool are in its own file."""

from clusterlab._analysis.core.controls import Plain
from clusterlab._analysis.core.data import EXAMPLES, read_data
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.assign import on_other_rows
from clusterlab._analysis.settings.clicks import apply_click
from clusterlab._methods.inputs import check_choice
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.toolbar import list_controls
from clusterlab._widgets.explorer.tools import TOOLS
from clusterlab._widgets.runtime.requests import Refusal, refusing

_SET_DIRECTLY = ("n_clusters", "method", "map", "color_by", "axes", "tool", "n_groups")
"""The settings that the browser has its own controls for, beside those that are described to it."""


def change_settings(session: Session, *, values: dict[str, Plain | list[str]], gesture: str | None) -> None:
    def edit(run: Run) -> Run:
        labels = {control.name: control.label for control in list_controls(run)}
        if unknown := values.keys() - {*labels, *_SET_DIRECTLY}:
            raise Refusal(f"There is no control for {', '.join(sorted(unknown))} now.")
        named = " and ".join(labels[name] for name in values if name in labels)
        with refusing(named and f"{named} was not changed: "):
            name = values.get("tool")
            tool = TOOLS[check_choice(name, "tool", TOOLS)] if name not in (None, run.state.tool) else None
            run = apply_click(run, values)
            return run.at(run.state.overriding(tool.overrides(run))) if tool else run

    session.change(edit, gesture=gesture)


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
            state = on_other_rows(run.state, data, pinned=data.truth)
            count = {} if run.plan.searches else {"n_clusters": max(2, len(data.truth.levels))}
            changes = run.plan.requested.adjust(count | {"columns": None, "labels": None})
            state = state.changed(state.keyed(changes))
            return run.at(
                state if isinstance(state.options["init"], str) else state.changed({"init": "k-means++"})
            )

    session.change(edit)


REQUESTS = {"set": change_settings, "undo": undo, "load_example": load_example}
