"""Idle time goes to the numbers of clusters beside the present one, so that the slider finds them cached."""

from contextlib import suppress
from time import monotonic

from clusterlab._analysis.clusterers.base import fit
from clusterlab._analysis.run import Run, measure
from clusterlab._analysis.settings.clicks import apply_click

_STEPS = (1, -1, 2, -2, 3, -3)
_SECONDS = 2.0
_MOST_ROWS = 100_000
"""The results of more rows would push the present ones out of the cache."""


def fit_neighboring_counts(run: Run) -> None:
    clusterer, deadline = run.plan.clusterer, monotonic() + _SECONDS
    if clusterer.count is None or not clusterer.can_be_stopped or run.space.n_rows > _MOST_ROWS:
        return
    for step in _STEPS:
        if monotonic() > deadline:
            return
        with suppress(ValueError):  # There cannot be so few clusters, or so many.
            other = apply_click(run, {"n_clusters": int(clusterer.count) + step})
            measure(other.space, fit(other.space, other.plan.clusterer))
