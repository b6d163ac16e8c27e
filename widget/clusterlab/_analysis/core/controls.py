"""A control, described so that the browser can draw it and needs to know nothing of the setting."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from clusterlab._methods.loss import Loss, as_loss

Plain: TypeAlias = bool | int | float | str | None

_LOSSES = {"squared": "Squared", "absolute": "Absolute", "truncated": "Truncated"}


@dataclass(frozen=True)
class Control:
    """A menu if it has choices, a checkbox for True or False, and otherwise a field to type in."""

    name: str
    label: str
    value: Plain
    hint: str = ""
    choices: list[tuple[str, str]] = field(default_factory=list)
    place: Literal["toolbar", "steps", "more", "data"] = "more"
    """The bar under the scatter is "steps"."""
    blocked: str | None = None
    """Why it cannot be changed now."""
    shuffles: bool = False
    """Makes it a button that adds 1 to the value."""
    stops: list[int] = field(default_factory=list)
    """Makes it a slider over these numbers, whose value may also be "auto"."""
    automatic: int | None = None
    """What "auto" stands for, once that is known."""

    def __post_init__(self) -> None:
        if isinstance(self.value, float) and not math.isfinite(self.value):  # JSON has no such numbers.
            object.__setattr__(self, "value", str(self.value))


def menu(name: str, label: str, value: str, choices: Mapping[str, str], **rest: Any) -> Control:
    return Control(name, label, value, choices=list(choices.items()), **rest)


def loss_controls(setting: str | Loss, **rest: Any) -> list[Control]:
    loss, hint = as_loss(setting), "What a row at distance r from its centre costs: r², r, or r up to a cap"
    if loss.cap is not None and loss.phi == "absolute":
        cap = Control("cap", "Cap", loss.cap, "Rows farther than this from every centre cost no more", **rest)
        return [menu("loss", "Loss", "truncated", _LOSSES, hint=hint, **rest), cap]
    if loss.cap is None and isinstance(loss.phi, str):
        return [menu("loss", "Loss", loss.phi, _LOSSES, hint=hint, **rest)]
    return [menu("loss", "Loss", "custom", _LOSSES | {"custom": "Your own"}, hint=hint, **rest)]


def read_loss_controls(changes: dict[str, Any]) -> dict[str, Any]:
    """The changes, with a cap turned into the loss that has it."""
    rest = {name: value for name, value in changes.items() if name != "cap"}
    if "cap" in changes and changes["cap"] is None:
        raise ValueError("The truncated loss needs a cap. For none, choose the absolute loss.")
    if "cap" in changes and not (isinstance(changes["cap"], int | float) and changes["cap"] > 0):
        raise ValueError("A cap is a distance, so it must be a number above 0.")
    return rest | {"loss": Loss("absolute", cap=changes["cap"])} if "cap" in changes else rest
