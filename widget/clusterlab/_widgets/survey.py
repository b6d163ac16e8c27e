"""The walkthrough's grid of data sets against methods."""

from collections.abc import Callable

import numpy as np
from traitlets import Unicode

from clusterlab._analysis.identity import Coloring
from clusterlab._lessons.survey import SHAPES, count_to_ask_for, draw_shape, list_methods
from clusterlab._methods.agreement import adjusted_rand_index
from clusterlab._widgets.live import LiveWidget
from clusterlab._widgets.traits import SnapshotTrait
from clusterlab._widgets.wire import Snapshot, encode, encode_labels


class Survey(LiveWidget):
    _app = Unicode("survey", read_only=True).tag(sync=True)
    _grid = SnapshotTrait()

    def __init__(self, *, background: bool) -> None:
        self._seed = 0
        super().__init__(background=background)
        self._restart()

    def _compute(self) -> None:
        self._status_line.begin("Running each method")
        methods, seed, rows = list_methods(), self._seed, []
        for name in SHAPES:
            points, truth = draw_shape(name, seed)
            x, y = (encode(column, "float32") for column in points.T)
            cells = [_cell(method(points, count_to_ask_for(truth)), truth) for method in methods.values()]
            rows.append({"name": name, "x": x, "y": y, "cells": cells})
            self._publish("_grid", {"methods": list(methods), "rows": rows.copy()})
            self._worker.step()

    def _handler(self, request_type: str) -> Callable[..., None]:
        return self._reshuffle if request_type == "reshuffle" else super()._handler(request_type)

    def _reshuffle(self) -> None:
        self._seed += 1
        self._restart()


def _cell(labels: np.ndarray, truth: np.ndarray) -> Snapshot:
    true_colors = Coloring(truth, list(range(truth.max() + 1)))
    return {
        "labels": encode_labels(labels),
        "colors": true_colors.carried_to(labels, int(labels.max()) + 1),
        "score": adjusted_rand_index(labels, truth),
    }
