"""Unlike an assignment in Python, a click makes the settings that are in its way give way."""

from collections.abc import Mapping
from typing import Any

from clusterlab._analysis.choose import auto
from clusterlab._analysis.core.measured import needed_settings
from clusterlab._analysis.maps.base import LINEAR_MAP
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.assign import apply_settings, read_setting
from clusterlab._analysis.state import SETTINGS, defaults_of
from clusterlab._methods.distances import DISTANCES
from clusterlab._methods.inputs import check_choice


def apply_click(run: Run, values: Mapping[str, Any]) -> Run:
    state, source = run.state, run.space.source
    changes = _adoption(run, values) | _preparation(run, values) | _kept_map(run, values) | dict(values)
    keys = state.keyed(changes)
    changes = {
        name: read_setting(key, changes[name], source) for name, key in zip(changes, keys, strict=True)
    }
    if "axes" in changes:  # Only the linear map has axes to choose.
        changes = {"map": LINEAR_MAP} | changes
    if changes.keys() <= SETTINGS.keys() and not state.differences(state.keyed(changes)):
        return run
    if "metric" in changes:
        changes = needed_settings(DISTANCES[check_choice(changes["metric"], "metric", DISTANCES)]) | changes
    if changes.get("method") == auto.NAME:
        return run.changed(auto.NEEDS | changes)
    method = run.plan.requested
    if "method" in changes:
        method = state.offered_methods[check_choice(changes["method"], "method", state.offered_methods)]
        changes = method.needs(run.space) | changes
    return apply_settings(run, state.keyed(method.adjust(changes)))


def _preparation(run: Run, values: Mapping[str, Any]) -> dict[str, Any]:
    """What ``scale="auto"`` did stays when a click names a scale or the columns."""
    chosen, settled = run.state.space, run.space.settled
    if chosen.scale != "auto":
        return {}
    if values.get("scale", "auto") != "auto":
        done = {
            name: getattr(settled, name)
            for name in defaults_of(settled)
            if getattr(settled, name) != getattr(chosen, name)
        }
        return {name: value for name, value in done.items() if (name, value) != ("missing", "drop")}
    is_new = settled.categories != chosen.categories and "kinds" not in values
    return {"categories": settled.categories} if "columns" in values and is_new else {}


def _kept_map(run: Run, values: Mapping[str, Any]) -> dict[str, Any]:
    """The automatic map follows the clusters, but no row may move while the slider or the cut does."""
    is_sliding = values.keys() & {"n_clusters", "min_cluster_size"} and run.plan.chooses_map
    is_change = is_sliding and run.state.differences({n: values[n] for n in values.keys() & SETTINGS.keys()})
    return {"map": run.plan.map_so_far.name} if is_change else {}


def _adoption(run: Run, values: Mapping[str, Any]) -> dict[str, Any]:
    """Under ``"auto"``, a click on the slider or another of the method's controls first takes that method."""
    if run.state.method != auto.NAME or "method" in values:
        return {}
    shown = run.plan.chosen_so_far
    own = {*defaults_of(shown), *(control.name for control in shown.controls(run.space))}
    return run.state.changes_for(shown) if own & values.keys() else {}
