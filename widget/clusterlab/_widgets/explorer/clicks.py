"""Unlike an assignment in Python, a click makes the settings that are in its way give way."""

from collections.abc import Mapping
from typing import Any

from clusterlab._analysis.core.measured import needed_settings
from clusterlab._analysis.maps.base import DEFAULT_MAP
from clusterlab._analysis.run import Run
from clusterlab._analysis.state import SETTINGS
from clusterlab._methods.distances import DISTANCES
from clusterlab._methods.inputs import check_choice
from clusterlab._widgets.explorer.settings import read_setting


def apply_click(run: Run, values: Mapping[str, Any]) -> Run:
    changes = {name: read_setting(name, value, run.space.source) for name, value in values.items()}
    if "axes" in changes:  # Only the linear map has axes to choose.
        changes = {"map": DEFAULT_MAP} | changes
    if changes.keys() <= SETTINGS.keys() and not run.state.differences(changes):
        return run
    if "metric" in changes:
        changes = needed_settings(DISTANCES[check_choice(changes["metric"], "metric", DISTANCES)]) | changes
    method = check_choice(changes.get("method", run.state.method), "method", run.state.offered_methods)
    clusterer = run.state.changed({"method": method}).clusterer
    return run.changed(
        clusterer.adjust((clusterer.needs(run.space) if "method" in changes else {}) | changes)
    )
