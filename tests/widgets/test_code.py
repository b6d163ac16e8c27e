"""Generated code on the table that it was written for, and on others."""

import ast
import inspect
import re

import numpy as np
import pytest

import clusterlab as cl
from tests.widgets.notebooks import customers, remarks, result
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
    w = rebuilt("w = cl.ClusterExplorer(df, 2)", cl=cl, df=penguins).wait()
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


@pytest.mark.parametrize("as_given", [lambda table: table, lambda table: table.drop(columns="customer_id")])
def test_rows_that_were_set_aside_or_edited_are_the_same_rows_in_another_order(as_given):
    table = as_given(customers())
    w = cl.ClusterExplorer(table, 4, set_aside=[5])
    w.merge(0, 1)
    w.make_cluster(range(10, 30))
    w.names = {3: "Mine"}
    again = rebuilt(w.to_code(), data=table.sort_values("spend").reset_index(drop=True))
    assert result(again, [*table.columns]).equals(result(w, [*table.columns]))


def test_a_method_that_depends_on_the_order_still_gives_the_same_clusters(penguins):
    w, table = cl.ClusterExplorer(penguins, 9), penguins.sort_values("bill_depth_mm")
    assert not result(cl.ClusterExplorer(table, 9)).equals(result(w))
    w.split(0, 2)
    w.names = {at: f"Name {at}" for at in range(10)}
    assert result(rebuilt(w.to_code(), data=table)).equals(result(w))


def test_on_a_changed_table_rows_are_found_by_their_ids_or_else_left_alone():
    table = customers()
    w = rebuilt(cl.ClusterExplorer(table, 4, set_aside=[5]).to_code(), data=table[2:])
    assert (w.set_aside, remarks(w)) == ([3], "")
    table = table.drop(columns="customer_id")
    w = rebuilt(cl.ClusterExplorer(table, 4, set_aside=[5]).to_code(), data=table[2:])
    assert (w.set_aside, '"set_aside" was left out' in remarks(w)) == (None, True)


def test_edits_and_names_stand_on_a_fresh_sample_with_the_same_clusters():
    w = cl.ClusterExplorer(customers(), 4)
    w.merge(0, 1)
    w.names = {0: "Near", 2: "Far"}
    again = rebuilt(w.to_code(), data=(new := customers(seed=1)))
    assert (again.names, again.labels_.tolist()) == (w.names, w.predict(new).tolist())


def test_the_code_has_no_default_no_trick_and_one_unreadable_line(named):
    named.merge(0, 1)
    code = named.to_code()
    call = next(node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call))
    defaults = inspect.signature(cl.ClusterExplorer).parameters
    assert all(ast.literal_eval(each.value) != defaults[each.arg].default for each in call.keywords)
    assert ast.unparse(call.args[0]) == "data"
    assert sum(bool(re.search(r"[A-Za-z0-9+/]{16,}", line)) for line in code.splitlines()) == 1
    assert max(map(len, code.splitlines())) <= 110


def test_the_code_is_in_the_browser_before_export_is_opened(named):
    named.n_clusters = 4
    assert named.wait()._code == named.to_code()
    sent, named.selection = named._code, np.arange(3)
    assert named.wait()._code is sent
