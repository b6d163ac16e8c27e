"""What a scene is, and the checks on one that a teacher writes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from clusterlab._methods.inputs import check_choice

KINDS = ("explorer", "lab", "survey", "text")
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

    def __post_init__(self) -> None:
        for name in ("title", "caption", "task"):
            if not isinstance(getattr(self, name), str):
                raise TypeError(f"{name} must be text, not {getattr(self, name)!r}.")
        if not isinstance(self.settings, Mapping):
            raise TypeError(f"settings must be a dict such as {{'n_clusters': 3}}, not {self.settings!r}.")
        if not isinstance(self.panels, list | tuple):
            raise TypeError(f"panels must be a list such as ['scatter', 'steps'], not {self.panels!r}.")
        check_choice(self.kind, "kind", KINDS)

    def load(self) -> Any:
        is_maker = callable(self.data) and not hasattr(self.data, "rvs")
        return self.data() if is_maker else self.data


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    scenes: Sequence[Scene]


def read_lesson(scenes: Any, panels: Sequence[str]) -> Lesson:
    if not isinstance(scenes, list | tuple) or not scenes or not all(isinstance(s, Mapping) for s in scenes):
        raise TypeError("lesson must be a name from Walkthrough.lessons, or a list of scenes, each a dict.")
    read = []
    for number, scene in enumerate(scenes):
        try:
            for key in scene:
                check_choice(key, "A key", [each.name for each in fields(Scene)])
            kind = "text" if scene and scene.keys() <= _TEXTS else "explorer"
            read.append(Scene(**{"title": f"Scene {number + 1}", "kind": kind, **scene}))
            for panel in read[-1].panels:
                check_choice(panel, "Each panel", panels)
        except (TypeError, ValueError) as error:
            raise type(error)(f"In scene {number + 1}: {error}") from None
    return Lesson("", read)
