"""The search that measures every pair, a strip at a time. It suits any metric and layout."""

from collections.abc import Iterator

import numpy as np

from clusterlab._arrays import row_spans
from clusterlab._kernels.pool import map_spans
from clusterlab._kernels.progress import checkpoint
from clusterlab._methods.distances import Distance
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.neighbors.result import Neighbors

_STRIP_CELLS = 2**21


def distance_strips(rows: Matrix, queries: Matrix, metric: Distance) -> Iterator[tuple[slice, np.ndarray]]:
    """Spans of prepared queries, each with its distances to all rows, which the caller may overwrite."""
    for span in row_spans(queries.shape[0], rows.shape[0], cells=_STRIP_CELLS, fewest=8):
        checkpoint()
        yield span, metric.between(queries[span], rows)


def scan_neighbors(rows: Matrix, queries: Matrix, k: int, metric: Distance, skip_own: bool) -> Neighbors:
    """With ``skip_own`` the queries are the rows."""
    n_queries = queries.shape[0]
    found = Neighbors(np.empty((n_queries, k), np.intp), np.empty((n_queries, k)))
    for span, strip in distance_strips(rows, queries, metric) if k else ():
        checkpoint(span.start / n_queries)
        if skip_own:
            np.fill_diagonal(strip[:, span.start :], np.inf)
        lines = max(1, 2**17 // strip.shape[1])
        found.indices[span] = np.vstack(map_spans(_smallest, len(strip), strip, k, span=lines))
        found.distances[span] = np.take_along_axis(strip, found.indices[span], axis=1)
    return found


def _smallest(start: int, stop: int, strip: np.ndarray, k: int) -> np.ndarray:
    """The columns of some lines' ``k`` smallest values, in order, with ties by position."""
    values = strip[start:stop]
    if k == 1:
        return values.argmin(axis=1)[:, None]
    is_near = values <= np.partition(values, k - 1, axis=1)[:, k - 1 : k]
    lines, columns = np.divmod(np.flatnonzero(is_near), values.shape[1])
    by_value = columns[np.lexsort((values[lines, columns], lines))]
    return by_value[np.searchsorted(lines, np.arange(len(values)))[:, None] + np.arange(k)]
