"""From a run to the public traits that users read."""

from typing import Any

import numpy as np

from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.kinds import KINDS
from clusterlab._analysis.settings.linkable import Names, frozen
from clusterlab._analysis.state import SETTINGS, differing

GIVEN_AS = {"estimator": "method", "coordinates": "map"}
"""The settings that have no trait of their own, and the trait to which each is assigned."""
TRAITS = [name for name in SETTINGS if name not in GIVEN_AS and "." not in name]


def write_traits(run: Run, earlier: Run | None) -> dict[str, Any]:
    """Those that may have changed since an earlier run."""
    state, settings = run.state, run.state.traits
    before = earlier.state if earlier and earlier.space.data is run.space.data else None
    changed = {*(differing(settings, before.traits) if before else settings)}
    if not earlier or earlier.space is not run.space:  # They show what the preparation chose.
        changed |= settings.keys() & vars(state.space)
    traits = {name: KINDS[name].show(settings[name], run) for name in TRAITS if name in changed}
    for name, trait in GIVEN_AS.items():
        # The slider sets one of an estimator's parameters.
        if (trait, settings[trait]) == KINDS[name].chosen_by and {name, trait, "n_clusters"} & changed:
            traits[trait] = KINDS[name].show(settings[name], run)
    if not before or before.selection is not state.selection:
        traits["selection"] = frozen(np.flatnonzero(state.selection.mask if state.selection else []))
    if run.committed and run.committed.space.data is run.space.data:
        traits |= {
            "names": Names(run.naming.texts),
            "group_names": Names(run.grouping.naming.texts if run.grouping else {}),
            "step": run.playhead.step if run.playhead else run.shown.n_steps - 1,
        }
    return traits
