"""Pollard's criterion: a loss phi of the distance from each row to its nearest centre."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from clusterlab._methods.inputs import check_choice, check_not_negative

LOSSES = ("squared", "absolute", "truncated")

_NAMED: dict[str, Callable[[np.ndarray], np.ndarray]] = {"squared": np.square, "absolute": np.abs}
_NUDGE = 1e-6  # The relative step over which the slope of phi is taken.
_PROBE = np.append(0, np.geomspace(1e-3, 10, 40))


@dataclass(frozen=True)
class Loss:
    """What a row costs at a distance r from its centre: ``phi(min(r, cap))``.

    Parameters
    ----------
    phi : {"squared", "absolute"} or function
        A function takes an array of distances and returns their losses. It must be continuous, 0 at 0,
        and never fall.
    cap : float, optional
        Rows farther away than this cost no more, and so do not pull on their centre.
        ``loss="truncated"`` is ``Loss("absolute", cap=1)``.

    Examples
    --------
    >>> Loss("absolute", cap=2)([1, 5])
    array([1., 2.])
    """

    phi: str | Callable[[np.ndarray], np.ndarray]
    _: KW_ONLY
    cap: float | None = None

    def __post_init__(self) -> None:
        if self.cap is not None:
            check_not_negative(self.cap, "cap")
            if not 0 < self.cap < math.inf:
                raise ValueError(f"cap must be above 0 and finite, or None, not {self.cap}.")
            object.__setattr__(self, "cap", float(self.cap))
        if callable(self.phi):
            _check_function(self.phi)
        else:
            check_choice(self.phi, "phi, unless it is a function,", _NAMED)

    def __call__(self, distances: Any) -> np.ndarray:
        """The loss at each distance."""
        reach = np.asarray(distances, np.float64)
        reach = reach if self.cap is None else np.minimum(reach, self.cap)
        if isinstance(self.phi, str):
            return _NAMED[self.phi](reach)
        losses = np.asarray(self.phi(reach), np.float64)
        if np.isnan(losses).any():
            raise ValueError(f"phi gave NaN for the distance {reach[np.isnan(losses)].flat[0]:.6g}.")
        return losses

    def pull(self, distances: np.ndarray) -> np.ndarray:
        """phi'(r) / r, which times a centre's offset from a row is the gradient of that row's loss."""
        rises = self(distances * (1 + _NUDGE)) - self(distances * (1 - _NUDGE))
        steps = 2 * _NUDGE * distances * distances
        return np.divide(rises, steps, out=np.zeros_like(rises), where=steps > 0)


def _check_function(phi: Callable[[np.ndarray], np.ndarray]) -> None:
    try:
        losses = np.asarray(phi(_PROBE.copy()), np.float64).reshape(_PROBE.shape)
    except (TypeError, ValueError) as error:
        raise TypeError(
            f"phi must map an array of distances to an array of losses, as np.minimum(r, 1) does: {error}"
        ) from None
    if losses[0] != 0:
        raise ValueError(f"phi must be 0 at a distance of 0, not {losses[0]}.")
    if not (rises := np.diff(losses) >= 0).all():
        raise ValueError(f"phi must never fall, but it does by a distance of {_PROBE[1:][~rises][0]:.3g}.")


SQUARED = Loss("squared")


def as_loss(loss: Any) -> Loss:
    if isinstance(loss, Loss):
        return loss
    if callable(loss):
        raise TypeError("loss cannot be a bare function. Wrap it, as in cl.Loss(phi).")
    name = check_choice(loss, "loss, unless it is a cl.Loss,", LOSSES)
    return Loss("absolute", cap=1) if name == "truncated" else Loss(name)
