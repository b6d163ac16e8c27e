"""Labels in a few bytes, so that code gives the very same clusters whatever the order of the rows.

k-means' random starts depend on that order. A *sketch* names one row near each cluster's centre, and lists
the rows that a short run of k-means from those gets wrong. Rows are counted in the table's secret order.
"""

import base64

import numpy as np

from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._arrays import group_means

_MOST_ROWS, _MOST_VALUES, _MOST_BYTES = 2**16, 2_000_000, 180
"""A row's place takes two bytes. Past these, a sketch would be slow, or no short line."""
_STEPS = 10


def write_sketch(space: FittedSpace, clustering: Clustering, order: np.ndarray) -> str | None:
    """``order`` lists the kept rows."""
    if (
        space.n_rows > _MOST_ROWS
        or space.matrix.size > _MOST_VALUES
        or not 0 < clustering.count < _MOST_BYTES / 2
    ):
        return None
    labels, rows = clustering.labels[order], space.matrix[order]
    gaps = _gaps(rows, clustering.centers) + (rows * rows).sum(axis=1)[:, None]
    starts = np.where(labels[:, None] == np.arange(clustering.count), gaps, np.inf).argmin(axis=0)
    wrong = np.flatnonzero(_grow(rows, starts) != labels)
    raw = bytes([len(starts)]) + np.append(starts, wrong).astype("<u2").tobytes()
    raw += (labels[wrong] + 1).astype(np.uint8).tobytes()
    return base64.b64encode(raw).decode() if len(raw) <= _MOST_BYTES else None


def read_sketch(space: FittedSpace, text: str, order: np.ndarray) -> np.ndarray:
    """A label for each input row. Raises ValueError or LookupError if the text is damaged."""
    raw = base64.b64decode(text)
    n_wrong = (len(raw) - 1 - 2 * raw[0]) // 3
    starts, wrong = np.split(np.frombuffer(raw, "<u2", raw[0] + n_wrong, 1), [raw[0]])
    labels = _grow(space.matrix[order], starts)
    labels[wrong] = np.frombuffer(raw[len(raw) - n_wrong :], np.uint8).astype(int) - 1
    return space.for_input_rows(labels[np.argsort(order)], -1)


def _grow(rows: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Lloyd's steps, written out here since stored code needs them never to change."""
    labels = np.full(rows.shape[0], -1)
    for _ in range(_STEPS):
        labels[starts] = np.arange(len(starts))
        labels = _gaps(rows, group_means(rows, labels, len(starts))).argmin(axis=1)
    return labels


def _gaps(rows: np.ndarray, centers: np.ndarray) -> np.ndarray:
    """Squared distances, less each row's own squared length."""
    return np.square(centers).sum(axis=1) - 2 * (rows @ centers.T)
