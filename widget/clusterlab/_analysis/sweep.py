"""The explorer's sweep over k, which is reported as it grows."""

from collections.abc import Iterator

from clusterlab._analysis.space import FittedSpace
from clusterlab._analysis.stages import report, stage
from clusterlab._methods.sweep import SweepResult, sweep_sample_size, sweep_stages

STEP, MOST = 10, 50
CENTER_VALUES = 200_000


def sample_size(space: FittedSpace) -> int | None:
    """How many rows the sweep samples, or None if it takes all. Nothing else samples sooner."""
    size = sweep_sample_size(space.matrix)
    return size if space.is_sampled_past(size) else None


def reach(space: FittedSpace, asked: int) -> int:
    """The largest k that is tried while this many clusters are shown."""
    affordable = max(STEP, CENTER_VALUES // space.width)
    return min((asked // STEP + 1) * STEP, MOST, affordable, space.n_rows)


def suggested(space: FittedSpace) -> int:
    return _until_suggestion(space, reach(space, 0))[0].suggested or 1


@stage("Trying other numbers of clusters")
def measure(space: FittedSpace, most: int) -> SweepResult:
    result, rest = _until_suggestion(space, most)
    # A cancelled generator is spent, so the next try starts afresh.
    for result in rest.pop() if rest else _start(space, most):
        report(result)
    return result


@stage("Choosing the number of clusters")
def _until_suggestion(space: FittedSpace, most: int) -> tuple[SweepResult, list[Iterator[SweepResult]]]:
    """The sweep so far, and for one taker the rest of it, which the first picture need not wait for."""
    results = _start(space, most)
    for result in results:
        report(result)
        if result.suggested is not None:
            break
    return result, [results]


def _start(space: FittedSpace, most: int) -> Iterator[SweepResult]:
    return sweep_stages(space.matrix, range(1, most + 1), sample_size=sample_size(space))
