"""``Walkthrough``: a caption and navigation around one scene's widget at a time."""

from collections.abc import Callable
from typing import Any, ClassVar, Self

from traitlets import Unicode

from clusterlab._lessons import LESSONS, Scene, read_lesson
from clusterlab._methods.inputs import check_choice, check_integer
from clusterlab._widgets.controls import assign_controls
from clusterlab._widgets.explorer.widget import ClusterExplorer
from clusterlab._widgets.lab.widget import ConsistencyLab
from clusterlab._widgets.live import LiveWidget
from clusterlab._widgets.survey import Survey
from clusterlab._widgets.traits import Setting, SnapshotTrait
from clusterlab._widgets.wire import Snapshot


class Walkthrough(LiveWidget):
    """Lessons on clustering: scenes with a caption, the panels that they need, and something to try.

    Parameters
    ----------
    lesson
        A name from ``Walkthrough.lessons``, None for all of them in order, or your own list of scenes.
        A scene is a dict with any of these keys:

        - ``title``, ``caption`` and ``task``: text.
        - ``data``: what ``ClusterExplorer`` takes, or a function that returns it.
        - ``settings``: the explorer's keywords.
        - ``panels``: some of ``"toolbar"``, ``"scatter"``, ``"silhouette"``, ``"steps"``, ``"dendrogram"``,
          ``"sweep"``, ``"drawer"``, ``"clusters"``, ``"compare"`` and ``"components"``.
        - ``kind``: ``"lab"`` gives ``data`` and ``settings`` to a ``ConsistencyLab`` instead.
    large_type
        Larger text, for a projector. It is also a trait.
    background
        Compute on a thread, so that assignments return at once.

    Attributes
    ----------
    scene
        The position of the scene on show, from 0. Assign it to go to another.
    """

    lessons: ClassVar[tuple[str, ...]] = tuple(LESSONS)

    scene = Setting(0)
    large_type = Setting(False)

    _app = Unicode("walkthrough", read_only=True).tag(sync=True)
    _outline = SnapshotTrait()
    _stage = SnapshotTrait()

    def __init__(self, lesson: Any = None, *, large_type: bool = False, background: bool = True) -> None:
        self._is_own = lesson is not None and not isinstance(lesson, str)
        if self._is_own:
            lessons = [read_lesson(lesson)]
        elif lesson is not None:
            lessons = [LESSONS[check_choice(lesson, "lesson", LESSONS)]]
        else:
            lessons = [*LESSONS.values()]
        self._scenes = [scene for each in lessons for scene in each.scenes]
        self._background = background
        self._trait_values["large_type"] = self._normalise("large_type", large_type)
        if self._is_own:  # A slip in a later scene should show now, and not in front of a class.
            for position in range(1, len(self._scenes)):
                self._open(position).close()
        self._shown = self._open(0)
        super().__init__(background=background)
        texts = [
            {"lesson": each.title, "title": scene.title, "caption": scene.caption, "task": scene.task}
            for each in lessons
            for scene in each.scenes
        ]
        self._publish("_outline", {"scenes": texts})
        self._show_stage()

    @property
    def widget(self) -> Any:
        """The explorer or lab of the scene on show. It is closed when the scene changes."""
        self._check_open()
        return self._shown

    def reset(self) -> None:
        """Put the scene back as it was written."""
        self._check_open()
        self._replace(self._open(self.scene))

    def wait(self) -> Self:
        """Block until the scene's plots are current."""
        self.widget.wait()
        return self

    def __repr__(self) -> str:
        if self.comm is None:
            return "Walkthrough(closed)"
        scene = self._scenes[self.scene]
        return f"Walkthrough, scene {self.scene + 1} of {len(self._scenes)}: {scene.title}\n{scene.caption}"

    def _open(self, position: int) -> LiveWidget:
        try:
            return _stage_widget(self._scenes[position], background=self._background)
        except (TypeError, ValueError) as error:
            raise type(error)(f"In scene {position + 1}: {error}") from None

    def _normalise(self, name: str, value: Any) -> Any:
        if name == "large_type" and not isinstance(value, bool):
            raise TypeError(f"large_type must be True or False, not {value!r}.")
        if name == "scene" and check_integer(value, "scene", lowest=0) >= len(self._scenes):
            raise ValueError(f"There is no scene {value}: they are numbered 0 to {len(self._scenes) - 1}.")
        return value if name == "large_type" else int(value)

    def notify_change(self, change: Any) -> None:
        if self.comm is not None and change.name == "scene":
            self.reset()
        elif self.comm is not None and change.name == "large_type":
            self._show_stage()
        super().notify_change(change)

    def _replace(self, widget: LiveWidget) -> None:
        earlier, self._shown = self._shown, widget
        self._show_stage()
        self._outbox.flush()
        earlier.close()

    def _show_stage(self) -> None:
        values = {"scene": self.scene, "large_type": self.large_type}
        self._publish("_stage", {"values": values, "widget": f"anywidget:{self._shown.model_id}"})

    def _handler(self, request_type: str) -> Callable[..., None]:
        def change_settings(*, values: dict[str, Any]) -> None:
            assign_controls(self, values, ("scene", "large_type"))

        handlers: dict[str, Callable[..., None]] = {"set": change_settings, "reset": self.reset}
        return handlers[request_type]

    def _finish_cell(self) -> None:
        if self.comm is not None:
            self._shown._finish_cell()

    def _saved_state(self) -> Snapshot:
        states = []
        for position in range(len(self._scenes)):
            widget = self._open(position)
            try:
                # Only a teacher's own data needs the note on what the page embeds.
                states.append(widget.wait()._saved_state() | ({} if self._is_own else {"_embedded": None}))
            finally:
                widget.close()
        stage = {"values": {"scene": 0, "large_type": self.large_type}, "widget": None}
        return super()._saved_state() | {"_stage": stage, "_saved_scenes": states}

    def _release(self) -> None:
        self._shown.close()
        del self._shown, self._scenes


def _stage_widget(scene: Scene, *, background: bool) -> LiveWidget:
    if scene.kind == "survey":
        return Survey(background=background)
    if scene.kind == "lab":
        distribution = "normal" if scene.data is None else scene.load()
        return ConsistencyLab(distribution, **scene.settings, background=background)
    explorer = ClusterExplorer(scene.load(), **scene.settings, background=background)
    explorer._publish("_panels", {"shown": list(scene.panels)})
    if "compare" in scene.panels:
        explorer._handler("compare")()
    return explorer
