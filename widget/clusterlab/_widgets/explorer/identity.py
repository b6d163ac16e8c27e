"""An explorer's memory of which colour and which name belongs to which rows."""

from collections.abc import Hashable
from threading import Lock

import numpy as np

from clusterlab._analysis.identity import Coloring, Name, Naming, extend_colors, place_names
from clusterlab._analysis.run import Run


class Identity:
    def __init__(self) -> None:
        self._lock = Lock()
        self._coloring: Coloring | None = None
        self._given_names: list[Name] = []
        self._names_source: Hashable = None
        self._cut_colors: tuple[Hashable, list[int]] = None, []
        self.naming = Naming({}, {})

    @property
    def colors(self) -> list[int]:
        return self._coloring.colors if self._coloring else []

    def colors_for(self, labels: np.ndarray, n_clusters: int) -> list[int]:
        """The colours that these labels, one per input row, would get."""
        return self._coloring.carried_to(labels, n_clusters) if self._coloring else list(range(n_clusters))

    def follow(self, run: Run) -> None:
        """Carry colours and names over to a run's clusters."""
        clustering = run.clustering
        labels = run.for_input_rows(clustering.labels, np.int16(-1))
        tree_key, cut_colors = self._cut_colors
        if run.settings.method == "tree" and tree_key == run.tree_key:
            # The colours that the browser showed while the cut was dragged here.
            colors = [cut_colors[path] for path in np.argsort(clustering.numbers)]
        else:
            colors = self.colors_for(labels, clustering.count)
            self._cut_colors = None, []
        with self._lock:
            self._coloring = Coloring(labels, colors)
            if run.settings.method == "labels" and self._names_source != run.clustering_key:
                self._names_source = run.clustering_key
                self._name_after_labels(run, labels)
            self.naming = place_names(self._given_names, labels, clustering.count)

    def move_to(self, earlier_rows: np.ndarray | None) -> None:
        """Follow the rows into edited data, given where each was or -1. None forgets everything."""
        with self._lock:
            self.naming = Naming({}, {})
            if earlier_rows is None or self._coloring is None:
                self._coloring, self._given_names = None, []
                return
            self._coloring = Coloring(np.append(self._coloring.labels, -1)[earlier_rows], self.colors)
            self._given_names = [name.moved_to(earlier_rows) for name in self._given_names]

    def _name_after_labels(self, run: Run, labels: np.ndarray) -> None:
        levels = run.given_clusters()[1]
        taken = place_names(self._given_names, labels, len(levels)).names
        self._given_names += [
            Name.of(level, labels == cluster)
            for cluster, level in enumerate(levels)
            if level != str(cluster) and cluster not in taken
        ]

    def cut_colors(self, run: Run) -> list[int]:
        """The colour of each path of the run's tree (see ``Tree.cut``), starting from the current ones."""
        if self._cut_colors[0] != run.tree_key:
            count = min(run.clustering.count, run.tree.n_leaves)
            paths = run.for_input_rows(run.tree.cut(count), np.int16(-1))
            self._cut_colors = run.tree_key, extend_colors(self.colors_for(paths, count))
        return self._cut_colors[1]

    def rename(self, texts: dict[int, str]) -> None:
        """Give the current clusters these names. A name that no current cluster carries is kept."""
        with self._lock:
            assert self._coloring is not None
            labels, shown = self._coloring.labels, self.naming.names
            names = {
                cluster: shown[cluster]
                if cluster in shown and shown[cluster].text == text
                else Name.of(text, labels == cluster)
                for cluster, text in texts.items()
            }
            dormant = [
                name
                for name in self._given_names
                if name not in shown.values() and name.text not in texts.values()
            ]
            self._given_names = [*names.values(), *dormant] if texts else []
            flags = place_names(self._given_names, labels, len(self.colors)).flags
            self.naming = Naming(names, flags)
