"""k-means. Its options are those of ``KMeansSettings``, with starting centres in the input's units."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, cast

import numpy as np

from clusterlab._analysis.clusterers.base import Candidate, Clusterer, Count, ignores_distance
from clusterlab._analysis.clusterers.rungs import rung
from clusterlab._analysis.clusterers.unique import check_unique_rows, fit_unique, unique_rows_control
from clusterlab._analysis.core import limits
from clusterlab._analysis.core.clustering import Clustering
from clusterlab._analysis.core.controls import Control, loss_controls, menu, read_loss_controls
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import report
from clusterlab._findings import NOTE, WORTH_A_LOOK, Finding
from clusterlab._kernels.progress import portion
from clusterlab._methods.inputs import check_integer
from clusterlab._methods.kmeans import KMeansResult, KMeansSettings, fit_kmeans
from clusterlab._methods.loss import SQUARED
from clusterlab._model.predictors import NearestCenter

_STARTS = {"k-means++": "k-means++", "random": "Random", "farthest": "Farthest"}
_ALGORITHMS = {
    "lloyd": "Lloyd",
    "hartigan-wong": "Hartigan-Wong",
    "macqueen": "MacQueen",
    "exact": "Exact (one column)",
}
_SEARCH_OPTIONS = {
    "random_state": ("Seed", "Equal seeds give equal runs"),
    "n_init": ("Restarts", "How many starts to try, keeping the best"),
    "init_power": ("Seeding power", "The a of D(x)^a: 0 is random, 2 is k-means++, inf is farthest-first"),
    "init_trials": ("Candidates a pick", "1 is the textbook rule; empty is 2 + ln k"),
    "max_iter": (
        "Most iterations",
        "Lowering it stops escapes from local optima, each of which counts afresh",
    ),
    "tol": ("Tolerance", "Stop when the centres move less than this, relative to the variance"),
    "refine": ("Escape local optima", "Move the least useful centres, and keep what lowers the cost"),
}


@dataclass(frozen=True)
class KMeans(KMeansSettings, Clusterer):
    n_clusters: Count = "auto"
    unique_rows: bool = False

    label, has_keywords, takes_means = "k-means", True, True

    def __post_init__(self) -> None:
        # Only a whole-number seed lets results be cached, and rebuilt by to_code().
        check_integer(self.random_state, "random_state", lowest=0)
        check_unique_rows(self.unique_rows)
        super().__post_init__()

    @property
    def has_centers(self) -> bool:
        return not isinstance(self.init, str)

    @property
    def keeps_numbers(self) -> bool:
        return self.has_centers

    @property
    def count(self) -> Count:
        return len(self.init) if self.has_centers else self.n_clusters

    def with_count(self, count: Count) -> Self:
        """Given centres fit only their own number."""
        return replace(self, n_clusters=count, init=KMeans.init if self.has_centers else self.init)

    def check(self, space: FittedSpace) -> None:
        width, remedy = len(space.in_columns.shown), "Give centres that match, or set init='k-means++'."
        self.check_width(width)
        if self.has_centers and self.init.shape[1] not in (
            width,
            *([space.width] if space.settled.n_components else []),
        ):
            raise ValueError(f"init has {self.init.shape[1]} columns, but {width} are clustered. {remedy}")
        if self.n_clusters not in ("auto", self.count):
            raise ValueError(f"init has {self.count} centres, but n_clusters is {self.n_clusters}. {remedy}")

    def fit(self, space: FittedSpace) -> Clustering:
        if self.unique_rows:
            return fit_unique(self, space)
        settings = replace(self, init=space.from_original(self.init)) if self.has_centers else self
        sample = limits.REFINE_ROWS if self.refine and space.is_sampled_past(limits.REFINE_ROWS) else None
        result = fit_kmeans(space.matrix, int(self.count), settings, on_step=report, refine_sample=sample)
        sampled = f"Refinement searches a sample of {limits.REFINE_ROWS:,} rows, then k-means fits all."
        return Clustering(
            *(result.labels.astype(np.int16), result.centers, result.inertia),
            numbers=np.arange(len(result.centers), dtype=np.int16),
            trace=result.trace,
            converged=bool(result.converged),
            restart_costs=result.restart_costs.tolist(),
            predictor=NearestCenter(np.arange(len(result.centers)), result.centers),
            findings=ignores_distance(space, self.label) + self._of_limit(result),
            notes=[f"{sampled} {limits.FOR_EVERY_ROW}"] if sample else [],
        )

    @classmethod
    def candidates(cls, space: FittedSpace, counts: Sequence[int]) -> Iterator[Candidate]:
        for at, count in enumerate(counts):
            with portion(at / len(counts), (at + 1) / len(counts)):
                labels = rung(space, count)[0]
            yield Candidate(cls(n_clusters=count), labels, "{} compact clusters")

    def _of_limit(self, result: KMeansResult) -> list[Finding]:
        if self.refine and result.n_iter > self.max_iter:
            text = (
                f"k-means ran {result.n_iter:,} iterations: max_iter={self.max_iter} limits each descent, "
                "and escaping local optima starts more."
            )
            if not result.converged:
                text += " The last stopped before it converged."
            gravity = NOTE if result.converged else WORTH_A_LOOK
            return [Finding("iteration limit", text, gravity, "Descend only once", {"refine": False})]
        text = f"k-means stopped at max_iter={self.max_iter} before it converged."
        return [] if result.converged else [Finding("iteration limit", text, WORTH_A_LOOK)]

    def controls(self, space: FittedSpace) -> list[Control]:
        solved = "The exact optimum needs no search." if self.algorithm == "exact" else None
        needs_means = self.algorithm in ("hartigan-wong", "macqueen")
        start = "custom" if self.has_centers else self.init
        starts = _STARTS | ({"custom": "Given centres"} if self.has_centers else {})
        obstacles = {} if start == "k-means++" else {"init_power": "Set Start to k-means++ first."}
        if self.algorithm != "lloyd" or self.loss != SQUARED:
            obstacles["tol"] = "Only Lloyd's algorithm under the squared loss has one."
        values = vars(self) | {"init_power": self.init_power if self.has_centers else self.power}
        seed, again = values["random_state"], f"Start again from another seed (now {self.random_state})"
        return [
            menu("init", "Start", start, starts, place="steps", blocked=solved),
            Control("reshuffle", "Reshuffle", seed, again, place="steps", blocked=solved, shuffles=True),
            menu("algorithm", "Algorithm", self.algorithm, _ALGORITHMS),
            *loss_controls(
                self.loss, blocked="This algorithm needs the squared loss." if needs_means else None
            ),
            *(
                Control(name, label, values[name], hint, blocked=solved or obstacles.get(name))
                for name, (label, hint) in _SEARCH_OPTIONS.items()
            ),
            unique_rows_control(self.unique_rows),
        ]

    def adjust(self, changes: dict[str, Any]) -> dict[str, Any]:
        # Given centres fit only their own number and columns, and leave nothing to reshuffle.
        is_outgrown = changes.get("n_clusters", self.n_clusters) not in ("auto", self.count)
        ends_centers = (
            is_outgrown
            or changes.get("n_clusters") == "auto"
            or {"columns", "categories", "metric", "reshuffle"} & {*changes}
        )
        seeds_afresh = (self.has_centers and ends_centers) or "init_power" in changes
        changes = read_loss_controls(({"init": "k-means++"} if seeds_afresh else {}) | changes)
        if changes.pop("reshuffle", None) is not None:  # The browser may not know the latest seed yet.
            changes["random_state"] = cast(int, self.random_state) + 1
        if isinstance(limit := changes.get("max_iter"), int) and limit < KMeans.max_iter:
            changes = {"refine": False} | changes  # Each escape would start the count again.
        if changes.get("init_power") == "inf":
            changes["init_power"] = np.inf
        return changes
