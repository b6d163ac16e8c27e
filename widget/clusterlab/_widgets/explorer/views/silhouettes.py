"""The silhouette bars."""

from typing import TypedDict

import numpy as np

from clusterlab._analysis.identity.outcome import Outcome
from clusterlab._methods.silhouette import Silhouettes as Measured
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.wire import Int16, Uint8, encode, number

STEPS = 30_000


class Silhouettes(TypedDict):
    """``values`` are the silhouettes times ``steps``. With fewer than two clusters there is no ``mean``."""

    space: str
    run: str
    values: Int16
    steps: int
    labels: Uint8
    colors: list[int]
    clusterMeans: list[float]
    mean: float | None
    error: float | None


def silhouettes(outcome: Outcome, measured: Measured) -> Silhouettes:
    drawn, clustering, filled = outcome.space.drawn, outcome.clustering, np.nan_to_num(measured.values)
    sums = np.bincount(clustering.labels + 1, filled, minlength=clustering.count + 1)[1:]
    return Silhouettes(
        space=outcome.space.id,
        run=outcome.id,
        values=encode(np.rint(filled[drawn] * STEPS), "int16"),
        steps=STEPS,
        labels=encode(clustering.labels[drawn], "uint8"),
        colors=outcome.colors,
        clusterMeans=(sums / clustering.sizes).tolist(),
        mean=number(measured.mean),
        error=number(measured.error),
    )


VIEWS = [View("_silhouettes", lambda run: (run.outcome, run.silhouettes), silhouettes, "silhouette")]
