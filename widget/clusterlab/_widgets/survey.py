"""The walkthrough's grid of data sets against methods."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, TypedDict

import numpy as np
from traitlets import Unicode

from clusterlab._analysis.core.controls import Plain
from clusterlab._analysis.core.data import read_data
from clusterlab._analysis.core.space import Space
from clusterlab._analysis.identity.colors import carry_colors
from clusterlab._analysis.run import first_run
from clusterlab._analysis.settings.assign import read_traits
from clusterlab._analysis.state import State
from clusterlab._kernels.progress import checkpoint
from clusterlab._lessons import Scene
from clusterlab._lessons.survey import SHAPES, draw_shape, list_cases
from clusterlab._methods.agreement import adjusted_rand_index
from clusterlab._methods.inputs import check_choice, check_integer
from clusterlab._widgets.runtime.base import LiveWidget
from clusterlab._widgets.runtime.requests import Handler, refusing
from clusterlab._widgets.runtime.traits import SnapshotTrait
from clusterlab._widgets.runtime.wire import Float32, Uint8, encode


class SurveyCell(TypedDict):
    labels: Uint8
    colors: list[int]
    score: float


class SurveyRow(TypedDict):
    name: str
    seed: int
    x: Float32
    y: Float32
    cells: list[SurveyCell]


class Grid(TypedDict):
    methods: list[str]
    rows: list[SurveyRow]


class Survey(LiveWidget):
    _app = Unicode("survey", read_only=True).tag(sync=True)
    _grid = SnapshotTrait(Grid)

    def _set(self, *, values: dict[str, Plain | list[str]], gesture: str | None) -> None:
        with refusing():
            self._draw(check_integer(values.get("seed"), "seed", lowest=0))

    def _draw(self, seed: int) -> None:
        self._seed = seed
        self._worker.request(cancels=True)
        self._worker.start()

    def _open(self, *, shape: str, seed: int, method: str) -> None:
        with refusing():
            dataset = draw_shape(check_choice(shape, "shape", SHAPES), check_integer(seed, "seed", lowest=0))
            cases = list_cases(shape, dataset)
            self._open_case(cases[check_choice(method, "method", cases)])

    _requests: ClassVar[dict[str, Handler]] = LiveWidget._requests | {
        "set": _set,
        "open_case": _open,
    }

    def __init__(self, open_case: Callable[[Scene], None], *, background: bool) -> None:
        self._open_case = open_case
        super().__init__({}, background=background)
        self._draw(0)

    def _settings_on_show(self) -> dict[str, Any]:
        return {"seed": self._seed}

    def _bookmark(self) -> Callable[[], None]:
        return partial(self._draw, self._seed)

    def _compute(self) -> None:
        self._status_line.begin("Running each method")
        seed, rows = self._seed, []
        for name in SHAPES:
            dataset = draw_shape(name, seed)
            cases, start = list_cases(name, dataset), State(Space(read_data(dataset)))
            x, y = (encode(column, "float32") for column in dataset.data.T)
            cells = [_cell(_labels(start, case), dataset.labels) for case in cases.values()]
            rows.append(SurveyRow(name=name, seed=seed, x=x, y=y, cells=cells))
            self._publish("_grid", Grid(methods=list(cases), rows=rows.copy()))
            checkpoint()


def _labels(start: State, case: Scene) -> np.ndarray:
    """Found as the explorer finds them, so that a cell and its opened case cannot differ."""
    return first_run(start.changed(read_traits(start, dict(case.settings)))).plan.find_clusters().labels


def _cell(labels: np.ndarray, truth: np.ndarray) -> SurveyCell:
    colors = carry_colors(truth, range(truth.max() + 1), labels, int(labels.max()) + 1)
    return SurveyCell(labels=encode(labels, "uint8"), colors=colors, score=adjusted_rand_index(labels, truth))
