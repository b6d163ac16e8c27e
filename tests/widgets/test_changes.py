"""However settings and messages arrive, the explorer ends as a fresh one would."""

import gc
import random
import threading
import weakref

import numpy as np
import pytest
from traitlets import TraitError

import clusterlab as cl
from clusterlab._analysis.settings.traits import TRAITS
from clusterlab._widgets.runtime.requests import fields_of
from tests.widgets.requests import click, send

BODY = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
CHOICES = {
    "n_clusters": ["auto", 1, 2, 3, 7, 12, 0, 999],
    "columns": [None, BODY[:1], BODY[:2], BODY[1:], ["species"]],
    "color_by": [None, "sex", "body_mass_g", "nothing"],
    "scale": ["auto", "none", "robust", "unit-rows"],
    "transform": [None, "log", {"body_mass_g": "rank"}, "root"],
    "metric": ["euclidean", "manhattan", "cosine", "precomputed"],
    "missing": ["drop", "median"],
    "method": ["kmeans", "tree"],
    "linkage": ["ward", "single", "centroid", "divisive"],
    "init": ["k-means++", "random", "farthest"],
    "algorithm": ["lloyd", "hartigan-wong", "macqueen", "exact"],
    "loss": ["squared", "absolute"],
    "refine": [True, False],
    "random_state": [0, 1, 2, -1],
}
JUNK = [None, -1, 10**30, 1.5, "x", [], [None], {}, {"n_clusters": "x"}, {"_esm": ""}, True, [[1, 2]]]

pytestmark = pytest.mark.usefixtures("shallow_searches")


def state_of(w):
    w.wait()
    settings = [repr(getattr(w, name)) for name in TRAITS]
    return settings, w.labels_.tolist(), w.inertia_, w.notices_, w._silhouettes["values"], w._tree["heights"]


@pytest.mark.parametrize("seed", range(12))
def test_random_changes_end_as_a_fresh_widget_does(penguins, seed):
    rng, w = random.Random(seed), cl.ClusterExplorer(penguins, background=seed % 4 > 0)
    for _ in range(14):
        name = rng.choice(list(CHOICES))
        before = getattr(w, name)
        try:
            setattr(w, name, rng.choice(CHOICES[name]))
        except TraitError:
            assert getattr(w, name) == before
        if rng.random() < 0.3:
            w.selection = np.flatnonzero(w.labels_ == 0)
    fresh = cl.ClusterExplorer(penguins, **{name: getattr(w, name) for name in CHOICES})
    assert state_of(w) == state_of(fresh)
    assert w._sweep | {"space": None} == fresh._sweep | {"space": None}


def test_a_refused_setting_keeps_the_state_and_the_names(penguins):
    w = cl.ClusterExplorer(penguins, 3)
    w.names = {2: "Gentoo"}
    before = state_of(w)
    for name, value in [
        ("n_clusters", 400),
        ("columns", ["no such column"]),
        ("algorithm", "exact"),
        ("names", {9: "x"}),
    ]:
        with pytest.raises(TraitError):
            setattr(w, name, value)
    assert "at least 1" in click(w, random_state=4, n_init=0)
    assert (state_of(w), w.names) == (before, {2: "Gentoo"})


@pytest.fixture(scope="module")
def named():
    w = cl.ClusterExplorer(cl.datasets.penguins(), 3)
    w.names, w.selection = {2: "Gentoo"}, [1, 2]
    yield w
    w.close()


@pytest.mark.parametrize("kind", [*cl.ClusterExplorer._requests, "unknown"])
def test_malformed_messages_change_nothing(named, kind):
    w, before = named, state_of(named)
    handler = cl.ClusterExplorer._requests.get(kind)
    names = list(fields_of(handler)) if handler else ["x"]
    real = {"space": w._projection["space"], "run": w._trace["run"]}
    if real.keys() >= {*names}:  # Or the request would be a sound one.
        real = {}
    for junk in JUNK:
        w._handle_custom_msg(junk, [])
        w.set_state({"_trace": junk, "n_clusters": junk})
        assert "could not be understood" in send(w, kind, b"\x01", stray=junk)
        if names:
            fields = dict.fromkeys(names, junk) | {name: real[name] for name in real if name in names}
            assert "no fault of yours" not in (send(w, kind, **fields) or "")
    assert (state_of(w), w.names, w.selection.tolist()) == (before, {2: "Gentoo"}, [1, 2])


def test_visited_settings_come_from_the_cache(penguins):
    w = cl.ClusterExplorer(penguins, 3).wait()
    tree, silhouettes = w._session.run.plan.tree, w._session.run.silhouettes
    w.n_clusters = 4
    assert w.wait()._session.run.plan.tree is tree
    w.n_clusters = 3
    assert w.wait()._session.run.silhouettes is silhouettes


def test_closing_50_widgets_leaks_no_threads_or_arrays():
    def workers():
        return [thread for thread in threading.enumerate() if "clusterlab-worker" in thread.name]

    X, widgets, matrices = cl.datasets.blobs(500, n_columns=4).data, [], []
    for count in range(50):
        widgets.append(cl.ClusterExplorer(X, 3))
        matrices.append(weakref.ref(widgets[-1]._session.run.space.prepared.matrix))
        (widgets[-1].wait() if count % 10 == 0 else widgets[-1]).close()
    for thread in workers():
        thread.join(5)
    gc.collect()
    assert not workers()
    assert not any(matrix() is not None for matrix in matrices)
    with pytest.raises(RuntimeError, match="closed"):
        widgets[0].wait()
