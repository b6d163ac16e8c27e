"""Clicks, what gives way to them, and taking them back."""

import re
from pathlib import Path

import pandas as pd
import pytest
from sklearn.cluster import DBSCAN
from traitlets import TraitError

import clusterlab as cl
from clusterlab._analysis import run as runs
from clusterlab._analysis.choose import sweep
from clusterlab._analysis.clusterers import CLUSTERERS
from clusterlab._analysis.core import tree
from clusterlab._analysis.settings.traits import TRAITS
from clusterlab._widgets.explorer.views import clusters, rows
from tests.widgets.requests import click, open_panels, send

ROOT = Path(__file__).parents[2]
SIX = [[0, 0], [0, 1], [10, 0], [10, 1], [20, 0], [20, 1]]


def picture(w):
    traits = [repr(getattr(w.wait(), name)) for name in (*TRAITS, "names", "selection")]
    return traits, w.labels_.tolist(), w._trace["colors"], w._settings["values"], w._session.run.state.pinned


def control(w, name):
    return next(each for each in w._settings["controls"] if each.name == name)


def test_undo_takes_back_every_kind_of_choice_in_turn(penguins):
    w, pictures = cl.ClusterExplorer(penguins, 3), []
    for choose in [
        lambda: setattr(w, "names", {2: "Gentoo"}),
        lambda: click(w, n_clusters=7),
        lambda: send(w, "pin_run", run=w._trace["run"]),
        lambda: setattr(w, "selection", [1, 2]),
        lambda: click(w, method="tree", n_clusters=2),
        lambda: setattr(w, "columns", w.columns[:2]),
        lambda: setattr(w, "method", DBSCAN(0.4)),
        lambda: click(w, **{"estimator.eps": 0.3}),
        lambda: setattr(w, "labels", "island"),
        lambda: click(w, color_by="sex"),
        lambda: click(w, tool="seeding"),
    ]:
        pictures.append(picture(w))
        assert choose() is None
        assert picture(w) != pictures[-1]
    while pictures:
        assert w._settings["canUndo"]
        w.undo()
        assert picture(w) == pictures.pop()
    assert not w._settings["canUndo"]
    w.undo()
    assert w.n_clusters == 3


def test_undo_skips_what_changed_nothing_and_takes_a_drag_whole(penguins):
    w, heard = cl.ClusterExplorer(penguins, 3), []
    for count in (4, 5, 6):
        click(w, "one drag", n_clusters=count)
    w.n_clusters, w.step, w.selection, w.names = 6, 0, [], {}
    open_panels(w, "rows")
    with pytest.raises(TraitError):
        w.n_clusters = 0
    w.observe(lambda change: heard.append((change.old, change.new)), "n_clusters")
    w.undo()
    assert (heard, w._settings["canUndo"]) == ([(6, 3)], False)


def test_a_refusal_names_the_field_and_touches_nothing_else(penguins):
    w = cl.ClusterExplorer(penguins, 3)
    answers = [click(w, random_state=-1), click(w, n_clusters=4), click(w, method="tree")]
    assert answers == ["Seed was not changed: random_state must be at least 0, not -1.", None, None]
    assert (w.random_state, w.n_clusters, w.method) == (0, 4, "tree")


def test_given_centres_stay_until_a_click_rules_them_out():
    w = cl.ClusterExplorer(SIX, init=SIX[:3])
    for harmless in ({"method": "kmeans"}, {"method": "tree"}, {"method": "kmeans"}, {"n_init": 2}):
        assert click(w, **harmless) is None
        assert w.init.tolist() == SIX[:3]
    for outgrowing in ({"n_clusters": 2}, {"reshuffle": 1}, {"metric": "manhattan"}):
        assert (click(w, **outgrowing), w.init) == (None, "k-means++")
        w.undo()
    assert send(w, "use_columns", label="Column 0", search="", used=False, only=False) is None
    assert w.init == "k-means++"
    w.undo()
    click(w, method="tree", n_clusters=2)
    assert (click(w, method="kmeans"), w.n_clusters_) == (None, 2)


def test_the_slider_takes_over_from_given_labels(penguins):
    w = cl.ClusterExplorer(penguins, labels="species")
    click(w, n_clusters=4)
    assert (w.method, w.n_clusters_) == ("kmeans", 4)


def test_a_control_says_why_it_is_off(penguins):
    w = cl.ClusterExplorer(penguins, 3, init="farthest", algorithm="macqueen")
    assert "needs the squared loss" in control(w, "loss").blocked
    assert (control(w, "init_power").value, control(w, "n_init").blocked) == ("inf", None)
    click(w, method="tree")
    assert "no control for n_init" in click(w, n_init=2)


@pytest.mark.parametrize("put_away", [lambda w: click(w, tool=None), lambda w: setattr(w, "tool", "pca")])
def test_settings_return_when_a_tool_is_put_away(put_away):
    w = cl.ClusterExplorer(SIX, 3, method="tree")
    click(w, tool="seeding")
    assert (w.method, w.refine, w.init_trials) == ("kmeans", False, 1)
    put_away(w)
    assert (w.method, w.refine, w.init_trials) == ("tree", True, None)

    click(w, tool="centers")
    assert send(w, "place_centers", run=w._trace["run"], step=0, centers=[[0, 0, 0], [-1, 1, 0]]) is None
    assert send(w, "place_centers", run=w._trace["run"], step=0, centers=[[0, -1, 0], [1, 1, 0]]) is None
    assert not w.refine
    put_away(w)
    assert (w.refine, len(w.init)) == (True, 2)


def test_a_borrowed_setting_that_the_user_changes_is_theirs():
    w = cl.ClusterExplorer(SIX, 3)
    click(w, tool="seeding")
    click(w, init_trials=5)
    click(w, tool=None)
    assert (w.init_trials, w.refine) == (5, True)


@pytest.mark.parametrize("columns", [["year", "v"], ["v", "year"]])
def test_painting_keeps_the_chosen_columns_and_undo_gives_the_starting_state(columns):
    table = pd.DataFrame({"year": [2001, 2002, 2010, 2011], "v": [0.5, 1.5, 9.5, 8.5]})
    w = cl.ClusterExplorer(table, 2, columns=columns, tool="paint")
    before, point = picture(w), {"year": 2005, "v": 4.5}
    assert send(w, "paint", mode="add", path=[[point[name] for name in columns]], radii=[1, 1]) is None
    assert (w.columns, w.to_frame().iloc[-1][columns].to_dict()) == (columns, point)
    send(w, "undo")
    assert picture(w) == before


def test_only_open_views_compute(penguins, monkeypatch):
    monkeypatch.delattr(rows, "sort_rows")
    w = cl.ClusterExplorer(penguins, 3).wait()
    assert (w._rows, w._comparison, w._components) == (None,) * 3
    monkeypatch.undo()

    monkeypatch.delattr(clusters, "profile_clusters")
    open_panels(w)
    assert len(w._profiles["clusters"]) == 3  # Still true, so it stays for a page with no kernel.
    w.n_clusters = 4
    assert w.wait()._profiles is None

    for owner, name in [(tree, "build_tree"), (sweep, "sweep_stages"), (runs, "measure_silhouettes")]:
        monkeypatch.delattr(owner, name)
    scene = cl.Walkthrough([{"data": penguins, "settings": {"n_clusters": 3}, "panels": ["scatter"]}]).wait()
    monkeypatch.undo()
    assert (scene.widget._tree, len(scene.widget.linkage_matrix_)) == (None, 341)


def test_no_code_compares_a_methods_name_but_the_mapping_of_the_public_traits():
    names = "|".join(CLUSTERERS)
    comparison = re.compile(
        rf"""method\w*\)? (?:[!=]==?|(?:not )?in) [(\[]?(?:["'](?:{names})["']|PLAIN_METHOD)"""
    )
    sources = [*ROOT.glob("widget/**/_[aw]*/**/*.py"), *ROOT.glob("js/src/**/*.ts*")]
    found = {
        path.relative_to(ROOT).as_posix() for path in sources if comparison.search(path.read_text("utf-8"))
    }
    assert {Path(each).parent.name for each in found} == {"settings"}


def test_options_are_keywords_where_a_method_says_so():
    keywords = cl.ClusterExplorer.__init__.__code__.co_varnames
    for method in CLUSTERERS.values():
        assert ({*method.__dataclass_fields__} & {*TRAITS} <= {*keywords}) == method.has_keywords


def test_the_names_of_given_labels_go_with_them(penguins):
    w = cl.ClusterExplorer(penguins, labels="species")
    w.labels = "island"
    assert list(w.names.values()) == ["Biscoe", "Dream", "Torgersen"]
    w.method = "kmeans"
    w.labels = "island"
    assert (w.method, bool(w.names)) == ("kmeans", True)

    stored = cl.ClusterExplorer(penguins, 3, labels="species")
    stored.method = "kmeans"
    rebuilt = {"data": penguins}
    exec(stored.to_code(), rebuilt)
    assert stored.names == rebuilt["w"].names == {}


def test_values_that_hash_alike_are_different_runs(penguins):
    w = cl.ClusterExplorer(penguins, 9, refine=False)
    first, w.random_state = w.inertia_, 2**61 - 1
    assert w.inertia_ != first
