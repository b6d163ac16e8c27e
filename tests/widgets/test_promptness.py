"""What keeps a change prompt: few messages, work done in idle time, and a word on how long the rest takes."""

from threading import Event
from unittest.mock import Mock

import pytest
from sklearn.cluster import KMeans

import clusterlab as cl
from clusterlab._analysis.clusterers import estimator, kmeans
from clusterlab._analysis.core.subspace import Subspace
from clusterlab._kernels.progress import checkpoint
from clusterlab._widgets.runtime import outbox, status
from clusterlab._widgets.runtime.worker import Worker
from tests.processes import run_python
from tests.widgets.gates import PATIENCE
from tests.widgets.requests import click, open_panels


def at_rest(w):
    w.wait()._worker.join()
    return w


@pytest.fixture
def fitted_counts(monkeypatch):
    """Of the fits to the explorer's own rows, and not to the halves by which trust is judged."""
    counts, fit = [], kmeans.KMeans.fit

    def counted(method, space):
        counts.extend([] if isinstance(space, Subspace) else [method.count])
        return fit(method, space)

    monkeypatch.setattr(kmeans.KMeans, "fit", counted)
    monkeypatch.setattr("clusterlab._widgets.explorer.prefetch._SECONDS", float("inf"))
    monkeypatch.setattr("clusterlab._widgets.explorer.views.suggestions.find_better", lambda _: None)
    return counts


def test_a_watched_explorer_fits_the_neighbouring_counts_and_shows_none_of_them(penguins, fitted_counts):
    w = at_rest(cl.ClusterExplorer(penguins, 3))
    assert fitted_counts == [3]
    shown = w._trace
    open_panels(w, "on screen")
    at_rest(w)
    assert fitted_counts == [3, 4, 2, 5, 1, 6]
    assert (w._trace, w.n_clusters_, w._status) == (shown, 3, status.Status())
    click(w, n_clusters=5)
    at_rest(w)
    assert fitted_counts[6:] == [7, 8]
    assert w.labels_.tolist() == cl.ClusterExplorer(penguins, 5).labels_.tolist()


def test_an_estimator_is_fitted_only_when_asked(penguins, fitted_counts, monkeypatch):
    fit = estimator.Estimator.fit
    monkeypatch.setattr(estimator.Estimator, "fit", lambda *a: fitted_counts.append(a[0].count) or fit(*a))
    w = cl.ClusterExplorer(penguins, 3, method=KMeans())
    open_panels(w, "on screen")
    at_rest(w)
    assert fitted_counts == [3]


@pytest.mark.parametrize("interrupt", [Worker.request, Worker.stop, Worker.pause_for_fork])
def test_nobody_waits_for_idle_work_and_anything_ends_it(interrupt):
    began, ended = Event(), Event()

    def idle():
        try:
            while not ended.wait(0.002):
                began.set()
                checkpoint()
        finally:
            ended.set()

    line = status.StatusLine(lambda _: None)
    worker = Worker(lambda: None, lambda: None, line, background=True, idle_task=idle)
    worker.request()
    worker.finish().result(PATIENCE)
    assert began.wait(PATIENCE)
    interrupt(worker)
    assert ended.wait(PATIENCE)
    assert line.now == status.Status()


def test_changes_share_a_message_and_a_flood_is_held_back(monkeypatch):
    monkeypatch.setattr(outbox, "_GATHERING_SECONDS", PATIENCE)
    monkeypatch.setattr(outbox, "monotonic", lambda: 1.0)
    sent = []
    box = outbox.Outbox(sent.append, may_delay=True)
    for name in "aba":
        box.add(name)
    box.hurry()
    assert sent == [["b", "a"]]
    for _ in range(100):
        box.add("c")
        box.hurry()
    assert outbox.BURST <= len(sent) <= outbox.BURST + 1
    box.add("d")
    box.flush()
    assert sent[-1] == ["c", "d"]


def test_a_change_after_a_flood_waits_for_its_turn(monkeypatch):
    monkeypatch.setattr(outbox, "monotonic", lambda: 1.0)
    monkeypatch.setattr(outbox, "Timer", timer := Mock())
    box = outbox.Outbox(lambda _: None, may_delay=True)
    for _ in range(outbox.BURST + outbox.MESSAGES_PER_SECOND):
        box.add("a")
        box.flush()
    box.add("a")
    first, *_, last = (call.args[0] for call in timer.call_args_list)
    assert first == outbox._GATHERING_SECONDS
    assert last == pytest.approx(1)


def test_long_work_says_how_long_is_left_at_its_own_pace(monkeypatch):
    line, estimates = status.StatusLine(lambda _: None), []
    monkeypatch.setattr(status, "monotonic", lambda: now)
    for now, fraction in (10, 0.0), (30, 0.1), (31, 0.11), (40, 0.2):  # noqa: B007
        line.progress(fraction)
        estimates.append(line.now.secondsLeft)
    assert estimates == [None, None, None, 80]
    line.begin("Another stage")
    assert line.now.secondsLeft is None


def test_importing_the_explorer_leaves_the_heavy_libraries_for_later():
    code = "import sys, clusterlab; clusterlab.ClusterExplorer; print(*sys.modules)"
    loaded = run_python(code).split()
    heavy = {"matplotlib", "pandas", "sklearn", "scipy.optimize", "scipy.spatial", "scipy.stats"}
    assert heavy & {*loaded} == set()
