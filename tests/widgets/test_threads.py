"""Races, interrupts and errors. Each ends on the right result, or on a clear error."""

import gc
import multiprocessing
import pickle
import random
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import ipywidgets
import numpy as np
import pytest
from sklearn.cluster import DBSCAN
from traitlets import TraitError

import clusterlab as cl
from clusterlab._analysis import run as runs
from clusterlab._analysis.clusterers import kmeans
from clusterlab._analysis.settings.traits import TRAITS
from clusterlab._tables.prepare import prepared
from clusterlab._widgets.explorer.views import clusters, rows
from tests.processes import run_python
from tests.widgets.gates import PATIENCE, Gate
from tests.widgets.requests import open_panels, post, send
from tests.widgets.test_changes import CHOICES


def is_drawn_whole(w):
    return w._trace["run"] == w._silhouettes["run"] and len(w._trace["colors"]) == w.n_clusters_


def test_a_name_goes_to_the_rows_that_the_user_saw(penguins, monkeypatch):
    w = cl.ClusterExplorer(penguins, 3).wait()
    seen, gate = w._trace["run"], Gate(monkeypatch, kmeans, "fit_kmeans")
    w.n_clusters = 6
    gate.wait_for_arrival()
    assert post(w, "rename", run=seen, cluster=2, name="Gentoo") is None
    gate.open()
    assert set(w.to_frame().query("cluster_name == 'Gentoo'").species) == {"Gentoo"}
    assert "plots changed" in send(w, "rename", run=seen, cluster=2, name="Too late")
    w.n_clusters = 3
    assert w.names == {2: "Gentoo"}


def test_names_that_are_read_during_a_commit_are_those_of_the_new_clusters(penguins, monkeypatch):
    w = cl.ClusterExplorer(penguins, 3)
    w.names = {2: "Gentoo"}
    committing, has_read, store = threading.Event(), threading.Event(), w._store

    def store_late(values):
        if w._worker.is_current_thread:
            committing.set()
            has_read.wait(0.3)  # A reader that rightly waits for the commit never ends this.
        return store(values)

    monkeypatch.setattr(w, "_store", store_late)
    w.n_clusters = 2
    assert committing.wait(PATIENCE)
    names = dict(w.names)
    has_read.set()
    assert names == {w.labels_[penguins.species == "Gentoo"][0]: "Gentoo"} == {1: "Gentoo"}


def test_a_selection_shows_while_the_clustering_goes_on(penguins, monkeypatch):
    gate = Gate(monkeypatch, kmeans, "fit_kmeans")
    w = cl.ClusterExplorer(penguins, 3)
    gate.wait_for_arrival()
    shown = threading.Event()
    monkeypatch.setattr(w._outbox, "_send", lambda names: "_selection" in names and shown.set())
    w.selection = [1, 2]
    assert shown.wait(PATIENCE)
    assert (w._selection["count"], w._trace) == (2, None)
    gate.open()


@pytest.mark.parametrize("trait", ["step", "names"])
def test_an_observers_error_shows_and_the_job_goes_on(penguins, trait):
    w = cl.ClusterExplorer(penguins, 3)
    w.names = {2: "Gentoo"}
    w.observe(lambda _: 1 / 0, trait)
    w.n_clusters = 2
    assert is_drawn_whole(w.wait())
    assert w._status.error == f"An observer of {trait} failed: division by zero"


def test_an_observers_error_reaches_whoever_assigned_and_not_a_click(penguins):
    w = cl.ClusterExplorer(penguins, 3)
    w.observe(lambda _: 1 / 0, "n_clusters")
    with pytest.raises(ZeroDivisionError):
        w.n_clusters = 4
    assert w.n_clusters_ == 4
    assert send(w, "set", values={"n_clusters": 5}, gesture=None) is None
    assert (w.n_clusters_, "observer of n_clusters" in w._status.error) == (5, True)


def test_an_observer_on_the_worker_can_assign_and_read(penguins):
    w, heard = cl.ClusterExplorer(penguins, 3).wait(), []

    def steer(_):
        if w.n_clusters == 4:
            w.n_clusters = 5
            heard.append((w.n_clusters_, len(w.profile())))

    w.observe(steer, "step")
    w.n_clusters = 4
    assert is_drawn_whole(w.wait())
    assert heard == [(5, 5)]


@pytest.mark.parametrize("read", [lambda w: w.wait(), lambda w: w.labels_], ids=["wait", "labels_"])
def test_stop_gives_a_waiting_reader_a_clear_error(penguins, monkeypatch, read):
    gate = Gate(monkeypatch, kmeans, "fit_kmeans")
    w, is_waiting = cl.ClusterExplorer(penguins, 3), threading.Event()
    result_of = w._worker.result_of
    monkeypatch.setattr(w._worker, "result_of", lambda future: (is_waiting.set(), result_of(future))[1])
    gate.wait_for_arrival()
    with ThreadPoolExecutor(1) as reader:
        answer = reader.submit(read, w)
        assert is_waiting.wait(PATIENCE)
        post(w, "stop")
        assert "stopped before this result was ready" in str(answer.exception(PATIENCE))
    gate.open()
    assert w.n_clusters_ == 3


def test_a_view_that_fails_shows_its_error_and_holds_up_nothing(penguins, monkeypatch):
    w = cl.ClusterExplorer(penguins, 3)
    open_panels(w, "rows")
    monkeypatch.setattr(rows, "sort_rows", lambda *_, **__: [][0])
    w.selection, w.n_clusters = [1], 12
    with pytest.raises(IndexError):
        w.wait()
    assert is_drawn_whole(w)
    assert (w._status.error, w._sweep["counts"][-1]) == ("list index out of range", 25)


@pytest.mark.parametrize(("owner", "name"), [(kmeans, "fit_kmeans"), (runs, "measure_silhouettes")])
def test_inline_work_resumes_after_an_interrupt(penguins, monkeypatch, owner, name):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    w = cl.ClusterExplorer(penguins, 3, background=False)
    with monkeypatch.context() as patch:
        patch.setattr(owner, name, interrupt)
        with pytest.raises(KeyboardInterrupt):
            w.n_clusters = 30
    assert w._status.stopped
    saved = w.wait()._saved_state()
    assert len(saved["_trace"]["colors"]) == len(saved["_silhouettes"]["colors"]) == 30


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning", "ignore:.*fork:RuntimeWarning")
@pytest.mark.parametrize(("owner", "name"), [(prepared, "fit_steps"), (kmeans, "fit_kmeans")])
def test_a_child_forked_mid_run_gets_answers(penguins, monkeypatch, owner, name):
    gate = Gate(monkeypatch, owner, name)
    w = cl.ClusterExplorer(penguins, 3)
    gate.wait_for_arrival()

    def in_child():
        monkeypatch.undo()
        assert np.bincount(w.predict(penguins) + 1).tolist() == np.bincount(w.wait().labels_ + 1).tolist()
        assert cl.kmeans([0, 1, 10, 11], 2).inertia == 1

    child = multiprocessing.get_context("fork").Process(target=in_child)
    child.start()
    child.join(PATIENCE)
    child.kill()
    gate.open()
    assert (child.exitcode, w.n_clusters_) == (0, 3)


def test_a_script_that_ends_mid_run_leaves_no_worker_behind():
    script = """
import atexit, threading
atexit.register(lambda: print([thread.name for thread in threading.enumerate()]))  # It runs last.
import clusterlab as cl
w = cl.ClusterExplorer(range(50), 2).wait()
w.n_init = 100_000
"""
    threads = run_python(script)
    assert "MainThread" in threads
    assert "clusterlab-worker" not in threads


def test_our_own_bug_is_told_apart_from_a_malformed_message(penguins, monkeypatch):
    w = cl.ClusterExplorer(penguins, 3).wait()
    reached = []
    monkeypatch.setattr(clusters, "read_names", lambda *_: reached.append(1) or {}["bug"])
    assert "could not be understood" in send(w, "rename", run=w._trace["run"], cluster="two", name="x")
    assert not reached
    answer = send(w, "rename", run=w._trace["run"], cluster=2, name="x")
    assert answer == "clusterlab failed at this, through no fault of yours. KeyError: 'bug'"


@pytest.mark.parametrize(
    "make",
    [
        lambda: cl.ClusterExplorer([0, 1, 5, 6], 2),
        lambda: cl.ConsistencyLab(n_paths=1, sizes=[10]),
        lambda: cl.Walkthrough([{"data": [0, 1, 5]}]),
    ],
    ids=["explorer", "lab", "walkthrough"],
)
def test_closed_widgets_are_freed_and_pickling_points_to_the_results(make):
    references = []
    for count in range(100):
        w = make()
        references.append(weakref.ref(w.wait() if count % 20 == 0 else w))
        w.close()
    with pytest.raises(TypeError, match=r"cannot be pickled. Its results can, such as to_frame\(\)"):
        pickle.dumps(w)
    del w
    [thread.join(PATIENCE) for thread in threading.enumerate() if isinstance(thread, threading.Timer)]
    gc.collect()
    assert not [reference for reference in references if reference()]


def test_settings_held_together_are_checked_together(penguins):
    w, heard = cl.ClusterExplorer(penguins, 3), []
    centers = w.cluster_centers_
    w.init = centers
    w.observe(lambda change: heard.append(change.name), ["init", "n_clusters"])
    with w.hold_trait_notifications():
        w.n_clusters = 2
        w.init = centers[:2]
        assert (w.n_clusters, heard) == (2, [])
    assert (w.n_clusters_, sorted(heard)) == (2, ["init", "n_clusters"])
    with pytest.raises(TraitError), w.hold_trait_notifications():
        w.scale, w.n_clusters = "none", 9
    assert (w.scale, w.n_clusters) == ("auto", 2)


class Failing:
    def fit_predict(self, X):
        raise RuntimeError("No")


def meddle(w, rng):
    """One of the things that a user, a script or the browser might do next."""
    name = rng.choice(list(CHOICES))
    value, run = rng.choice(CHOICES[name]), (w._trace or {}).get("run", "")
    answer = rng.choice(
        [
            *[lambda: setattr(w, name, value)] * 3,
            *[lambda: post(w, "set", values={name: value}, gesture=rng.choice([None, "drag"]))] * 3,
            lambda: setattr(w, "method", rng.choice([DBSCAN(0.6), Failing()])),
            lambda: setattr(w, "selection", rng.sample(range(344), 9)),
            lambda: setattr(w, "names", {0: "First"}),
            lambda: post(w, "rename", run=run, cluster=0, name="Typed"),
            lambda: post(w, "pin_run", run=run),
            lambda: post(w, "open", origin="a", panels=rng.sample(["rows", "compare", "clusters"], 2)),
            lambda: post(w, rng.choice(["stop", "stop", "resume", "undo", "select_doubtful"])),
            lambda: post(w, "stop"),
            lambda: w.to_frame().shape,
            w.undo,
        ]
    )()
    assert "no fault of yours" not in str(answer)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.usefixtures("shallow_searches")
def test_two_threads_of_requests_assignments_stops_and_errors_end_as_a_fresh_widget_does(penguins, seed):
    w = cl.ClusterExplorer(penguins, background=seed % 5 > 0)
    w.observe(lambda _: 1 / 0, "step")

    def act(rng):
        for _ in range(25):
            try:
                with suppress(TraitError, ZeroDivisionError):
                    meddle(w, rng)
            except (RuntimeError, ValueError) as error:
                assert "was stopped" in str(error) or "Failing failed" in str(error)  # noqa: PT017
            time.sleep(rng.choice([0, 0, 0.002, 0.02]))

    with ThreadPoolExecutor(2) as threads:
        list(threads.map(act, [random.Random(seed), random.Random(-1 - seed - 100)]))
    if isinstance(w.method, Failing):
        w.method = "tree"
    settings = {name: getattr(w, name) for name in TRAITS}
    fresh = cl.ClusterExplorer(penguins, **settings)
    fresh.n_clusters, fresh.selection = w.n_clusters, w.selection
    assert w.wait().to_frame().drop(columns="cluster_name", errors="ignore").equals(fresh.wait().to_frame())
    for trait, field in [
        ("_trace", "centers"),
        ("_silhouettes", "values"),
        ("_tree", "heights"),
        ("_selection", "mask"),
    ]:
        assert getattr(w, trait)[field] == getattr(fresh, trait)[field]
    assert w.notices_ == fresh.notices_
    assert w.wait()._findings == fresh.wait()._findings  # Reading the notices may have added one.
    assert w._settings["values"] == fresh._settings["values"]
    assert w._names["run"] == w._silhouettes["run"] == w._trace["run"]
    assert (w._status.stage, w._status.stopped) == (None, False)


def test_linked_widgets_whose_observers_read_each_other_do_not_deadlock(penguins):
    pair, meeting = [cl.ClusterExplorer(penguins, 3).wait() for _ in "ab"], threading.Barrier(2)
    heard = []

    def read_both(_):
        meeting.wait(PATIENCE)
        heard.append([len(w.profile()) for w in pair])

    for w in pair:
        w.observe(read_both, "step")
    ipywidgets.link((pair[0], "n_clusters"), (pair[1], "n_clusters"))
    pair[0].n_clusters = 5
    for w in pair:
        w._worker.finish().result(PATIENCE)
    assert heard == [[5, 5]] * 2


def test_a_blocked_observer_does_not_keep_the_labels_from_a_reader(penguins):
    w, lock = cl.ClusterExplorer(penguins, 3).wait(), threading.Lock()
    w.observe(lambda _: lock.acquire(timeout=PATIENCE) and lock.release(), "step")
    with lock, ThreadPoolExecutor(1) as reader:
        w.n_clusters = 6
        assert reader.submit(lambda: w.n_clusters_).result(PATIENCE / 2) == 6


def test_a_link_never_hears_a_value_that_an_observer_has_replaced(penguins):
    w, slider = cl.ClusterExplorer(penguins, 3), ipywidgets.IntSlider()
    ipywidgets.link((w, "n_clusters"), (slider, "value"))
    w.observe(lambda _: setattr(w, "n_clusters", 2), "scale")
    with w.hold_trait_notifications():
        w.n_clusters, w.scale, w.selection = 5, "robust", penguins.year == 2007
        assert len(w.selection) == 110
    assert (w.n_clusters, slider.value) == (2, 2)
