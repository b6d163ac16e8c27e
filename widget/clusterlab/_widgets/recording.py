"""A scene's answers to the requests that its task can make, so that a saved page can give them again.

The states form a tree. Its levels are the *controls*: a finding's remedy, each setting in the scene's
``reach``, and the scatter's axes. A state holds only the snapshots that differ from its parent's.

They come from real requests to an unseen widget, so a saved lesson needs no second implementation of any
method. ``bridge/recording.ts`` gives them again, and ``bridge.obstacleTo`` says if a request has none.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import permutations
from typing import Any, NamedTuple, TypeAlias, TypedDict

from clusterlab._lessons import Scene
from clusterlab._widgets.archive import Archive
from clusterlab._widgets.explorer.widget import ClusterExplorer
from clusterlab._widgets.runtime.base import LiveWidget
from clusterlab._widgets.runtime.requests import Refusal, read_request

_MOST_AXES_STATES, _MOST_AXES_ROWS = 400, 1_000_000
"""Fewer axes are offered once their pairs, in all of a scene's states, pass either of these."""
_MOST_CELLS = 100

Request: TypeAlias = dict[str, Any]
OpenScene: TypeAlias = Callable[[Scene, Callable[[Scene], None]], Any]


class State(TypedDict):
    changes: dict[str, int]
    next: list[tuple[Request, "State"]]


class Recording(TypedDict):
    """``start`` has the first state's settings. ``selections`` and ``cases`` leave the state as it is."""

    app: str
    controls: list[str]
    start: dict[str, Any]
    first: State
    selections: list[tuple[Request, int]]
    cases: list[tuple[Request, str, "Recording"]]


class _Control(NamedTuple):
    name: str
    list_series: Callable[[dict[str, Any]], list[list[Request]]]
    """The requests, given the snapshots. Each of a series is made from the state of the one before it."""


class Recorder:
    """Records one scene. ``disclosures`` then has the sentences on what of its data the recording holds."""

    def __init__(self, scene: Scene, open_scene: OpenScene, archive: Archive) -> None:
        self._scene, self._open_scene, self._archive = scene, open_scene, archive
        self._opened: list[Scene] = []
        self._refusals: dict[str, str | None] = {}
        """By request, why it has been refused so far, or None once some state has accepted it."""
        self.disclosures: dict[str, None] = {}

    def record(self) -> Recording:
        self._widget: LiveWidget = self._open_scene(self._scene, self._opened.append)
        with closing(self._widget):
            snapshots, start = self._widget._saved_state(), self._widget._settings_on_show()
            controls = [
                *([_Control("remedy", _remedies)] if "findings" in self._scene.panels else []),
                *(_setting(name, values, start.get(name)) for name, values in self._scene.reach.items()),
                *self._axes(snapshots),
            ]
            self._recording = Recording(
                app=self._widget._app,
                controls=[control.name for control in controls],
                start=start,
                first=State(changes={}, next=[]),
                selections=[],
                cases=[],
            )
            self._recording["first"] = self._visit({}, controls)
        for name, values in self._scene.reach.items():
            for value in values:
                if refusal := self._refusals.get(str(_set(name, value))):
                    raise ValueError(f"reach has {name}={value!r}, which cannot be reached. {refusal}")
        return self._recording

    def _visit(self, earlier: dict[str, int], controls: Sequence[_Control], is_new: bool = True) -> State:
        """The widget's present state, and all that these controls lead to from it."""
        snapshots, go_back = self._widget._saved_state(), self._widget._bookmark()
        disclosure = snapshots.pop("_embedded")
        numbers = {name: self._archive.add(snapshot) for name, snapshot in snapshots.items()}
        state = State(changes={name: at for name, at in numbers.items() if at != earlier.get(name)}, next=[])
        if is_new:
            self._disclose(disclosure)
            self._record_selections(snapshots)
            self._record_cases(snapshots)
            go_back()
        for level, control in enumerate(controls):
            for series in control.list_series(snapshots):
                for request in filter(self._make, series):
                    child = self._visit(numbers, controls[level + 1 :], is_new=control.name != "axes")
                    state["next"].append((request, child))
                go_back()
        return state

    def _make(self, request: Request) -> bool:
        """Whether the widget accepts it. A control may exist in only some states, as a loss's cap does."""
        extras = {"gesture": None} if request["type"] == "set" else {}
        try:
            self._widget._serve(*read_request(self._widget._requests, request | extras, []))
        except Refusal as refusal:
            self._refusals.setdefault(str(request), str(refusal))
            return False
        self._refusals[str(request)] = None
        return True

    def _disclose(self, sentence: str | None) -> None:
        if sentence:
            self.disclosures[sentence] = None

    def _axes(self, snapshots: dict[str, Any]) -> Iterator[_Control]:
        components = snapshots.get("_components")
        if not components or len(components["axes"]) < 2 or not isinstance(self._widget, ClusterExplorer):
            return
        space = self._widget._session.run.space
        n_states = math.prod(len(values) + 1 for values in self._scene.reach.values())
        n_pairs = min(_MOST_AXES_STATES, _MOST_AXES_ROWS // space.n_rows) // n_states
        clustered = {feature.label for feature in space.coordinates.features}
        names = [name for name in components["axisChoices"] if name in {*clustered, *components["names"]}]
        names = names[: max(2, int(0.5 + math.sqrt(0.25 + n_pairs)))]  # n names make n(n - 1) pairs.
        if columns := [name for name in names if name in clustered]:
            self._disclose(f"For the choice of axes, values of single rows from {_quote(columns)}.")
        series = [[_set("axes", list(pair))] for pair in permutations(names, 2)]
        yield _Control("axes", lambda _: series)

    def _record_selections(self, snapshots: dict[str, Any]) -> None:
        compared = snapshots.get("_comparison")
        if not compared or not compared["table"]:
            return
        table = compared["table"]
        counts = [(*row, gaps) for row, gaps in zip(table.counts, table.gaps, strict=False)]
        cells = [[row, column] for row, each in enumerate(counts) for column, n in enumerate(each) if n]
        against = dict(snapshots["_alternatives"]["choices"])[compared["against"]]
        self._disclose(f"For the cross-table's cells, each row's group under {_quote([against])}.")
        for cell in [None, *cells[:_MOST_CELLS]]:
            request = {"type": "select_compared", "run": compared["run"], "against": compared["against"]}
            if self._make(request := request | {"cell": cell}):
                selection = self._archive.add(self._widget._saved_state()["_selection"])
                self._recording["selections"].append((request, selection))

    def _record_cases(self, snapshots: dict[str, Any]) -> None:
        grid = snapshots.get("_grid") or {"rows": []}
        for row in grid["rows"]:
            for method in grid["methods"]:
                request = {"type": "open_case", "shape": row["name"], "seed": row["seed"], "method": method}
                self._make(request)
                case = self._opened.pop()
                recording = Recorder(case, self._open_scene, self._archive).record()
                self._recording["cases"].append((request, case.title, recording))


def _set(name: str, value: Any) -> Request:
    return {"type": "set", "values": {name: "inf" if value == math.inf else value}}


def _setting(name: str, values: Sequence[Any], start: Any) -> _Control:
    """Numbers are visited outward from the first, so that colours follow from one to the next."""
    start = math.inf if start == "inf" else start
    others = [value for value in values if value != start and str(value) != start]
    series = [[value] for value in others]
    if all(isinstance(value, int | float) for value in (start, *others)):
        rising = sorted(others)
        series = [[each for each in rising if each > start], [each for each in rising[::-1] if each < start]]
    requests = [[_set(name, value) for value in each] for each in series]
    return _Control(name, lambda _: requests)


def _remedies(snapshots: dict[str, Any]) -> list[list[Request]]:
    return [
        [{"type": "remedy", "text": each["text"]}] for each in snapshots["_findings"] or () if each["remedy"]
    ]


def _quote(labels: Sequence[str]) -> str:
    return ", ".join(f'"{label}"' for label in labels)
