"""Advice about the data, with the settings that act on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

NOTE, WORTH_A_LOOK, MISLEADING, MISREAD = range(4)


@dataclass(frozen=True)
class Finding:
    """One or two sentences, and perhaps a button.

    ``gravity`` runs from ``NOTE`` to ``MISREAD``. ``remedy`` is the button's label, and ``changes`` holds the
    explorer's keywords that the button sets, each with its whole new value.
    """

    text: str
    gravity: int
    remedy: str | None = None
    changes: Mapping[str, Any] = field(default_factory=dict, hash=False)
