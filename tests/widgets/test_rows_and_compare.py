import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import clusterlab as cl
from clusterlab._analysis.clusterers import mixture
from clusterlab._analysis.core import limits
from tests.widgets.gates import Gate
from tests.widgets.requests import open_panels, post, send

pytestmark = pytest.mark.panels()


def ask(w, **changes):
    assert send(w, "turn_rows", query=w._rows["query"] | changes) is None
    return w._rows


def found_by_scope(w):
    return {each["scope"]: each["nFound"] for each in w._rows["scopes"]}


@pytest.mark.parametrize("drawn_rows", [1000, 50])
def test_a_search_becomes_the_selection_of_every_row_and_can_be_undone(penguins, monkeypatch, drawn_rows):
    monkeypatch.setattr(limits, "DRAWN_ROWS", drawn_rows)
    table, w = pd.DataFrame(penguins), cl.ClusterExplorer(penguins, 3)
    open_panels(w, "rows")
    assert ask(w, search="biscoe")["columns"][0].label == "island"
    assert found_by_scope(w) == {"clustered": 167, "set aside": 1}
    send(w, "select_found", search="biscoe", scope="clustered", adds=False)
    on_biscoe = (table.island == "Biscoe") & (w.labels_ >= 0)
    assert_array_equal(w.selection, np.flatnonzero(on_biscoe))

    ask(w, search="sex is female", scope="selected")
    send(w, "select_found", search="sex is female", scope="selected", adds=False)
    assert_array_equal(w.selection, np.flatnonzero(on_biscoe & (table.sex == "female")))
    ask(w, search="dream")
    send(w, "select_found", search="dream", scope="clustered", adds=True)
    assert len(w.selection) == 80 + 124
    w.undo()
    assert (w.wait()._rows["total"], w._rows["query"]["search"]) == (80, "")

    ask(w, search="walrus")
    assert "no clustered row" in send(w, "select_found", search="walrus", scope="clustered", adds=False)
    assert len(w.selection) == 80


def test_pages_reach_every_row_and_every_column():
    w = cl.ClusterExplorer(np.random.default_rng(0).normal(size=(20, 70)), 2)
    open_panels(w, "rows")
    labels = [column.label for page in range(3) for column in ask(w, columnPage=page)["columns"]]
    assert sorted(labels) == sorted(f"Column {j}" for j in range(70))
    assert [column.label for column in ask(w, columnSearch="N 69")["columns"]] == ["Column 69"]
    last = ask(w, page=99)
    assert (last["query"]["page"], last["names"]) == (2, [f"Row {row}" for row in range(16, 20)])
    assert [cluster for cluster, *_ in last["results"]] == w.labels_[16:].tolist()
    assert ask(w, sort=["extra", "height"], columnSearch="none such")["query"]["sort"] is None


def test_rows_that_are_set_aside_can_be_read(penguins):
    w = cl.ClusterExplorer(penguins, 3)
    open_panels(w, "rows")
    page = ask(w, scope="set aside", sort=["extra", "silhouette"])
    assert (page["names"], page["results"]) == (["Row 3", "Row 271"], None)
    assert all(reason.startswith('No usable value for "bill_length_mm"') for reason in page["reasons"])
    w.missing = "median"
    assert (w.wait()._rows["query"]["scope"], w._rows["total"]) == ("clustered", 344)


def test_a_comparison_accounts_for_every_row_and_its_gaps_can_be_selected(penguins):
    table, w = pd.DataFrame(penguins), cl.ClusterExplorer(penguins, 3)
    open_panels(w, "compare")
    offered = [title for key, title in w._alternatives["choices"] if key.startswith("column:")]
    assert offered == ["species", "island", "sex", "year"]
    send(w, "compare_with", against="column:sex")
    crossed, kept = w._comparison["table"], w.labels_ >= 0
    expected = pd.crosstab(w.labels_[kept], table.sex[kept].fillna("gap"))
    assert_array_equal(np.c_[crossed.counts, crossed.gaps], expected[[*crossed.levels, "gap"]])
    assert crossed.n_compared + sum(crossed.gaps) + w._comparison["nSetAside"] == len(table)
    send(w, "select_compared", run=w._trace["run"], against="column:sex", cell=[0, 2])
    assert_array_equal(w.selection, np.flatnonzero((w.labels_ == 0) & table.sex.isna()))


def test_compare_starts_with_the_tree_and_a_slow_method_can_be_left(penguins, monkeypatch):
    gate, w = Gate(monkeypatch, mixture, "fit_mixture"), cl.ClusterExplorer(penguins, 3)
    open_panels(w, "compare")
    assert (w._alternatives["against"], w._comparison["table"].n_disputed) == ("tree", 30)
    post(w, "compare_with", against="mixture")
    gate.wait_for_arrival()
    assert (w._alternatives["against"], w._comparison["against"]) == ("mixture", "tree")
    send(w, "compare_with", against="column:species")
    assert set(w._comparison["table"].levels) == set(penguins.species)


def test_a_text_with_many_repeated_values_is_offered_beside_vectors():
    rng = np.random.default_rng(0)
    table = {"intent": [f"intent_{row // 4}" for row in range(308)], "vectors": [*rng.normal(size=(308, 3))]}
    w = cl.ClusterExplorer(pd.DataFrame(table), 2)
    open_panels(w, "compare")
    send(w, "compare_with", against="column:intent")
    assert len(w._comparison["table"].levels) == 77


def test_a_selection_of_the_wrong_length_is_refused_and_an_empty_one_clears():
    w = cl.ClusterExplorer(np.arange(32.0).reshape(16, 2), 2).wait()
    select = {"space": w._session.run.space.id, "origin": "test"}
    assert send(w, "select", bytes([0b101, 0b1]), **select) is None
    assert "does not fit 16 rows" in send(w, "select", bytes([1]), **select)
    assert w.selection.tolist() == [0, 2, 8]
    assert send(w, "select", b"", **select) is None
    assert not len(w.selection)
