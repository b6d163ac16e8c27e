"""``Walkthrough``: a caption and navigation around one scene's widget at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Self, TypedDict

from traitlets import Unicode

from clusterlab._analysis.core.controls import Plain
from clusterlab._lessons import LESSONS, Scene, in_scene, read_lesson
from clusterlab._methods.inputs import check_choice, check_integer
from clusterlab._widgets.archive import Archive
from clusterlab._widgets.explorer.tools import TOOLS
from clusterlab._widgets.explorer.widget import PANELS, ClusterExplorer, scene_panels
from clusterlab._widgets.lab.widget import ConsistencyLab
from clusterlab._widgets.recording import Recorder
from clusterlab._widgets.runtime import kernel
from clusterlab._widgets.runtime.base import LiveWidget, is_guest, is_unseen
from clusterlab._widgets.runtime.requests import Handler, refusing
from clusterlab._widgets.runtime.traits import Setting, SnapshotTrait
from clusterlab._widgets.survey import Survey


class SceneText(TypedDict):
    lesson: str
    title: str
    caption: str
    task: str
    hasWidget: bool
    needsPython: bool


class Stage(TypedDict):
    """``widget`` refers to the scene's own model. A saved page has none, and nor has a scene of text.

    ``case`` is the title of the survey's cell that is open in the survey's place.
    """

    scene: int
    large_type: bool
    widget: str | None
    case: str | None


class Walkthrough(LiveWidget):
    """Lessons on clustering: scenes with a caption, the panels that they need, and something to try.

    Parameters
    ----------
    lesson
        A name from ``Walkthrough.lessons``, None for all of them in order, or your own list of scenes.
        A scene is a dict with any of these keys:

        - ``title``, ``caption`` and ``task``: text. A scene with nothing else is text alone.
        - ``data``: what ``ClusterExplorer`` takes, or a function that returns it.
        - ``settings``: the explorer's keywords.
        - ``panels``: some of ``"toolbar"``, ``"findings"``, ``"scatter"``, ``"maps"``, ``"silhouette"``,
          ``"steps"``, ``"dendrogram"``, ``"sweep"``, ``"drawer"``, ``"clusters"``, ``"suggestions"``,
          ``"heatmap"``, ``"rows"``, ``"compare"`` and ``"components"``.
        - ``kind``: ``"lab"`` gives ``data`` and ``settings`` to a ``ConsistencyLab`` instead.
        - ``reach``: for ``save_html``, the values that the task can give to each setting, such as
          ``{"n_clusters": range(1, 7)}``. The page holds the result of every combination.
    large_type
        Magnify the lesson in the notebook, as Present does on the full screen. It is also a trait.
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
    _embedded_in_scenes = SnapshotTrait(dict[str, list[int]])
    """Only in a saved page: each sentence on the teacher's values that it holds, and of which scenes."""

    def __init__(self, lesson: Any = None, *, large_type: bool = False, background: bool = True) -> None:
        self._is_own = lesson is not None and not isinstance(lesson, str)
        if self._is_own:
            lessons = [read_lesson(lesson, PANELS)]
        elif lesson is not None:
            lessons = [LESSONS[check_choice(lesson, "lesson", LESSONS)]]
        else:
            lessons = [*LESSONS.values()]
        self._scenes = [scene for each in lessons for scene in each.scenes]
        self._background, self._own_cell = background, kernel.running_cell()
        values = self._checked({"scene": 0, "large_type": large_type})
        if self._is_own:  # A slip in a later scene should show now, and not in front of a class.
            for position in range(1, len(self._scenes)):
                if widget := self._open(position):
                    widget.close()
        self._shown = self._open(0)
        self._case: tuple[str, LiveWidget] | None = None
        super().__init__(values, background=background)
        texts = [
            SceneText(
                lesson=each.title,
                title=scene.title,
                caption=scene.caption,
                task=scene.task,
                hasWidget=scene.kind != "text",
                needsPython=any(
                    tool.needs_python for name, tool in TOOLS.items() if name == scene.settings.get("tool")
                ),
            )
            for each in lessons
            for scene in each.scenes
        ]
        self._publish("_outline", texts)
        self._show_stage()

    @property
    def widget(self) -> Any:
        """The explorer or lab of the scene on show, or None for text. It is closed when the scene changes."""
        self._check_open()
        if self._on_show:
            self._on_show._send_front_end()
        return self._on_show

    @property
    def _on_show(self) -> LiveWidget | None:
        return self._case[1] if self._case else self._shown

    @contextmanager
    def _hosting(self) -> Iterator[None]:
        token = is_guest.set(True)
        try:
            with self._own_cell():
                yield
        finally:
            is_guest.reset(token)

    def reset(self) -> None:
        """Put the scene back as it was written."""
        self._check_open()
        self._replace(self._open(self.scene))

    def wait(self) -> Self:
        """Block until the scene's plots are current."""
        self._check_open()
        if self._on_show:
            self._on_show.wait()
        return self

    def __repr__(self) -> str:
        if self.comm is None:
            return "Walkthrough(closed)"
        scene = self._scenes[self.scene]
        return f"Walkthrough, scene {self.scene + 1} of {len(self._scenes)}: {scene.title}\n{scene.caption}"

    def _open(self, position: int) -> LiveWidget | None:
        with in_scene(position), self._hosting():
            return _stage_widget(self._scenes[position], self._open_case, background=self._background)

    def _checked(self, values: dict[str, Any]) -> dict[str, Any]:
        scene, large_type = values["scene"], values["large_type"]
        if not isinstance(large_type, bool):
            raise TypeError(f"large_type must be True or False, not {large_type!r}.")
        if check_integer(scene, "scene", lowest=0) >= len(self._scenes):
            raise ValueError(f"There is no scene {scene}: they are numbered 0 to {len(self._scenes) - 1}.")
        return {"scene": int(scene), "large_type": large_type}

    def _assign(self, changes: dict[str, Any], *, raises: bool = True) -> None:
        with refusing():
            values = self._checked(self._trait_values | changes)
            is_turned = values["scene"] != self.scene
            widget = self._open(values["scene"]) if is_turned else None  # If this fails, the scene stays.
        changed = self._store(values)
        self._replace(widget) if is_turned else self._show_stage()
        self._notify(changed, raises=raises)

    def _set(self, *, values: dict[str, Plain | list[str]], gesture: str | None) -> None:
        self._assign(values, raises=False)

    def _open_case(self, case: Scene) -> None:
        """The survey stays open meanwhile, so that it comes back with the same samples."""
        with self._hosting():
            explorer = _explorer(case, background=self._background)
        self._replace(self._shown, (case.title, explorer))

    def _close_case(self) -> None:
        self._replace(self._shown)

    _requests: ClassVar[dict[str, Handler]] = LiveWidget._requests | {
        "set": _set,
        "reset": reset,
        "close_case": _close_case,
    }

    def _open_widgets(self) -> set[LiveWidget]:
        return {widget for widget in (self._shown, self._case and self._case[1]) if widget}

    def _replace(self, widget: LiveWidget | None, case: tuple[str, LiveWidget] | None = None) -> None:
        earlier = self._open_widgets()
        self._shown, self._case = widget, case
        self._show_stage()
        self._outbox.flush()
        for left in earlier - self._open_widgets():
            left.close()

    def _show_stage(self) -> None:
        widget = self._on_show and self._on_show.model_id
        case = self._case[0] if self._case else None
        self._publish("_stage", Stage(scene=self.scene, large_type=self.large_type, widget=widget, case=case))

    def _finish_cell(self) -> None:
        self._ends_cell = False
        if self.comm is not None and self._on_show:
            self._on_show._finish_cell()

    def _saved_page(self, **changes: Any) -> dict[str, Any]:
        archive, recordings = Archive(), {}
        embedded: dict[str, list[int]] = {}
        for position, scene in enumerate(self._scenes):
            if scene.kind == "text":
                continue
            recorder = Recorder(scene, self._open_unseen, archive)
            with in_scene(position):
                recordings[position] = recorder.record()
            # Only a teacher's own data needs the note on what the page embeds.
            for sentence in recorder.disclosures if self._is_own else ():
                embedded.setdefault(sentence, []).append(position)
        stage = Stage(scene=0, large_type=self.large_type, widget=None, case=None)
        page = super()._saved_page(_stage=stage, _embedded_in_scenes=embedded)
        return page | {"_recorded": archive.write() | {"scenes": recordings}}

    def _open_unseen(self, scene: Scene, open_case: Callable[[Scene], None]) -> LiveWidget | None:
        token = is_unseen.set(True)
        try:
            with self._hosting():
                return _stage_widget(scene, open_case, background=False)
        finally:
            is_unseen.reset(token)

    def _release(self) -> None:
        for widget in self._open_widgets():
            widget.close()
        del self._shown, self._case, self._scenes


def _stage_widget(scene: Scene, open_case: Callable[[Scene], None], *, background: bool) -> LiveWidget | None:
    if scene.kind == "text":
        return None
    if scene.kind == "survey":
        return Survey(open_case, background=background)
    if scene.kind == "lab":
        distribution = "normal" if scene.data is None else scene.load()
        return ConsistencyLab(distribution, **scene.settings, background=background)
    return _explorer(scene, background=background)


def _explorer(scene: Scene, *, background: bool) -> ClusterExplorer:
    token = scene_panels.set(list(scene.panels))
    try:
        explorer = ClusterExplorer(scene.load(), **scene.settings, background=background)
    finally:
        scene_panels.reset(token)
    if explorer.tool and (obstacle := TOOLS[explorer.tool].find_obstacle(explorer._session.run)):
        explorer.close()
        raise ValueError(obstacle)
    return explorer
