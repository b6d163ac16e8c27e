"""The statistics that several findings share, taken once from a seeded sample of rows."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from clusterlab._analysis.advice.findings.evidence import Evidence
from clusterlab._cached import cached
from clusterlab._tables import Column
from clusterlab._tables.kinds.survey import Proposal
from clusterlab._tables.prepare.auto import FEWEST_ROWS, MOST_CELLS, MOST_ROWS, ROWS_AT_ANY_WIDTH, question
from clusterlab._tables.statistics import explained_by, ratio, unit_of

# A column with less of the variance cannot move the result. So at most a few hundred are examined singly.
LEAST_WEIGHT = 0.005


def a_few(n_rows: int) -> int:
    """The most rows that count as exceptions rather than a group: 5 of 100, and 50 of 10,000."""
    return math.isqrt(n_rows) // 2


class Sample:
    """Some rows of the clustered matrix, in their order. A feature is a column of that matrix, by position.

    ``measured`` lists the features that are measurements. A sparse matrix has none, and no ``features``:
    its columns are too empty to have a shape, and it must not be made dense.
    """

    def __init__(self, evidence: Evidence) -> None:
        self._source, self._prepared, self._settings = evidence.source, evidence.prepared, evidence.settings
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

    def features_of(self, columns: Sequence[Column]) -> list[int]:
        positions = {column.position for column in columns}
        return [at for at in self.measured.tolist() if self.column(at).position in positions]

    @cached
    def doubts(self) -> list[tuple[Proposal, Mapping[str, Any]]]:
        """What the kinds of column propose, each with the settings that would do it."""
        return list(question(self._source, self._settings, self._prepared.columns)) if self.features else []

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
    def _shares(self) -> np.ndarray:
        parts = np.array([self.variances, self.variances * self.explained])
        return ratio(parts, parts.sum(axis=1, keepdims=True))
