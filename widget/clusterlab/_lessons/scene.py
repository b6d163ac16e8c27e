"""What a scene is, and the checks on one that a teacher writes."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from clusterlab._methods.inputs import check_choice
from clusterlab._methods.trees import LINKAGES

KINDS = ("explorer", "lab", "survey", "text")
MOST_STATES = 500
"""Each combination in a scene's reach is a fit to wait for, and a result for the page to hold."""
PLAIN = {"method": "kmeans", "map": "pca", "scale": "none"}
"""What our own scenes show unless they say otherwise. The explorer's defaults would mend their mistakes."""

TO_A_TREE = {"method": ("tree",), "linkage": LINKAGES}
_TEXTS = {"title", "caption", "task"}


@dataclass(frozen=True, eq=False)
class Scene:
    """``Walkthrough`` documents the fields."""

    title: str
    caption: str = ""
    task: str = ""
    data: Any = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    panels: Sequence[str] = ("scatter", "steps")
    kind: str = "explorer"
    reach: Mapping[str, Sequence[Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in ("title", "caption", "task"):
            if not isinstance(getattr(self, name), str):
                raise TypeError(f"{name} must be text, not {getattr(self, name)!r}.")
        if not isinstance(self.settings, Mapping):
            raise TypeError(f"settings must be a dict such as {{'n_clusters': 3}}, not {self.settings!r}.")
        if not isinstance(self.panels, list | tuple):
            raise TypeError(f"panels must be a list such as ['scatter', 'steps'], not {self.panels!r}.")
        check_choice(self.kind, "kind", KINDS)
        object.__setattr__(self, "reach", _read_reach(self.reach))

    def load(self) -> Any:
        is_maker = callable(self.data) and not hasattr(self.data, "rvs")
        return self.data() if is_maker else self.data


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    scenes: Sequence[Scene]

    def made_plain(self) -> "Lesson":
        scenes = [
            replace(scene, settings=PLAIN | dict(scene.settings)) if scene.kind == "explorer" else scene
            for scene in self.scenes
        ]
        return Lesson(self.title, scenes)


def _read_reach(reach: Any) -> dict[str, list[Any]]:
    lists = list | tuple | range | np.ndarray
    if not isinstance(reach, Mapping) or not all(isinstance(values, lists) for values in reach.values()):
        raise TypeError(f"reach must be a dict of lists, such as {{'n_clusters': [2, 3, 4]}}, not {reach!r}.")
    if (n_states := math.prod(max(1, len(values)) for values in reach.values())) > MOST_STATES:
        raise ValueError(f"reach has {n_states:,} combinations, and a scene can hold {MOST_STATES}.")
    read = {
        name: [value.item() if isinstance(value, np.generic) else value for value in values]
        for name, values in reach.items()
    }
    for name, values in read.items():
        for value in values:
            if not isinstance(name, str) or not isinstance(value, str | int | float | None):
                raise TypeError(
                    f"reach takes what a control can choose, a name or a number, not {name}={value!r}."
                )
    return {name: list(dict.fromkeys(values)) for name, values in read.items()}


@contextmanager
def in_scene(position: int) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        raise type(error)(f"In scene {position + 1}: {error}") from None


def read_lesson(scenes: Any, panels: Sequence[str]) -> Lesson:
    if not isinstance(scenes, list | tuple) or not scenes or not all(isinstance(s, Mapping) for s in scenes):
        raise TypeError("lesson must be a name from Walkthrough.lessons, or a list of scenes, each a dict.")
    read = []
    for number, scene in enumerate(scenes):
        with in_scene(number):
            for key in scene:
                check_choice(key, "A key", [each.name for each in fields(Scene)])
            kind = "text" if scene and scene.keys() <= _TEXTS else "explorer"
            read.append(Scene(**{"title": f"Scene {number + 1}", "kind": kind, **scene}))
            for panel in read[-1].panels:
                check_choice(panel, "Each panel", panels)
    return Lesson("", read)
