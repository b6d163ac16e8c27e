"""Lloyd's steps under any loss. The nearest centre is the same; the best place for a centre is not."""

import numpy as np
from scipy import sparse

from clusterlab._kernels.lloyd import COST
from clusterlab._methods.inputs import Matrix
from clusterlab._methods.kmeans.engine import NO_MOVES, Moves
from clusterlab._methods.kmeans.in_memory import RowPartition, Rows
from clusterlab._methods.loss import Loss

_ROUNDS_WHILE_ROWS_MOVE, _ROUNDS_TO_SETTLE = 2, 200
_SETTLED = 1e-11  # The share of a cluster's cost below which a gain is not worth another round.
_SHORTENINGS = 8
_NUDGE = 1e-6  # The relative step over which the slope of phi is taken.


class LossRows(Rows):
    """Rows whose costs are their losses, wherever other rows give squared distances."""

    def __init__(self, plain: Rows, loss: Loss) -> None:
        super().__init__(plain.matrix, plain.weights)
        self.plain, self.loss = plain, loss

    def like(self, matrix: Matrix, weights: np.ndarray | None) -> Rows:
        return LossRows(self.plain.like(matrix, weights), self.loss)

    def partition(self, centers: np.ndarray) -> "LossPartition":
        return LossPartition(self, centers)

    def take(self, positions: np.ndarray) -> np.ndarray:
        return self.plain.take(positions)

    def two_nearest(self, centers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        best, second = self.plain.two_nearest(centers)
        return self.loss(np.sqrt(best)), self.loss(np.sqrt(second)) if len(centers) > 1 else second

    def to_own(self, centers: np.ndarray, labels: np.ndarray) -> np.ndarray:
        return self.loss(np.sqrt(self.plain.to_own(centers, labels)))


class LossPartition(RowPartition):
    rows: LossRows

    def __init__(self, rows: LossRows, centers: np.ndarray) -> None:
        self.rows, self.centers = rows, np.ascontiguousarray(centers)
        self.labels = rows.plain.partition(self.centers).labels
        self._rounds, self._is_settled = _ROUNDS_WHILE_ROWS_MOVE, False
        self.recount()

    def assign(self) -> Moves | None:
        labels = self.rows.plain.partition(self.centers).labels
        moves = Moves.between(self.labels, labels)
        self._rounds = _ROUNDS_WHILE_ROWS_MOVE if len(moves.rows) else _ROUNDS_TO_SETTLE
        if not len(moves.rows):
            return None if self._is_settled else NO_MOVES
        self.labels = labels
        self.recount()
        return moves

    def recount(self) -> None:
        self._reach = np.sqrt(self.rows.plain.to_own(self.centers, self.labels))
        self.tally_costs(self.rows.loss(self._reach))

    def column_variance(self) -> float:
        return 0.0  # The variance says nothing of a robust loss's scale, so ``tol`` ends no descent.

    def update(self) -> float:
        """Improve each centre, by moves that are kept only if they lower its cluster's cost."""
        start = self.centers
        for _ in range(self._rounds):
            before = self.tally[:, COST].copy()
            step = self._steps()
            for _ in range(_SHORTENINGS):
                step[self._move_where_cheaper(self.centers + step) <= _SETTLED * before] = 0
                if not step.any():
                    break
                step /= 4
            # Reweighting only creeps toward an optimum that lies on a row, as a median often does.
            self._move_where_cheaper(self._nearest_members())
            self._is_settled = bool((before - self.tally[:, COST] <= _SETTLED * before).all())
            if self._is_settled:
                break
        return float(np.square(self.centers - start).sum())

    def _steps(self) -> np.ndarray:
        """Moves to the means under the weights phi'(r) / r, which for the absolute loss is Weiszfeld's step.

        A row under its centre has no direction and is left out. If it holds the centre in place, every
        length of the step raises the cost.
        """
        reach, loss, count = self._reach, self.rows.loss, len(self.centers)
        rises = self.rows.weigh(loss(reach * (1 + _NUDGE)) - loss(reach * (1 - _NUDGE)))
        pulls = np.divide(rises, reach * reach, out=np.zeros_like(reach), where=reach * reach > 0)
        totals = np.bincount(self.labels, pulls, count)
        shares = pulls / np.where(totals > 0, totals, 1)[self.labels]
        members = sparse.csc_array((shares, self.labels, np.arange(len(reach) + 1)), (count, len(reach)))
        means = members @ self.rows.matrix
        steps = (means.toarray() if sparse.issparse(means) else means) - self.centers
        # A loss that grows as r to a power p above 2 would overshoot by up to p - 1 times.
        costs = self.tally[:, COST]
        powers = np.bincount(self.labels, rises, count) / (2 * _NUDGE) / np.where(costs > 0, costs, 1)
        return steps * ((totals > 0) / np.maximum(1, powers - 1))[:, None]

    def _nearest_members(self) -> np.ndarray:
        least = np.full(len(self.centers), np.inf)
        np.minimum.at(least, self.labels, self._reach)
        nearest = np.flatnonzero(self._reach == least[self.labels])
        clusters, firsts = np.unique(self.labels[nearest], return_index=True)
        members = self.centers.copy()
        members[clusters] = self.rows.take(nearest[firsts])
        return members

    def _move_where_cheaper(self, proposed: np.ndarray) -> np.ndarray:
        """Take each proposed centre that lowers its cluster's cost. Returns what each would add to it."""
        reach = np.sqrt(self.rows.plain.to_own(proposed, self.labels))
        costs = np.bincount(self.labels, self.rows.weigh(self.rows.loss(reach)), len(proposed))
        rises = costs - self.tally[:, COST]
        is_cheaper = rises < 0
        self.centers = np.where(is_cheaper[:, None], proposed, self.centers)
        self._reach = np.where(is_cheaper[self.labels], reach, self._reach)
        self.tally[is_cheaper, COST] = costs[is_cheaper]
        return rises
