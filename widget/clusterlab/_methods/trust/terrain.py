"""The rows in the form in which gaps are looked for."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from clusterlab._methods.distinct import undo_rounding
from clusterlab._methods.inputs import Matrix, as_matrix
from clusterlab._methods.landscape import Landscape, survey_landscape
from clusterlab._methods.neighbors import nearest_rows
from clusterlab._methods.pca import fit_pca

_PILE = 0.4  # The share of rows on a column's lowest value that marks it as a pile, such as "none".
_MOST_COLUMNS = 50  # Later components hold little but noise, which blurs every gap.


@dataclass(frozen=True, eq=False)
class Terrain:
    points: np.ndarray
    """The rows with their rounding undone, along their leading components."""
    landscape: Landscape | None
    depths: dict[bytes, float] = field(default_factory=dict)
    """By a digest of their labels, the valleys of clusterings that more than one contest has."""

    def without_noise(self, labels: np.ndarray) -> np.ndarray:
        """Noise joins its nearest clustered row, or leaving it out would itself make a gap."""
        is_noise, labels = labels < 0, labels.astype(np.intp)
        if is_noise.any() and not is_noise.all():
            nearest = nearest_rows(self.points[~is_noise], self.points[is_noise], 1).indices[:, 0]
            labels[is_noise] = labels[~is_noise][nearest]
        return labels


def without_piles(matrix: Matrix) -> Matrix | None:
    """The rows with flags, and the zeros of amounts, spread up to the other values. None if there are none.

    Any such column parts the rows, which is no sign of groups in the measurements beside it. Where most
    columns are like that, they are the measurements.
    """
    if sparse.issparse(matrix):
        return None
    is_lowest, is_highest = matrix == matrix.min(axis=0), matrix == matrix.max(axis=0)
    is_flag = (is_lowest ^ is_highest).all(axis=0)
    piled = np.flatnonzero(is_flag | ((is_lowest.mean(axis=0) >= _PILE) & ~is_lowest.all(axis=0)))
    if not 0 < len(piled) <= matrix.shape[1] / 2 or len(matrix) < 1 / _PILE**2:
        return None
    spread, rng = matrix.copy(), np.random.default_rng(0)
    for at in piled:
        column, is_moved = spread[:, at], is_lowest[:, at] | is_flag[at]
        reach = np.median(column[~is_lowest[:, at]]) - column.min()
        column += is_moved * rng.uniform(0, reach, len(column))
    return spread


def survey_terrain(matrix: Matrix) -> Terrain:
    points = fit_pca(undo_rounding(matrix), min(_MOST_COLUMNS, matrix.shape[0])).scores
    points = points[:, : max(1, np.count_nonzero(points.any(axis=0)))]
    points = as_matrix(points / (abs(points).max() or 1))
    return Terrain(points, survey_landscape(points))
