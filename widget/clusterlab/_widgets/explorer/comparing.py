"""The Compare tab: what the clustering is set against, and the cross-table of the two."""

from clusterlab._analysis.compare import Comparison
from clusterlab._analysis.rivals import Pinned, compare_with, list_rivals
from clusterlab._analysis.run import Run
from clusterlab._widgets.explorer.publisher import Publisher
from clusterlab._widgets.wire import Snapshot, identify, number

MOST_CELLS = 5_000
"""A larger table cannot be read, and would stall the page."""


class Comparing:
    def __init__(self, publisher: Publisher) -> None:
        self._publisher = publisher
        self.is_watched = False
        """Comparing may need a second clustering, so it waits until the tab has been opened."""
        self.rival: str | None = None
        self.pinned: Pinned | None = None
        self.shown: tuple[Run, Comparison] | None = None

    def start_over(self, truth: Pinned | None) -> None:
        """On new rows, which may come with their true clusters."""
        self.pinned, self.rival, self.shown = truth, "pinned" if truth else None, None

    def show(self, run: Run) -> None:
        if not self.is_watched:
            return
        rivals = list_rivals(run, self.pinned)
        rival = self.rival if self.rival in rivals else next(iter(rivals))
        self._publisher.show("_comparison", (run.serial, rival, self.pinned), lambda: self._build(run, rival))

    def _build(self, run: Run, rival: str) -> Snapshot:
        rivals = list_rivals(run, self.pinned)
        snapshot: Snapshot = {
            "run": identify(run.clustering_key),
            "against": rival,
            "choices": [{"value": key, "label": title} for key, title in rivals.items()],
            **{table: [] for table in ("levels", "clusters", "counts", "matched")},
            "problem": None,
            "adjustedRandIndex": None,
            "nDisputed": 0,
        }
        try:
            comparison = compare_with(run, rival, self.pinned)
        except ValueError as problem:
            self.shown = None
            return snapshot | {"problem": str(problem)}
        self.shown = run, comparison
        snapshot |= {
            "adjustedRandIndex": number(comparison.adjusted_rand_index),
            "nDisputed": comparison.n_disputed,
        }
        if len(comparison.clusters) * len(comparison.levels) > MOST_CELLS:
            return snapshot | {"problem": f"The cross-table has over {MOST_CELLS:,} cells, too many to show."}
        return snapshot | {
            "levels": list(comparison.levels),
            "clusters": list(comparison.clusters),
            "counts": [list(row) for row in comparison.counts],
            "matched": [list(cell) for cell in comparison.matched],
        }
