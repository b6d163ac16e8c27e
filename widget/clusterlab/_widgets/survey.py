"""The walkthrough's grid of data sets against methods."""

from typing import ClassVar, TypedDict

import numpy as np
from traitlets import Unicode

from clusterlab._analysis.identity import carry_colors
from clusterlab._kernels.progress import checkpoint
from clusterlab._lessons.survey import SHAPES, count_to_ask_for, draw_shape, list_methods
from clusterlab._methods.agreement import adjusted_rand_index
from clusterlab._widgets.runtime.base import LiveWidget
from clusterlab._widgets.runtime.requests import Handler
from clusterlab._widgets.runtime.traits import SnapshotTrait
from clusterlab._widgets.runtime.wire import Float32, Uint8, encode


class SurveyCell(TypedDict):
    labels: Uint8
    colors: list[int]
    score: float


class SurveyRow(TypedDict):
    name: str
    x: Float32
    y: Float32
    cells: list[SurveyCell]


class Grid(TypedDict):
    methods: list[str]
    rows: list[SurveyRow]


class Survey(LiveWidget):
    _app = Unicode("survey", read_only=True).tag(sync=True)
    _grid = SnapshotTrait(Grid)

    def _reshuffle(self) -> None:
        self._seed += 1
        self._worker.request(cancels=True)
        self._worker.start()

    _requests: ClassVar[dict[str, Handler]] = LiveWidget._requests | {"reshuffle": _reshuffle}

    def __init__(self, *, background: bool) -> None:
        self._seed: int = -1
        super().__init__({}, background=background)
        self._reshuffle()

    def _compute(self) -> None:
        self._status_line.begin("Running each method")
        methods, seed, rows = list_methods(), self._seed, []
        for name in SHAPES:
            points, truth = draw_shape(name, seed)
            x, y = (encode(column, "float32") for column in points.T)
            cells = [_cell(method(points, count_to_ask_for(truth)), truth) for method in methods.values()]
            rows.append(SurveyRow(name=name, x=x, y=y, cells=cells))
            self._publish("_grid", Grid(methods=list(methods), rows=rows.copy()))
            checkpoint()


def _cell(labels: np.ndarray, truth: np.ndarray) -> SurveyCell:
    colors = carry_colors(truth, range(truth.max() + 1), labels, int(labels.max()) + 1)
    return SurveyCell(labels=encode(labels, "uint8"), colors=colors, score=adjusted_rand_index(labels, truth))
