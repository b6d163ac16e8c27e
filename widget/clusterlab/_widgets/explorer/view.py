"""A *view* is the Python side of something on screen: one snapshot, and the requests that go with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVarTuple

from clusterlab._analysis.run import Run
from clusterlab._widgets.explorer.disclosure import Disclosure

Inputs = TypeVarTuple("Inputs")

WATCHED = "on screen"
"""Stands for a panel that only a browser opens, so that scripts do no work which nobody would see."""


@dataclass(frozen=True)
class View(Generic[*Inputs]):
    name: str
    """Its trait. It starts with an underscore."""
    inputs: Callable[[Run], tuple[*Inputs]]
    """Picks the arguments of ``build``, which is called again only when one of them changes."""
    build: Callable[[*Inputs], Any]
    """Its return annotation is the snapshot's type in the browser."""
    panel: str | None = None
    """It is computed only while this panel is open. With None it always is."""
    requests: Sequence[Callable[..., None]] = ()
    """Each takes the session, then the request's fields as keywords. Its name is the request's."""
    is_tab: bool = False
    """Whether its panel is a tab of the drawer, and so is closed at first."""
    is_saved: Literal["always", "if opened", "never"] = "always"
    """Whether an offline page holds it."""
    holds: Callable[[Run, Any], Disclosure] | None = None
    """What of the table a saved snapshot holds. Leave it out only if that is just the clustered columns."""
    growing: tuple[type, Callable[[Run, Any], Any]] | None = None
    """The type of a partial result that a stage reports, and what builds a snapshot of it."""
    pause: Callable[[Run], float] | None = None
    """The seconds between partial results that replace one another. Without it they come ever more rarely."""
    shows_provisional: bool = False
    """Whether it shows the first picture, which plays while the method is being chosen."""
    gives_way: bool = False
    """Whether its work is dropped, and begun again later, as soon as anything else needs the worker."""
