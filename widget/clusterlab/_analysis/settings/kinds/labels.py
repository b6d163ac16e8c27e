"""Another tool's labels: a column's name, or one label for each row."""

import copy
from typing import Any

import numpy as np

from clusterlab._analysis.clusterers.given import GivenLabels, read_labels
from clusterlab._analysis.core.data import Labelling
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.kinds.base import Kind, Reopening, content_of
from clusterlab._analysis.settings.script import Script
from clusterlab._tables import Source


class Labels(Kind):
    chosen_by, lapses = ("method", "labels"), True

    def read(self, name: str, given: Any, source: Source) -> Any:
        return GivenLabels(copy.deepcopy(given), *read_labels(given, source))

    def show(self, value: Any, run: Run) -> Any:
        return value and value.original

    def save(self, value: Any, source: Source) -> Any:
        if value is None or is_column(value, source):
            return value and value.original
        return {"labels": Labelling("", value.codes, value.levels)}

    def load(self, name: str, form: Any, into: Reopening) -> Any:
        if (content := content_of(form, "labels")) is None:
            return super().load(name, form, into)
        saved = into.unpack(content, Labelling)
        codes = into.follow(saved.codes, -1)
        return GivenLabels(np.array([*saved.levels, None], object)[codes], codes, saved.levels)

    def by_row(self, value: Any, source: Source) -> np.ndarray | None:
        return None if value is None or is_column(value, source) else value.codes

    def code(self, value: Any, run: Run, script: Script) -> str:
        return script.literal(value.original)


def is_column(labels: GivenLabels, source: Source) -> bool:
    return type(labels.original) in (str, int, tuple) and source.header.find(labels.original) is not None
