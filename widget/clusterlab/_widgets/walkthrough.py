"""``Walkthrough``: a caption and navigation around one scene's widget at a time."""

from contextlib import closing
from typing import Any, ClassVar, Self, TypedDict

from traitlets import Unicode

from clusterlab._analysis.controls import Plain
from clusterlab._lessons import LESSONS, Scene, read_lesson
from clusterlab._methods.inputs import check_choice, check_integer
from clusterlab._widgets.explorer.widget import PANELS, ClusterExplorer, scene_panels
from clusterlab._widgets.lab.widget import ConsistencyLab
from clusterlab._widgets.runtime.base import LiveWidget
from clusterlab._widgets.runtime.requests import Handler, refusing
from clusterlab._widgets.runtime.traits import Setting, SnapshotTrait
from clusterlab._widgets.survey import Survey


class SceneText(TypedDict):
    lesson: str
    title: str
    caption: str
    task: str


class Stage(TypedDict):
    """``widget`` refers to the scene's own model. A saved page has none."""

    scene: int
    large_type: bool
    widget: str | None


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
          ``"sweep"``, ``"drawer"``, ``"clusters"``, ``"heatmap"``, ``"rows"``, ``"compare"`` and
          ``"components"``.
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

    scene = Setting()
    large_type = Setting()

    _app = Unicode("walkthrough", read_only=True).tag(sync=True)
    _outline = SnapshotTrait(list[SceneText])
    _stage = SnapshotTrait(Stage)

    def __init__(self, lesson: Any = None, *, large_type: bool = False, background: bool = True) -> None:
        self._is_own = lesson is not None and not isinstance(lesson, str)
        if self._is_own:
            lessons = [read_lesson(lesson, PANELS)]
        elif lesson is not None:
            lessons = [LESSONS[check_choice(lesson, "lesson", LESSONS)]]
        else:
            lessons = [*LESSONS.values()]
        self._scenes = [scene for each in lessons for scene in each.scenes]
        self._background = background
        values = self._checked({"scene": 0, "large_type": large_type})
        if self._is_own:  # A slip in a later scene should show now, and not in front of a class.
            for position in range(1, len(self._scenes)):
                self._open(position).close()
        self._shown = self._open(0)
        super().__init__(values, background=background)
        texts = [
            SceneText(lesson=each.title, title=scene.title, caption=scene.caption, task=scene.task)
            for each in lessons
            for scene in each.scenes
        ]
        self._publish("_outline", texts)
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

    def _checked(self, values: dict[str, Any]) -> dict[str, Any]:
        scene, large_type = values["scene"], values["large_type"]
        if not isinstance(large_type, bool):
            raise TypeError(f"large_type must be True or False, not {large_type!r}.")
        if check_integer(scene, "scene", lowest=0) >= len(self._scenes):
            raise ValueError(f"There is no scene {scene}: they are numbered 0 to {len(self._scenes) - 1}.")
        return {"scene": int(scene), "large_type": large_type}

    def _assign(self, changes: dict[str, Any], *, raises: bool = True) -> None:
        with refusing():
            changed = self._store(self._checked(self._trait_values | changes))
        self.reset() if any(change.name == "scene" for change in changed) else self._show_stage()
        self._notify(changed, raises=raises)

    def _set(self, *, values: dict[str, Plain | list[str]], gesture: str | None) -> None:
        self._assign(values, raises=False)

    _requests: ClassVar[dict[str, Handler]] = LiveWidget._requests | {"set": _set, "reset": reset}

    def _replace(self, widget: LiveWidget) -> None:
        earlier, self._shown = self._shown, widget
        self._show_stage()
        self._outbox.flush()
        earlier.close()

    def _show_stage(self) -> None:
        widget = f"anywidget:{self._shown.model_id}"
        self._publish("_stage", Stage(scene=self.scene, large_type=self.large_type, widget=widget))

    def _finish_cell(self) -> None:
        self._ends_cell = False
        if self.comm is not None:
            self._shown._finish_cell()

    def _saved_page(self, **changes: Any) -> dict[str, Any]:
        pages = []
        for position in range(len(self._scenes)):
            with closing(self._open(position)) as widget:
                # Only a teacher's own data needs the note on what the page embeds.
                pages.append(widget._saved_page() if self._is_own else widget._saved_page(_embedded=None))
        stage = Stage(scene=0, large_type=self.large_type, widget=None)
        return super()._saved_page(_stage=stage) | {"_saved_scenes": pages}

    def _release(self) -> None:
        self._shown.close()
        del self._shown, self._scenes


def _stage_widget(scene: Scene, *, background: bool) -> LiveWidget:
    if scene.kind == "survey":
        return Survey(background=background)
    if scene.kind == "lab":
        distribution = "normal" if scene.data is None else scene.load()
        return ConsistencyLab(distribution, **scene.settings, background=background)
    token = scene_panels.set(list(scene.panels))
    try:
        return ClusterExplorer(scene.load(), **scene.settings, background=background)
    finally:
        scene_panels.reset(token)
