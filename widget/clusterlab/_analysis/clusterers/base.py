"""What a method is to the explorer. Only ``label`` and ``fit`` must be written."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Literal, TypeAlias

from clusterlab._analysis.choose.sweep import Criterion, Series
from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.tree import Tree
from clusterlab._analysis.settings.controls import Control, Plain
from clusterlab._tables.finding import MISLEADING, Finding

DEFAULT_METHOD = "kmeans"

Count: TypeAlias = int | Literal["auto"]


def ignores_distance(space: FittedSpace, title: str) -> list[Finding]:
    """For a method that takes means: the finding, if that keeps it from following the chosen distance."""
    if space.distance.fits_means:
        return []
    text = f"{title} takes means, so it goes by Euclidean distance, not {space.distance.label}."
    return [Finding(text, MISLEADING, "Use average linkage", {"method": "tree", "linkage": "average"})]


@dataclass(frozen=True)
class Clusterer(ABC):
    """Its fields are its options: traits, controls, cache key and saved code all follow from them.

    Methods share the options that they name alike. ``n_clusters`` follows the slider, and is a number by
    the time that ``fit`` is called. ``__post_init__`` refuses bad values with ValueError or TypeError.
    """

    label: ClassVar[str]
    """Its entry in the Method menu."""
    has_keywords: ClassVar[bool] = False
    """Whether its options are in ``ClusterExplorer``'s signature, besides being traits."""
    cuts_tree: ClassVar[bool] = False
    """Whether dragging the dendrogram's cut switches to it."""
    can_be_stopped: ClassVar[bool] = True
    """Whether its fit has checkpoints, without which it is never fitted before it is asked for."""
    own_tree: ClassVar[Callable[[FittedSpace], Tree] | None] = None
    """The stage that gives the tree it chooses clusters from, which then takes the dendrogram's place."""

    @abstractmethod
    def fit(self, space: FittedSpace) -> Clustering: ...

    @property
    def title(self) -> str:
        """What its result is called in sentences."""
        return self.label

    @property
    def is_offered(self) -> bool:
        return True

    @property
    def count(self) -> Count | None:
        """How many clusters it is asked for, or None if it finds its own number."""
        return getattr(self, "n_clusters", None)

    @property
    def takes_count(self) -> bool:
        """Whether the slider can be moved."""
        return self.count is not None

    @property
    def keeps_numbers(self) -> bool:
        """Whether its clusters' numbers are the user's own, which must not be put in order."""
        return False

    def check(self, space: FittedSpace) -> None:  # noqa: B027
        """Raise ValueError if it cannot work in this space."""

    def needs(self, space: FittedSpace) -> dict[str, Any]:
        """Its options that must give way when its button is clicked, so that it can work in this space."""
        return {}

    def criterion(self, space: FittedSpace) -> Criterion | None:
        """What chooses its automatic count, from a stage. With None the sweep does."""
        return None

    def series(self, space: FittedSpace) -> Series | None:
        """What the sweep runs. With None it judges k-means."""
        return None

    def stands_for(self, space: FittedSpace) -> "Clusterer":
        """The method that does its work here, which may take a stage to find."""
        return self

    def names(self, space: FittedSpace) -> list[str]:
        """The names that its clusters come with. A method that has some must be quick to fit."""
        return []

    def controls(self, space: FittedSpace) -> list[Control]:
        options = {field.name: getattr(self, field.name) for field in fields(self)}
        return [
            Control(name, name.replace("_", " ").capitalize(), value, place="steps")
            for name, value in options.items()
            if name != "n_clusters" and value is not None and isinstance(value, Plain)
        ]

    def adjust(self, changes: dict[str, Any]) -> dict[str, Any]:
        """The settings that a change of controls stands for, with whatever must give way to it."""
        return changes
