"""The coarser level above the clusters, in the explorer and in all that leaves it."""

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_rand_score
from traitlets import TraitError

import clusterlab as cl
from tests.widgets.notebooks import customers, run_all
from tests.widgets.requests import click, send

LEVELS = ["cluster", "cluster_name", "group", "group_name"]

pytestmark = pytest.mark.panels(but=["sweep"])


@pytest.fixture
def w():
    w = cl.ClusterExplorer(customers(), 8, method="tree")
    w.n_groups = 4
    return w


def groups_of(w):
    groups = w.to_frame().query("cluster >= 0").groupby("cluster").group
    assert (groups.nunique() == 1).all()
    return groups.first().tolist()


def test_groups_are_wards_joins_of_the_clusters(penguins):
    w = cl.ClusterExplorer(penguins.dropna(), 9, scale="none")
    tree = hierarchy.ward(w.cluster_centers_[w.labels_])  # Each row at its centre.
    for w.n_groups in (2, 3, 5, 8):
        wanted = hierarchy.fcluster(tree, w.n_groups, "maxclust")
        assert adjusted_rand_score(w.to_frame().group, wanted) == 1
    w.n_groups = 20
    assert groups_of(w) == list(range(9))


def test_the_groups_of_a_cut_are_a_higher_cut_and_a_splits_parts_stay_together(penguins):
    w = cl.ClusterExplorer(penguins.dropna(), 7, method="tree", linkage="average")
    w.n_groups = 3
    assert adjusted_rand_score(w.to_frame().group, hierarchy.fcluster(w.linkage_matrix_, 3, "maxclust")) == 1
    assert w.wait()._groups["isCut"]
    w.n_groups, parents = 7, w.labels_
    w.split(int(np.bincount(parents).argmax()), 3)
    assert (w.to_frame().group == parents).all()


def test_a_moved_cluster_and_the_names_follow_their_rows_and_can_be_undone(w):
    before = groups_of(w)
    w.group_names = {0: "Near", 3: "Far"}
    w.move(6, "Near")
    assert groups_of(w)[6] == 0 != before[6]
    named = w.to_frame().group_name
    w.split(6, 2)
    assert w.to_frame().group_name.equals(named)
    for _ in range(2):
        w.undo()
    assert (groups_of(w), w.group_names) == (before, {0: "Near", 3: "Far"})


def test_clicks_make_name_and_move_groups(w):
    assert click(w, n_groups=2) is None
    run = w._trace["run"]
    assert send(w, "rename_group", run=run, group=1, name="<b>Big") is None
    assert send(w, "move_cluster", run=run, cluster=1, group=1) is None
    assert (w._groups["names"], w._groups["ofClusters"][1]) == ([None, "<b>Big"], 1)
    assert send(w, "accept_names", run=run) is None
    assert (len({*w.names.values()}), w.group_names[1], len(w.group_names)) == (len(w.names), "<b>Big", 2)
    assert len(w.names) >= 4
    assert "no group 5" in send(w, "move_cluster", run=run, cluster=1, group=5)


def test_both_levels_reach_code_models_figures_and_another_explorer(w, tmp_path):
    w.names, w.group_names = {0: "First"}, {0: "Near", 2: "Mid"}
    w.move(7, 0)
    frame, variables = w.to_frame(), {"data": customers().sample(frac=1, random_state=0)}
    exec(w.to_code(), variables)
    assert variables["w"].to_frame().sort_index()[LEVELS].equals(frame[LEVELS])
    w.to_model(keep_rows=True).save(tmp_path / "model.json")
    model = cl.Model.load(tmp_path / "model.json")
    assert (model.predict(customers(), level="group") == frame.group).all()
    assert (model.predict_names(customers(), level="group") == frame.group_name).all()
    again = cl.ClusterExplorer(customers(), model=model)
    assert again.to_frame()[LEVELS].equals(frame[LEVELS])
    assert again.wait()._groups["colors"] == w.wait()._groups["colors"]
    w.save_figure(tmp_path / "map.svg")
    assert all(f">{name}<" in (tmp_path / "map.svg").read_text() for name in ("Near", "Mid"))
    assert cl.ClusterExplorer(frame, 2).columns == w.columns


def test_a_session_keeps_groups_on_a_changed_table(tmp_path):
    cells = "w.n_groups = 3", "w.group_names = {0: 'Near'}", "w.move(7, 0)"
    first = run_all(tmp_path / "work.json", customers(), *cells, arguments="8")["w"].to_frame()
    table = customers().sample(230, random_state=0)
    for _ in range(2):
        frame = run_all(tmp_path / "work.json", table, *cells, arguments="8")["w"].to_frame()
        assert frame[["group", "group_name"]].equals(first.loc[table.index, ["group", "group_name"]])


def test_what_cannot_be_is_refused(penguins):
    w = cl.ClusterExplorer(penguins, 3)
    with pytest.raises(TraitError, match="Set n_groups first"):
        w.group_names = {0: "A"}
    with pytest.raises(TraitError, match="n_groups"):
        w.n_groups = "two"
    with pytest.raises(ValueError, match="has no groups"):
        w.to_model().predict(penguins, level="group")
    with pytest.raises(TypeError, match="n_clusters cannot be given"):
        cl.ClusterExplorer(penguins, 2, model=w.to_model())
    with pytest.raises(ValueError, match="against itself"):
        w.markers(1, against=1)


def test_new_rows_keep_the_models_names_and_colours_when_a_cluster_is_absent(penguins):
    w = cl.ClusterExplorer(penguins, 3)
    w.names = {2: "Gentoo"}
    new = cl.ClusterExplorer(penguins[w.labels_ > 0], model=w.to_model())
    assert (new.names, new.wait()._trace["colors"]) == ({0: "Model's cluster 1", 1: "Gentoo"}, [1, 2])
    assert "No row is in the model's cluster 0, so the later" in " ".join(new.notices_)
    assert any("shares have moved" in notice for notice in new.notices_)


def test_a_move_renumbers_no_other_cluster():
    w = cl.ClusterExplorer(cl.datasets.blobs(400, n_clusters=8).data, 8, n_groups=3)
    before, clusters = w.to_frame().group, w.labels_
    crowded = next(at for at in range(8) if len({*clusters[before == before[clusters == at].iloc[0]]}) > 1)
    w.move(crowded, target := (before[clusters == crowded].iloc[0] + 2) % 3)
    assert w.to_frame().group.equals(before.mask(clusters == crowded, target))


def test_markers_against_one_cluster_have_pandas_figures(penguins):
    w = cl.ClusterExplorer(penguins, 3)
    w.names = {1: "Chinstrap"}
    markers, means = w.markers("Chinstrap", against=0), penguins.groupby(w.labels_).mean(numeric_only=True)
    found = markers[markers.measure == "mean"].set_index("column")
    assert (markers.column[0], set(markers.cluster)) in [("bill_length_mm", {1}), ("species", {1})]
    np.testing.assert_allclose(found[["rest", "value"]].T, means.loc[[0, 1], found.index])
    pd.testing.assert_frame_equal(w.markers(2), w.markers().query("cluster == 2").reset_index(drop=True))
    assert send(w, "contrast_clusters", run=w.wait()._trace["run"], cluster=1, against=0) is None
    assert w._contrast["profile"].distinctions[0].column == markers.column[0]
