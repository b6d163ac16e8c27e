"""A method that is one file and an entry in the registry, though its options are named as k-means' are."""

from tests.recipes import copy_project, follow, manuals_blocks

METHOD = """
from dataclasses import dataclass

import numpy as np

from clusterlab._analysis.clusterers.base import Candidate, Clusterer, Count
from clusterlab._analysis.core.clustering import from_labels


@dataclass(frozen=True)
class Slices(Clusterer):
    '''Cuts the first column at its widest gaps, or evenly, with at most max_iter cuts.'''

    n_clusters: Count = "auto"
    init: str = "gaps"
    max_iter: int = 4

    label = "Slices"

    def __post_init__(self):
        if self.init not in ("gaps", "even"):
            raise ValueError("init must be 'gaps' or 'even'.")

    def fit(self, space):
        values, n_cuts = np.sort(space.matrix[:, 0]), min(self.n_clusters - 1, self.max_iter)
        cuts = np.linspace(values[0], values[-1], n_cuts + 2)[1:-1]
        if self.init == "gaps":
            cuts = np.sort(values[1:][np.diff(values).argsort()[-n_cuts:]])
        return from_labels(space, np.digitize(space.matrix[:, 0], cuts))

    @classmethod
    def candidates(cls, space, counts):
        yield Candidate(cls(3), cls(3).fit(space).labels)
"""

USE = """
import numpy as np
from sklearn.metrics import adjusted_rand_score
import clusterlab as cl
from clusterlab._analysis.clusterers import CLUSTERERS
from tests.widgets.requests import click

group = np.arange(300) % 3
data = np.random.default_rng(0).normal(size=(300, 2)) + np.array([[0, 0], [14, 0], [40, 0]])[group]

w = cl.ClusterExplorer(data, 3, method="slices")
assert (w.init, w.max_iter) == ("gaps", 4)
assert adjusted_rand_score(w.labels_, group) == 1
w.n_clusters = 9
assert w.n_clusters_ == 5
assert "'gaps' or 'even'" in click(w, init="k-means++")
assert click(w, init="even", max_iter=1) is None
assert adjusted_rand_score(w.labels_, group == 2) == 1

rebuilt = {"data": data}
exec(w.to_code(), rebuilt)
assert (rebuilt["w"].init, rebuilt["w"].max_iter, rebuilt["w"].n_clusters_) == ("even", 1, 2)

w.method = "kmeans"
assert (w.init, w.max_iter, w.n_clusters_) == ("k-means++", 300, 9)
w.max_iter, w.method = 50, "slices"
assert (w.init, w.max_iter) == ("even", 1)
assert cl.ClusterExplorer(data, 3, method="slices", max_iter=1).n_clusters_ == 2

# Of equal clusterings the earlier method's is suggested, and on these rows they all agree.
for name in CLUSTERERS.keys() - {"slices"}:
    CLUSTERERS[name].candidates = lambda *_: iter(())
w = cl.ClusterExplorer(data, method="auto")
assert w.method_ == w.suggestions_[0].settings["method"] == "slices", w.suggestions_
assert adjusted_rand_score(w.labels_, group) == 1, w.suggestions_
"""


def test_it_has_its_own_defaults_and_can_be_suggested(tmp_path):
    in_copy = copy_project(tmp_path, "widget")
    (_, path, _), registry = [block for block in manuals_blocks() if "/clusterers/" in block[1]]
    follow([("py", path, METHOD), registry], tmp_path)
    in_copy(USE)
