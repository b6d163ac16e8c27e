"""The statistics that several findings share, taken once from a seeded sample of rows."""

import math

import numpy as np
from scipy import sparse

from clusterlab._analysis.advice.findings.evidence import Evidence
from clusterlab._cached import cached
from clusterlab._tables import Column

MOST_ROWS = 20_000
MOST_CELLS = 2_000_000
ROWS_AT_ANY_WIDTH = 200
FEWEST_ROWS = 12  # Fewer say nothing about the shape of a column.
# A column with less of the variance cannot move the result. So at most a few hundred are examined singly.
LEAST_WEIGHT = 0.005


def a_few(n_rows: int) -> int:
    """The most rows that count as exceptions rather than a group: 5 of 100, and 50 of 10,000."""
    return math.isqrt(n_rows) // 2


def unit_of(values: np.ndarray, axis: int | None = None) -> np.ndarray:
    """A divisor after which powers of the values neither overflow nor vanish."""
    size = np.maximum(values.max(axis=axis), -values.min(axis=axis))
    return np.where(size > 0, size, 1.0)


def ratio(part: np.ndarray, whole: np.ndarray | float) -> np.ndarray:
    """``part / whole``, and 0 where there is no whole."""
    return np.divide(part, whole, out=np.zeros(np.shape(part)), where=np.asarray(whole) > 0)


def explained_by(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The share of each column's variance that lies between the groups. Rows in group -1 do not count."""
    if (groups < 0).any():
        groups, values = groups[groups >= 0], values[groups >= 0]
    if not len(groups):
        return np.zeros(values.shape[1])
    centred = values - values.mean(axis=0)
    members = sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
    between = ratio((members @ centred) ** 2, np.bincount(groups)[:, None]).sum(axis=0)
    return ratio(between, np.einsum("ij,ij->j", centred, centred))


class Sample:
    """Some rows of the clustered matrix, in their order. A feature is a column of that matrix, by position.

    ``measured`` lists the features that are measurements. A sparse matrix has none, and no ``features``:
    its columns are too empty to have a shape, and it must not be made dense.
    """

    def __init__(self, evidence: Evidence) -> None:
        self._source, self._prepared = evidence.source, evidence.prepared
        n_rows, width = self._prepared.matrix.shape
        size = min(MOST_ROWS, max(ROWS_AT_ANY_WIDTH, MOST_CELLS // width))
        self.rows = np.arange(n_rows)
        if n_rows > size:
            self.rows = np.sort(np.random.default_rng(0).choice(n_rows, size, replace=False))
        self.labels = np.asarray(evidence.labels, np.intp)[self.rows]
        has_shape = n_rows >= FEWEST_ROWS and not sparse.issparse(self._prepared.matrix)
        self.features = list(self._prepared.features) if has_shape else []
        self.measured = np.flatnonzero([feature.kind == "measurement" for feature in self.features])

    def column(self, feature: int) -> Column:
        return self.features[feature].column

    @cached
    def originals(self) -> np.ndarray:
        """The sampled rows in the user's units, with gaps filled."""
        return self._prepared.original_rows(self.rows)

    def whole_numbers(self, feature: int) -> np.ndarray | None:
        """A measurement in every row of the input, without its gaps, if it holds only whole numbers."""
        values = self._source.numbers(self.column(feature))
        values = values[~np.isnan(values)]
        return values if (values == np.floor(values)).all() else None

    @cached
    def unit(self) -> float:
        return float(unit_of(self._prepared.matrix[self.rows]))

    @cached
    def matrix(self) -> np.ndarray:
        """The sampled rows of the clustered matrix, in multiples of ``unit``."""
        return self._prepared.matrix[self.rows] / self.unit

    @cached
    def variances(self) -> np.ndarray:
        return self.matrix.var(axis=0)

    @cached
    def explained(self) -> np.ndarray:
        """The share of each feature's variance that lies between the clusters."""
        return explained_by(self.labels, self.matrix)

    def weight(self, features: np.ndarray | list[int]) -> float:
        """These features' share of all the variance, or of that between the clusters if it is larger."""
        return float(self._shares[:, features].sum(axis=1).max())

    @cached
    def weighty(self) -> np.ndarray:
        """Whether each feature has enough weight to move the result."""
        return self._shares.max(axis=0) >= LEAST_WEIGHT

    @cached
    def levels(self) -> dict[int, np.ndarray]:
        """The distinct sampled values of each weighty measurement, in the user's units."""
        features = self.measured[self.weighty[self.measured]].tolist() if len(self.measured) else []
        levels = {}
        for feature in features:
            # A median that fills gaps may lie between two codes, so the gaps are skipped.
            cells = self._source.values(self.column(feature).position).numbers[self._prepared.rows[self.rows]]
            levels[feature] = np.unique(cells[np.isfinite(cells)]).astype(np.float64)
        return levels

    @cached
    def whole(self) -> dict[int, np.ndarray]:
        """Those ``levels`` that are exact whole numbers, in columns whose role the user has not overruled."""
        return {
            feature: levels
            for feature, levels in self.levels.items()
            if len(levels) > 1
            and self.column(feature).role == "measurement"
            and abs(levels).max() < 2**53
            and (levels == np.floor(levels)).all()
        }

    @cached
    def _shares(self) -> np.ndarray:
        parts = np.array([self.variances, self.variances * self.explained])
        return ratio(parts, parts.sum(axis=1, keepdims=True))
