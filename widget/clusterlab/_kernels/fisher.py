"""The exact optimum on a line, as a shortest path over sorted, distinct values.

Under the squared and absolute losses the path's stops are the borders between clusters, and a step costs
one cluster. Under the truncated loss the stops are the centres, and a step costs the rows between two.
All three costs are Monge: a later stop's best predecessor is never earlier. So settling the middle stop
first halves the search for the others, and a layer of the path takes O(n log n) steps.

``sums[p]`` holds running sums of weight times value to the power p, and starts with the empty sum.
"""

import numpy as np

from clusterlab._kernels.jit import helper, kernel

SQUARED, ABSOLUTE, TRUNCATED = range(3)


@helper
def _first_at_least(rising: np.ndarray, target: float, start: int, stop: int) -> int:
    """A binary search that gallops from ``start``, since the answer is usually near it."""
    stride = 1
    while start + stride < stop and rising[start + stride] < target:
        start, stride = start + stride, 2 * stride
    stop = min(stop, start + stride)
    while start < stop:
        middle = (start + stop) // 2
        start, stop = (middle + 1, stop) if rising[middle] < target else (start, middle)
    return start


@helper
def _excess(sums: np.ndarray, start: int, stop: int, level: float) -> float:
    """The weighted sum of some values less a level."""
    return (sums[1, stop] - sums[1, start]) - level * (sums[0, stop] - sums[0, start])


@helper
def _step(
    loss: int, values: np.ndarray, sums: np.ndarray, cap: float, first: int, last: int, hint: int
) -> tuple[float, int]:
    """A step's cost, and where its middle lies, which is the ``hint`` for the step from the next stop."""
    if loss == SQUARED:
        total = sums[1, last] - sums[1, first]
        return (sums[2, last] - sums[2, first]) - total * (total / (sums[0, last] - sums[0, first])), hint
    if loss == ABSOLUTE:
        half = (sums[0, first] + sums[0, last]) / 2
        end = _first_at_least(sums[0], half, max(hint, first + 1), last)
        median = values[end - 1]
        return _excess(sums, end, last, median) - _excess(sums, first, end, median), end
    left, right = values[first], values[last]
    near = _first_at_least(values, min(left + cap, (left + right) / 2), max(hint, first), last)
    far = near if right - left <= 2 * cap else _first_at_least(values, right - cap, near, last)
    capped = cap * (sums[0, far] - sums[0, near])
    return _excess(sums, first, near, left) + capped - _excess(sums, far, last, right), near


@kernel
def extend_paths(
    start: int,
    stop: int,
    stride: int,
    n_steps: int,
    loss: int,
    values: np.ndarray,
    sums: np.ndarray,
    cap: float,
    earlier: np.ndarray,
    costs: np.ndarray,
    predecessors: np.ndarray,
) -> None:
    """Settle the cheapest paths of ``n_steps`` to some stops, given those of one step fewer.

    Stops are counted back from the last, in odd multiples of ``stride``. Their neighbours at even
    multiples are settled already. A stride of 0 settles the last stop itself.
    """
    end = len(costs) - 1
    for turn in range(start, stop):
        last = end - (2 * turn + 1) * stride
        lowest = predecessors[last - stride] if stride and last - stride >= n_steps else n_steps - 1
        highest = min(predecessors[last + stride], last - 1) if stride else last - 1
        best, choice, hint = np.inf, lowest, 0
        for first in range(lowest, highest + 1):
            cost, hint = _step(loss, values, sums, cap, first, last, hint)
            if earlier[first] + cost < best:
                best, choice = earlier[first] + cost, first
        costs[last], predecessors[last] = best, choice
