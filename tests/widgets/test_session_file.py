"""The session file: what comes back, what wins, and that the file is never harmed."""

import errno
import json
import os
import random
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.cluster import DBSCAN

import clusterlab as cl
from clusterlab._analysis.document.session.work import CHOICES
from clusterlab._analysis.settings.traits import TRAITS
from clusterlab._files import codec
from clusterlab._files.arrays import pack
from tests.processes import run_python
from tests.widgets.requests import click, send

STORED = Path(__file__).with_name("session-1.json")
SIX = [[0, 0], [0, 1], [10, 0], [10, 1], [20, 0], [20, 1]]

pytestmark = pytest.mark.panels("drawer")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.json"


def picture(w):
    traits = {name: repr(getattr(w.wait(), name)) for name in (*TRAITS, "names", "selection")}
    return traits | {"labels": w.labels_.tolist(), "colors": w._trace["colors"], "flags": w._names["flags"]}


def remarks(w):
    return " ".join(w.wait()._edits["remarks"])


def work_on(w):
    for count in (6, 3):
        click(w, n_clusters=count)
    click(w, color_by="sex", scale="robust", missing="median")
    w.set_aside = [0, 1]
    send(w, "pin_run", run=w.wait()._trace["run"])
    send(w, "split", run=w._trace["run"], cluster=2, count=2)
    w.names, w.selection = {0: "Adélie <b>", 2: "Gentoo"}, [5, 300]
    return w.wait()


def test_all_of_the_work_comes_back(penguins, path):
    w = work_on(cl.ClusterExplorer(penguins, session=path))
    again = cl.ClusterExplorer(penguins, session=str(path))
    assert (picture(again), remarks(again)) == (picture(w), "")
    assert again.to_frame().equals(w.to_frame())
    assert (again._session.run.state.pinned.codes == w._session.run.state.pinned.codes).all()
    assert picture(cl.ClusterExplorer(pl.DataFrame(penguins[w.columns].to_dict("list")), session=path))[
        "names"
    ]


def test_a_stored_file_of_version_1_is_still_read(penguins, path):
    w = cl.ClusterExplorer(penguins, session=shutil.copy(STORED, path))
    frame = w.to_frame()
    assert (w.scale, w.color_by, w.selection.tolist(), remarks(w)) == ("robust", "sex", [5, 300], "")
    assert (w.n_clusters, w.n_clusters_, w.set_aside) == (3, 4, [0, 1])
    assert set(frame.species[frame.cluster_name == "Gentoo"]) == {"Gentoo"}
    assert w._trace["colors"] == json.loads(STORED.read_text())["coloring"]["colors"]
    assert w._profiles["pins"] == ["sex", "island"]


@pytest.mark.parametrize(
    "settings",
    [
        {"init": np.array(SIX[:3], float), "refine": False, "tol": 0},
        {"init_power": np.inf, "loss": cl.Loss("absolute", cap=2), "random_state": 2**70},
        {"columns": [("a", 1), 2.5], "transform": {2.5: "rank"}, "axes": (("a", 1), "PC1"), "color_by": 7},
        {"labels": ["x", "x", None, "y", "y", "y"]},
        {"labels": 7, "metric": "manhattan", "exact": True},
        {"method": "mixture", "covariance": "diag", "n_clusters": 2},
        {"method": "hdbscan", "min_cluster_size": 2, "noise": "nearest"},
        {"method": "tree", "linkage": "single", "tool": "merges"},
    ],
)
def test_each_kind_of_setting_comes_back(settings, path):
    table = pd.DataFrame(
        {("a", 1): np.array(SIX)[:, 0] + 0.5, 2.5: [0.1, 1, 0, 1.2, 0, 1], 7: list("aabbcc")}
    )
    w = cl.ClusterExplorer(table, session=path)
    with w.hold_trait_notifications():
        for name, value in settings.items():
            setattr(w, name, value)
    again = cl.ClusterExplorer(table, session=path)
    assert (picture(again), remarks(again)) == (picture(w), "")


def test_an_argument_wins_only_once_it_is_edited(path):
    click(cl.ClusterExplorer(SIX, 2, session=path), n_clusters=4, scale="robust")
    for argument, expected in [(2, 4), (3, 3), (2, 2)]:
        w = cl.ClusterExplorer(SIX, argument, session=path)
        assert (w.n_clusters_, w.scale) == (expected, "robust")
    w.merge(0, 1)
    assert cl.ClusterExplorer(SIX, 2, color_by=0, session=path).n_clusters_ == 1
    w = cl.ClusterExplorer(SIX, 3, session=path)
    assert (w.n_clusters_, "1 edit cannot be made" in remarks(w)) == (3, True)


def test_a_notebook_that_edits_from_python_can_be_run_again(penguins, path):
    def run_all():
        w = cl.ClusterExplorer(penguins, 5, session=path)
        w.merge(0, 1)
        w.split(0)
        w.merge(0, 1)
        return picture(w)

    assert run_all() == run_all() == run_all()


def test_objects_of_the_users_come_only_from_python(penguins, path):
    click(cl.ClusterExplorer(penguins, method=DBSCAN(0.6), session=path), **{"estimator.eps": 0.4})
    assert cl.ClusterExplorer(penguins, method=DBSCAN(0.6), session=path).method.eps == 0.4
    assert cl.ClusterExplorer(penguins, method=DBSCAN(0.7), session=path).method.eps == 0.7
    w = cl.ClusterExplorer(penguins, 2, session=path)
    w.loss, w.method = cl.Loss(np.sqrt), DBSCAN()
    w = cl.ClusterExplorer(penguins, 2, session=path)
    assert (w.method, w.loss) == ("auto", "squared")
    assert "cannot hold your DBSCAN" in remarks(w)
    assert '"loss" was not restored' in remarks(w)


def test_a_file_cannot_change_a_parameter_that_has_no_control(penguins, path):
    click(cl.ClusterExplorer(penguins, method=DBSCAN(), session=path), **{"estimator.eps": 0.4})
    path.write_text(path.read_text().replace('"eps"', '"n_jobs"'))
    w = cl.ClusterExplorer(penguins, method=DBSCAN(), session=path)
    assert (w.method.n_jobs, "has no control" in remarks(w)) == (None, True)


@pytest.mark.parametrize("data", [None, SIX])
def test_examples_painted_points_and_a_tools_loans_come_back(data, path):
    w = cl.ClusterExplorer(data, session=path)
    if data is None:
        send(w, "load_example", name="rings")
        w.n_clusters = "auto"
    click(w.wait(), tool="paint")
    assert send(w, "paint", mode="add", path=[[3, 3], [3, 4]], radii=[1, 1]) is None
    w.names = {0: "Mine"}
    again = cl.ClusterExplorer(data, session=path)
    assert (picture(again), remarks(again)) == (picture(w), "")
    again.tool = None
    assert again.n_clusters == "auto"
    assert "painted on another table" in remarks(cl.ClusterExplorer(SIX[1:], session=path))


def test_on_a_changed_table_choices_follow_their_rows_and_the_rest_is_said(penguins, path):
    w = work_on(cl.ClusterExplorer(penguins, session=path))
    changed = penguins.drop(columns="sex", index=range(100, 130)).sample(frac=1, random_state=0)
    again = cl.ClusterExplorer(changed, session=path)
    frame = again.to_frame()
    assert sorted(changed.index[again.selection]) == [5, 300]
    assert sorted(changed.index[again.set_aside]) == [0, 1]
    assert set(frame.species[frame.cluster_name == "Gentoo"]) <= {"Gentoo", "Adelie"}
    assert frame.cluster_name.equals(w.to_frame().cluster_name[frame.index])
    for said in (
        "314 of its 344 rows",
        '"color_by" was not restored',
    ):
        assert said in remarks(again)
    assert frame.cluster.equals(w.to_frame().cluster[frame.index])
    assert "not the table that the session was saved on" in remarks(cl.ClusterExplorer(SIX, session=path))
    assert picture(cl.ClusterExplorer(penguins, session=path)) == picture(w)


def test_names_outlive_a_clustered_column(penguins, path):
    w = cl.ClusterExplorer(penguins, 2, session=path)
    w.columns = w.columns[1:]
    w.names = {int(w.labels_[200]): "Gentoo"}
    again = cl.ClusterExplorer(penguins.drop(columns="body_mass_g"), 2, session=path)
    assert (again.columns, again.names) == (w.columns[:-1], {again.labels_[200]: "Gentoo"})
    assert 'no longer has "body_mass_g"' in remarks(again)


@pytest.mark.parametrize(
    "text",
    [
        b" ",
        b"a,b\n1,2\n",
        b"\xff\xfe\xfd",
        b'{"cells": []}',
        b'{"format": "clusterlab-session", "version": 2}',
        b'{"format": "clusterlab-session", "version": 3, "opened": 0}',
    ],
)
def test_a_file_that_is_no_session_is_never_overwritten(text, path):
    w = cl.ClusterExplorer(SIX, session=path).wait()
    path.write_bytes(text)
    w.n_clusters = 4
    assert "left as it is" in w.notices_[0]
    with pytest.raises(ValueError, match="left as it is"):
        cl.ClusterExplorer(SIX, session=path)
    assert (path.read_bytes(), [*path.parent.iterdir()]) == (text, [path])


def test_the_newest_explorer_owns_the_file(path):
    old, new = (cl.ClusterExplorer(SIX, 2, session=path).wait() for _ in range(2))
    old.n_clusters = 5
    assert ("newer explorer" in old.wait()._unsaved, new._unsaved) == (True, None)
    assert cl.ClusterExplorer(SIX, 2, session=path).n_clusters == 2


def test_a_failed_write_shows_until_one_succeeds(tmp_path):
    path = tmp_path / "absent" / "work.json"
    w = cl.ClusterExplorer(SIX, 2, session=path).wait()
    assert "could not be saved to work.json" in w._unsaved
    path.parent.mkdir()
    w.n_clusters = 3
    assert (w._unsaved, cl.ClusterExplorer(SIX, 2, session=path).n_clusters) == (None, 3)


def test_closing_saves_what_a_failed_write_left_out(path, monkeypatch):
    def full_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    w = cl.ClusterExplorer(SIX, 2, session=path).wait()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        w.n_clusters = 3
        assert "No space left" in repr(w.wait())
    w.close()
    assert cl.ClusterExplorer(SIX, 2, session=path).n_clusters == 3


@pytest.mark.parametrize("version", [1, 2])
def test_a_small_file_that_claims_many_rows_is_refused_before_it_is_inflated(penguins, path, version):
    document = stored_work(penguins, path, version)
    zeros = pack(np.zeros(3_000_000, np.uint32))
    if version == 1:
        document["table"]["marks"] = zeros
    else:
        document["work"]["table"]["order"] = zeros
    path.write_text(json.dumps(document))
    with pytest.raises(ValueError, match="must have at most"):
        cl.ClusterExplorer(penguins, 3, session=path)


def test_a_model_does_not_replace_a_session(path):
    w = cl.ClusterExplorer(SIX, 2, session=path).wait()
    before = path.read_text()
    with pytest.raises(ValueError, match="replaces only a model"):
        w.to_model().save(path)
    assert path.read_text() == before


def test_a_painting_of_version_1_comes_back_and_is_rewritten_as_strokes(path):
    table = pd.DataFrame({"x": [0.5, 1, 5, 5.5, 9, 9.5], "y": [0.5, 2, 4, 4.5, 9, 8]}, range(10, 16))
    shutil.copy(STORED.with_name("session-1-painted.json"), path)
    for _ in range(2):
        w = cl.ClusterExplorer(table, 2, session=path)
        frame = w.to_frame()
        assert frame.index.tolist() == [10, 12, 13, 14, 15, 16, 17]
        assert frame[["x", "y"]].to_numpy().tolist() == [
            [0.5, 0.5],
            [6, 5],
            [5.5, 4.5],
            [9, 9],
            [9.5, 8],
            [7, 7],
            [2, 2],
        ]
        assert (w.names, remarks(w), '"marks"' in path.read_text()) == ({0: "Low"}, "", False)


def test_the_browser_cannot_name_a_path(path):
    assert "no control for session" in click(cl.ClusterExplorer(SIX), session=str(path))


def places_in(node):
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places_in(node[key])


def stored_work(penguins, path, version):
    if version == 2:
        work_on(cl.ClusterExplorer(penguins, 3, session=path)).close()
    return json.loads((STORED if version == 1 else path).read_text())


@pytest.mark.parametrize("version", [1, 2])
def test_a_damaged_file_gives_a_working_explorer_or_a_clear_error(penguins, path, version):
    rng, n_refused, whole = random.Random(0), 0, json.dumps(stored_work(penguins, path, version))
    junk = [None, True, -1, 0, 10**30, 1.5, "", "os.system", [], [[]], [None, 1], {}, {"rows": "AA=="}]
    for _ in range(150):
        document = json.loads(whole)
        node, key = rng.choice([*places_in(document)])
        if rng.random() < 0.2:
            del node[key]
        else:
            node[key] = (
                node[key][:-4] if isinstance(node[key], str) and rng.random() < 0.3 else rng.choice(junk)
            )
        path.write_text(text := json.dumps(document))
        try:
            w = cl.ClusterExplorer(penguins, 3, session=path)
        except ValueError as error:
            n_refused += 1
            assert (str(error).startswith(f"{path} cannot be read"), path.read_text()) == (True, text)  # noqa: PT017
        else:
            assert len(w.to_frame()) == len(penguins)
            w.close()
    assert 50 < n_refused < 140


def test_every_part_of_the_state_has_a_form_that_can_be_read():
    state = cl.ClusterExplorer(SIX)._session.run.state
    for name, hint in CHOICES.items():
        written = json.loads(json.dumps(codec.write(getattr(state, name))))
        assert codec.read(written, hint) == getattr(state, name)


@pytest.mark.skipif(sys.platform == "win32", reason="It forks, so that each victim starts at once.")
def test_killing_the_process_during_saves_leaves_a_whole_file(path):
    script = f"""
import os, random, signal, time
import numpy as np, clusterlab as cl
X = np.random.default_rng(0).normal(size=(20_000, 2))
def open_it():
    w = cl.ClusterExplorer(X, 2, session={str(path)!r})
    w._worker.stop()
    return w
cl.ClusterExplorer(X[:50], 2).wait().close()
for turn in range(12):
    ready, tell = os.pipe()
    if not (child := os.fork()):
        w = open_it()
        for row in range(10**9):
            w.selection = [turn, 100 + row % 1000]
            row or os.write(tell, b"!")
    os.close(tell)
    os.read(ready, 1)
    time.sleep(random.Random(turn).uniform(0, 0.03))
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    w = open_it()
    print(w.selection[0])
    w.close()
"""
    assert run_python(script).split() == [str(turn) for turn in range(12)]
