"""What the steps of a soft clustering have besides labels: how sure each row is, and the clusters' shapes."""

from collections.abc import Sequence

import numpy as np

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._arrays import row_spans
from clusterlab._kernels.progress import checkpoint, portion
from clusterlab._methods.mixture import MixtureStep
from clusterlab._methods.mixture.passes import work_per_row
from clusterlab._methods.mixture.settings import CORRELATED
from clusterlab._methods.trace import Step

_MOST_VALUES, _MOST_WORK = 1_000_000, 4e9


def soft_steps(steps: Sequence[Step] | None) -> list[MixtureStep]:
    """All of the steps, or none."""
    return [step for step in steps or () if isinstance(step, MixtureStep)]


def certainty_at(space: FittedSpace, step: MixtureStep) -> np.ndarray:
    """For each drawn row, the probability of its likeliest cluster."""
    rows, components = np.arange(space.n_rows)[space.drawn], step.components
    certainty = np.empty(len(rows), np.float32)
    for span in row_spans(len(rows), space.width + len(step.centers), cells=2**22):
        checkpoint()
        with portion(0, 0):
            certainty[span] = components.probabilities(space.matrix[rows[span]]).max(axis=1)
    return certainty


def certainty_by_step(
    space: FittedSpace, steps: Sequence[MixtureStep], *, is_whole: bool
) -> dict[int, np.ndarray]:
    """At every step that weighs the rows, or at as many, evenly spread, as the budget allows.

    The end of a whole run is always among them.
    """
    weighing = [index for index, step in enumerate(steps) if step.kind == "assign"]
    if not weighing:
        return {}
    n_rows, first = len(np.arange(space.n_rows)[space.drawn]), steps[0]
    work = n_rows * work_per_row(len(first.centers), space.width, first.covariance in CORRELATED)
    count = max(is_whole, int(min(len(weighing), _MOST_VALUES / n_rows, _MOST_WORK / work)))
    chosen = np.linspace(len(weighing) - 1, 0, count).round().astype(int)
    return {weighing[at]: certainty_at(space, steps[weighing[at]]) for at in chosen}
