"""Generated code on the table that it was written for, and on others."""

import numpy as np
import pytest

import clusterlab as cl
from tests.widgets.requests import click

pytestmark = pytest.mark.panels("toolbar")


def rebuilt(code, **variables):
    exec(code, variables)
    return variables["w"]


@pytest.fixture
def named(penguins):
    w = cl.ClusterExplorer(penguins, 3)
    w.names = {0: "Adelie", 1: "Chinstrap", 2: "Gentoo"}
    return w


def test_the_code_uses_the_tables_own_name_and_gives_the_same_colours(penguins):
    w = rebuilt("w = cl.ClusterExplorer(df)", cl=cl, df=penguins).wait()
    click(w, n_clusters=3)
    w.make_cluster(range(60))
    assert w.wait()._trace["colors"] != [0, 1, 2, 3]
    again = rebuilt(w.to_code(), df=penguins).wait()
    assert (again._trace["colors"], again.labels_.tolist()) == (w._trace["colors"], w.labels_.tolist())


def test_names_find_their_rows_in_another_order_and_under_other_numbers(named, penguins):
    code = named.to_code().replace("n_clusters=3,", f"init={named.cluster_centers_[::-1].tolist()},")
    frame = rebuilt(code, data=penguins.sample(300, random_state=0)).to_frame().query("cluster >= 0")
    assert set(frame.cluster[frame.cluster_name == "Gentoo"]) == {0}
    assert (frame.cluster_name == named.to_frame().cluster_name[frame.index]).mean() > 0.95


@pytest.mark.parametrize(
    "other",
    [
        lambda table: table[table.species == "Gentoo"],
        lambda table: table.assign(body_mass_g=-table.body_mass_g),
    ],
)
def test_names_and_edits_stay_off_rows_that_they_were_not_given_to(named, penguins, other):
    named.split("Adelie", 2)
    w = rebuilt(named.to_code(), data=other(penguins))
    assert (w.n_clusters_, set(w.names.values()) - {"Gentoo"}) == (3, set())
    assert any("its edits were not made, and no cluster is named" in notice for notice in w.notices_)


def test_no_name_goes_to_a_cluster_that_joins_two(named, penguins):
    assert rebuilt(named.to_code().replace("n_clusters=3", "n_clusters=2"), data=penguins).names == {
        1: "Gentoo"
    }


def test_the_code_is_in_the_browser_before_export_is_opened(named):
    named.n_clusters = 4
    assert named.wait()._code == named.to_code()
    sent, named.selection = named._code, np.arange(3)
    assert named.wait()._code is sent
