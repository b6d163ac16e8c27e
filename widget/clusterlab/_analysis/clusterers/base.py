"""What a method is to the explorer. Only ``label`` and ``fit`` must be written."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Literal, Self, TypeAlias

import numpy as np

from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.controls import Control, Plain
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import quietly, stage
from clusterlab._analysis.core.subspace import Subspace
from clusterlab._analysis.core.tree import Tree
from clusterlab._findings import MISLEADING, Finding
from clusterlab._methods.sweep.fitters import Fit

PLAIN_METHOD = "kmeans"
"""The one that the tools show, and that a number of clusters alone stands for."""

Count: TypeAlias = int | Literal["auto"]


def ignores_distance(space: FittedSpace, title: str) -> list[Finding]:
    """For a method that takes means: the finding, if that keeps it from following the chosen distance."""
    if space.distance.fits_means:
        return []
    text = f"{title} takes means, so it goes by Euclidean distance, not {space.distance.label}."
    return [
        Finding(
            "other distance",
            text,
            MISLEADING,
            "Use average linkage",
            {"method": "tree", "linkage": "average"},
        )
    ]


@dataclass(frozen=True, eq=False)
class Criterion:
    """A method's own measure of some numbers of clusters, in rising order, and the one that it prefers."""

    name: str
    best: int
    counts: np.ndarray
    values: np.ndarray
    """Lower is better. Infinity marks a number that the rows cannot support."""


@dataclass(frozen=True, eq=False)
class Series:
    """How a method clusters some rows at each of many counts, so that the sweep can judge it."""

    fit: Fit
    takes_distances: bool = False
    """Whether its rows are those of ``space.pairwise``, rather than coordinates."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """A clustering that a method offers to the chooser."""

    clusterer: "Clusterer"
    """It finds these clusters, or nearly."""
    labels: np.ndarray
    finds: str = "{} clusters"
    """What it finds, for a sentence. The number goes in the braces."""
    bic: float | None = None
    """If it has a likelihood."""


@dataclass(frozen=True)
class Clusterer(ABC):
    """Its fields are its options: traits, controls, cache key and saved code all follow from them.

    Each option and its default are the method's own, even if another method has one of that name, unless it
    is listed in ``shares``. ``n_clusters`` follows the slider, and is a number by the time that ``fit`` is
    called. ``__post_init__`` refuses bad values with ValueError or TypeError.
    """

    label: ClassVar[str]
    """Its entry in the Method menu."""
    shares: ClassVar[tuple[str, ...]] = ("n_clusters", "random_state")
    """The options whose value and default it takes from the first method in the registry that has them."""
    has_keywords: ClassVar[bool] = False
    """Whether its options are in ``ClusterExplorer``'s signature, besides being traits."""
    cuts_tree: ClassVar[bool] = False
    """Whether dragging the dendrogram's cut switches to it."""
    takes_means: ClassVar[bool] = False
    """Whether it goes by straight lines whatever the distance, and so is chosen only where they agree."""
    can_be_stopped: ClassVar[bool] = True
    """Whether its fit has checkpoints, without which it is never fitted before it is asked for."""

    @abstractmethod
    def fit(self, space: FittedSpace) -> Clustering: ...

    def refit(self, space: FittedSpace, rows: np.ndarray) -> np.ndarray:
        """The labels that these kept rows get without the others, from the same options and count."""
        method = (
            self.with_count(len(rows)) if isinstance(self.count, int) and self.count > len(rows) else self
        )
        part = Subspace(space, rows)
        with quietly():
            return replace(method, **method.needs(part)).fit(part).labels

    @classmethod
    def candidates(cls, space: FittedSpace, counts: Sequence[int]) -> Iterator[Candidate]:
        """Clusterings that are worth judging. A method with none is never chosen.

        One that takes ``n_clusters`` is asked again with more counts, so its slow parts belong in a stage.
        """
        yield from ()

    def for_share(self, share: float) -> Self:
        """With any option that counts rows scaled to this share of them."""
        return self

    def with_count(self, count: Count) -> Self:
        """One that finds its own number of clusters is unchanged."""
        return self if self.count is None else replace(self, n_clusters=count)  # type: ignore[call-arg]

    def with_seed(self, seed: int) -> Self:
        return replace(self, random_state=seed) if hasattr(self, "random_state") else self  # type: ignore[call-arg]

    @property
    def title(self) -> str:
        """What its result is called in sentences."""
        return self.label

    @property
    def subject(self) -> str:
        """What it is called at the start of a sentence."""
        return self.title

    @property
    def full_subject(self) -> str:
        """As a paper would name it."""
        return self.subject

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
    def can_be_refitted(self) -> bool:
        """Whether ``refit`` may be called unasked, to see if its clusters come back."""
        return self.can_be_stopped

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
        """What chooses its automatic count, from a stage. With None the chooser does."""
        return None

    def series(self, space: FittedSpace) -> Series | None:
        """What the sweep runs. With None, k-means stands in for it there and when its count is chosen."""
        return None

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


@dataclass(frozen=True)
class Hierarchical(Clusterer):
    """A method that takes its clusters from a tree, which the dendrogram then shows."""

    @abstractmethod
    def tree(self, space: FittedSpace) -> Tree:
        """From a stage, since it is asked for often."""

    @property
    def shown_linkage(self) -> str | None:
        """The ``linkage`` that its tree will have."""
        return None


@stage("Clustering")
def fit(space: FittedSpace, clusterer: Clusterer) -> Clustering:
    clustering = clusterer.fit(space)
    return clustering if clusterer.keeps_numbers else clustering.numbered_along(space)
