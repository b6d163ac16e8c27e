"""Settings that JSON cannot carry, as the browser's controls show them and send them back."""

import math
from collections.abc import Collection
from typing import Any

from traitlets import HasTraits

from clusterlab._methods.inputs import check_choice
from clusterlab._methods.loss import Loss, as_loss
from clusterlab._widgets.wire import Snapshot


def loss_controls(setting: str | Loss) -> Snapshot:
    loss = as_loss(setting)
    if loss.cap is not None and loss.phi == "absolute":
        return {"loss": "truncated", "cap": loss.cap}
    return {"loss": loss.phi if loss.cap is None and isinstance(loss.phi, str) else "custom", "cap": None}


def assign_controls(widget: HasTraits, values: dict[str, Any], allowed: Collection[str]) -> None:
    """Assign all of the values, or if one is refused, none."""
    changes = dict(values.items())
    if "cap" in changes:
        changes["loss"] = Loss("absolute", cap=changes.pop("cap"))
    if changes.get("init_power") == "inf":
        changes["init_power"] = math.inf
    for name in changes:
        check_choice(name, "A setting", allowed)
    with widget.hold_trait_notifications():
        for name, value in changes.items():
            setattr(widget, name, value)
