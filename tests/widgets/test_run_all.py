"""A session file and a notebook's cells agree, however often they run and whatever was clicked between."""

import random
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import DBSCAN

import clusterlab as cl
from clusterlab._analysis.document.session.journal import Site
from clusterlab._widgets.explorer.saving.sites import Sites
from tests.widgets.notebooks import customers, remarks, result, run_all
from tests.widgets.requests import click, send

OPENING = "w = cl.ClusterExplorer(table, 3, session=path)"
THREE = "w.names = {0: 'Adelie', 1: 'Chinstrap', 2: 'Gentoo'}"

pytestmark = pytest.mark.panels("toolbar")


@pytest.fixture
def run(tmp_path):
    def explorer(table, *cells, **arguments):
        return run_all(tmp_path / "work.json", table, *cells, **arguments)["w"]

    return explorer


def press(w, request, **fields):
    assert send(w, request, run=w.wait()._trace["run"], **fields) is None


def named(w, text):
    frame = w.to_frame()
    return frame[frame.cluster_name == text]


@pytest.mark.parametrize("names", ["w.names = {0: 'Adelie', 1: 'Chinstrap'}", THREE])
def test_names_before_a_merge_stay_on_their_rows(run, penguins, names):
    first, *later = (run(penguins, f"{names}; w.merge(0, 1)").to_frame() for _ in range(3))
    assert all(frame.equals(first) for frame in later)
    assert "Chinstrap" not in set(first.cluster_name[first.species == "Gentoo"])


@pytest.mark.parametrize("cells", [[THREE], ["w.n_clusters = 5", THREE], ["w.names = w.names | {4: 'Big'}"]])
def test_it_ends_where_the_clicks_left_off(run, penguins, cells):
    w = run(penguins, *cells, arguments="5")
    for count in (6, 7):
        click(w, n_clusters=count)
    left = w.to_frame()
    for _ in range(2):
        assert run(penguins, *cells, arguments="5").to_frame().equals(left)


def test_a_changed_call_replaces_its_earlier_self(run, penguins):
    counts = [run(penguins, f"w.split(2, {parts})", arguments="5").n_clusters_ for parts in (2, 3, 3, 3, 2)]
    assert counts == [6, 7, 7, 7, 6]


@pytest.mark.parametrize(
    "cells",
    [
        ["w.names = {0: 'Adélie', 1: 'Chinstrap'}", "w.merge(0, 1)", "w.split(1, 2)"],
        ["w.names = {0: 'Adelie', 2: 'Gentoo'}", "w.merge(0, 1)", "w.split(1, 2)"],
        ["w.names = {0: 'Adelie', 1: 'Chinstrap'}", "w.merge(0, 1)", "w.split(0, 2)"],
        ["w.names = {0: 'Adelie', 1: 'Chinstrap'}", "w.merge(0, 1)", "w.split(1, 3)"],
    ],
)
def test_a_changed_notebook_gives_what_it_gives_with_no_file(run, penguins, cells):
    run(penguins, "w.names = {0: 'Adelie', 1: 'Chinstrap'}", "w.merge(0, 1)", "w.split(1, 2)")
    fresh = result(run_all(None, penguins, *cells)["w"])
    for _ in range(2):
        assert result(run(penguins, *cells)).equals(fresh)


def test_a_changed_assignment_wins_over_clicks_and_keeps_the_edits_below_it(run, penguins):
    w = run(penguins, "w.scale = 'standard'", "w.split(2, 2)")
    click(w, color_by="sex")
    w = run(penguins, "w.scale = 'robust'", "w.split(2, 2)")
    assert (w.scale, w.color_by, w.n_clusters_, remarks(w)) == ("robust", "sex", 4, "")


def test_an_assignment_that_clicks_have_overruled_says_so(run, penguins):
    click(run(penguins, "w.n_clusters = 5"), n_clusters=2)
    w = run(penguins, "w.n_clusters = 5")
    assert (w.n_clusters, "later choice of n_clusters" in remarks(w)) == (2, True)


def test_a_cell_that_reads_before_it_calls_reads_what_it_did_at_first(tmp_path, penguins):
    loop = "costs = []\nfor k in range(2, 6):\n    w.n_clusters = k\n    costs.append(w.inertia_)"
    cells = loop, "w.n_clusters += 1", "w.split(int(w.labels_[200]), 2)"
    again = partial(run_all, tmp_path / "work.json", penguins, *cells)
    first = again()
    press(first["w"], "merge", clusters=[0, 1])
    for later in (again(), again()):
        assert later["costs"] == first["costs"] == sorted(set(first["costs"]), reverse=True)
        assert later["w"].to_frame().equals(first["w"].to_frame())


LOOP = "costs = []\nfor k in range(2, {}):\n    w.n_clusters = k\n    costs.append(w.inertia_)"
BELOW = "w.n_clusters = 3", "w.names = {0: 'A', 1: 'B'}; w.split(0, 2)"


@pytest.mark.parametrize("before", [[LOOP.format(6)], [LOOP.format(10)], []])
def test_a_loop_that_is_changed_or_added_leaves_the_cells_below_and_the_clicks_alone(
    tmp_path, penguins, before
):
    w = run_all(tmp_path / "work.json", penguins, *before, *BELOW)["w"]
    press(w, "merge", clusters=[1, 2])
    costs = run_all(None, penguins, LOOP.format(8))["costs"]
    for _ in range(2):
        again = run_all(tmp_path / "work.json", penguins, LOOP.format(8), *BELOW)
        assert (again["costs"], remarks(again["w"])) == (costs, "")
        assert result(again["w"]).equals(result(w))


@pytest.fixture
def run_cell(tmp_path, penguins, monkeypatch):
    """As in JupyterLab, which says what cell is running."""

    def run_cell(cell, code):
        site = Site(object(), cell, "line")
        monkeypatch.setattr(Sites, "here", lambda _: site)
        exec(code, variables)
        return variables["w"]

    variables = {"cl": cl, "table": penguins, "path": tmp_path / "work.json"}
    return run_cell


def test_run_all_repairs_what_a_loop_that_was_run_alone_discarded(run_cell):
    cells = dict(zip("abcd", [OPENING, LOOP.format(6), *BELOW], strict=True))
    wanted = result([run_cell(*cell) for cell in cells.items()][-1])
    assert run_cell("b", cells["b"]).n_clusters_ == 5
    for _ in range(2):
        w = [run_cell(*cell) for cell in cells.items()][-1]
        assert (result(w).equals(wanted), remarks(w)) == (True, "")


@pytest.mark.parametrize("shift", [0, 0.01])
def test_ids_that_were_given_out_anew_are_not_believed(run, shift):
    table = customers().assign(customer_id=[f"C{number}" for number in range(1000, 1240)])
    before = result(run(table, "w.names = {0: 'Near', 3: 'Far'}", arguments="4"))
    renumbered = table.sort_values("score").assign(customer_id=table.customer_id.to_numpy())
    w = run(renumbered.assign(age=renumbered.age + shift), arguments="4")
    assert (result(w).equals(before), "ids no longer fit" in remarks(w)) == (True, bool(shift))


def test_selections_undos_and_generated_code_are_absorbed_too(run, penguins):
    cells = ["w.selection = range(40)", "w.make_cluster()", "w.merge(0, 1)", "w.undo()", "w.selection = []"]
    first = run(penguins, *cells)
    assert first.n_clusters_ == 4
    assert run(penguins, *cells).to_frame().equals(first.to_frame())
    w = run(penguins, "w.selection = range(25)", *cells[1:])
    assert (w.n_clusters_, (w.labels_ == 3).sum()) == (4, 24)


def test_an_object_that_a_cell_assigns_brings_back_the_work_on_it(run, penguins):
    cell = "from sklearn.cluster import DBSCAN\nw.method = DBSCAN(0.6)"
    w = run(penguins, cell)
    click(w, **{"estimator.eps": 0.5})
    press(w, "merge", clusters=[0, 1])
    assert "cannot hold your DBSCAN" in remarks(run(penguins))
    again = run(penguins, cell)
    assert (again.method.eps, remarks(again), isinstance(again.method, DBSCAN)) == (0.5, "", True)
    assert again.to_frame().equals(w.to_frame())


def test_a_cell_that_is_run_again_by_itself_does_not_stack(run_cell):
    w = run_cell("a", OPENING)
    assert [run_cell("b", f"w.split(2, {parts})").n_clusters_ for parts in (2, 2, 3)] == [4, 4, 5]
    assert run_cell("c", "w.split(0, 2)").n_clusters_ == 6
    for _ in range(2):
        assert run_cell("d", "w.n_clusters = 2").n_clusters_ == 2
        click(w, n_clusters=4)


def clicked_work(run, table):
    w = run(table)
    press(w, "split", cluster=2, count=2)
    press(w, "merge", clusters=[0, 1])
    press(w, "rename", cluster=2, name="Big")
    return w


CHANGES = {
    "sorted": lambda table: table.sort_values("body_mass_g"),
    "sorted, with new numbers": lambda table: table.sort_values("body_mass_g").reset_index(drop=True),
    "a row fewer": lambda table: table.drop(index=17),
    "a row fewer, with new numbers": lambda table: table.drop(index=17).reset_index(drop=True),
    "grown": lambda table: pd.concat([table, table[:9]], ignore_index=True),
}


@pytest.mark.parametrize("change", CHANGES)
def test_clicked_work_follows_a_table_with_no_ids(run, penguins, change):
    table = penguins.assign(was=np.arange(344.0) / 7)[[*penguins.columns, "was"]].astype({"was": "category"})
    before = result(clicked_work(run, table), "was")
    click(run(CHANGES[change](table)), color_by="sex")
    after = result(run(CHANGES[change](table)), "was")
    assert (after.to_numpy() == before.loc[after.index].to_numpy()).all()


@pytest.mark.parametrize("as_saved", [lambda table: table, lambda table: table.set_index("customer_id")])
def test_work_follows_ids_when_every_value_has_changed(run, as_saved):
    table = customers()
    before = clicked_work(run, as_saved(table)).to_frame().reset_index().set_index("customer_id")
    changed = table.assign(age=table.age + 0.01, score=table.score * 1.01).drop(index=3).sample(frac=1)
    w = run(as_saved(changed.reset_index(drop=True)))
    after = w.to_frame().reset_index().set_index("customer_id")
    assert "239 of its 240 rows were found again" in remarks(w)
    assert after[["cluster", "cluster_name"]].equals(before.loc[after.index, ["cluster", "cluster_name"]])


def test_new_rows_go_where_the_model_would_put_them_and_strangers_get_no_name(run):
    table, new = customers(), customers(40, seed=1)
    w = run(table, "w.merge(0, 1); w.names = {2: 'Far'}", arguments="4")
    wanted = w.to_model().predict(new)
    grown = run(pd.concat([new, table]), arguments="4")
    assert (grown.labels_[:40] == wanted).all()
    assert (grown.labels_[40:] == w.labels_).all()
    strangers = run(pd.concat([table, customers(80, seed=2).assign(spend=-80)]), arguments="4")
    assert 0 < len(named(strangers, "Far")) == len(named(strangers, "Far").query("spend > -80"))


def test_kept_clusters_say_so_and_can_be_let_go(run, penguins):
    run(penguins, "w.names = {0: 'Small'}", arguments="6")
    table = penguins.sample(310, random_state=0)
    w = run(table, arguments="6")
    assert any("kept from earlier work" in notice for notice in w.notices_)
    variables = {"table": table}
    exec(w.to_code(), variables)
    assert result(variables["w"]).equals(result(w))
    assert send(w, "cluster_afresh") is None
    assert (w.labels_ == cl.ClusterExplorer(table, 6).labels_).all()


def test_equal_rows_are_told_apart_by_their_ids(run):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.poisson(2, (300, 2)), columns=["visits", "orders"])
    table["customer_id"] = 10_000 + rng.permutation(300)
    labels = rng.integers(0, 3, 300)
    w = run(table)
    w.set_aside, w.labels = range(20), labels
    again = run(shuffled := table.sample(frac=1, random_state=0).reset_index(drop=True))
    assert set(shuffled.customer_id[again.set_aside]) == set(table.customer_id[:20])
    assert result(again, "customer_id").equals(result(w, "customer_id"))


def test_a_mask_in_a_cell_is_the_same_call_on_a_sorted_table(run, penguins):
    cells = "w.set_aside = table.body_mass_g > 6000", "w.make_cluster(table.island == 'Torgersen')"
    w = run(penguins, *cells)
    press(w, "merge", clusters=[0, 1])
    again = run(penguins.sort_values("bill_depth_mm"), *cells)
    assert (result(again).equals(result(w)), remarks(again)) == (True, "")


@pytest.mark.parametrize(
    ("other", "arguments"),
    [(lambda _: customers(), "3"), (lambda table: table[:100], "3"), (lambda table: table, "2")],
)
def test_what_cannot_be_restored_is_said_and_outlives_further_clicks(run, penguins, other, arguments):
    before = clicked_work(run, penguins).to_frame()
    w = run(other(penguins), arguments=arguments)
    assert remarks(w)
    click(w, scale="robust")
    assert run(penguins).to_frame().equals(before)


class Notebook:
    """A random one, with what each name was given to. Every name is new, so each has one set of rows."""

    def __init__(self, path, seed):
        self.rng, self.path, self.table = random.Random(seed), path, customers(160, seed)
        self.cells, self.given, self.new_ids = [], {}, set()
        self.variables = run_all(path, self.table, arguments="4")

    @property
    def w(self):
        return self.variables["w"]

    def now(self):
        return result(self.w, "customer_id")

    def name_for(self, cluster):
        self.given[text := f"name {len(self.given)}"] = set(self.now().query(f"cluster == {cluster}").index)
        return text

    def run_all(self):
        self.w.close()
        self.variables = run_all(self.path, self.table, *self.cells, arguments="4")

    def add_a_cell(self):
        rng, clusters = self.rng, range(self.w.n_clusters_)
        one, other = rng.sample([*clusters] * (1 + (len(clusters) == 1)), 2)
        cells = [
            f"w.n_clusters = {rng.randint(2, 6)}",
            f"w.scale = {rng.choice(['robust', 'standard'])!r}",
            f"w.split({self.w.profile()['size'].argmax()}, 2)",
            f"w.merge({one}, {other})" if one != other else "w.undo()",
            f"w.make_cluster(table.score > {rng.uniform(8, 10):.1f})",
            f"w.names = { ({one: self.name_for(one), other: self.name_for(other)}) }",
            f"w.names = w.names | { ({one: self.name_for(one)}) }",
        ]
        self.cells.append(rng.choices(cells, [1, 1, 2, 2, 1, 2, 2])[0])
        exec(self.cells[-1], self.variables)

    def click(self):
        w, one = self.w, self.rng.randrange(self.w.n_clusters_)
        request, fields = self.rng.choice(
            [
                ("rename", {"cluster": one, "name": self.name_for(one)}),
                ("split", {"cluster": one, "count": 2}),
                ("merge", {"clusters": [0, one]}),
                ("set", {"values": {"n_clusters": self.rng.randint(2, 6)}, "gesture": None}),
            ]
        )
        send(w, request, **fields, **({} if request == "set" else {"run": w.wait()._trace["run"]}))

    def run_unchanged(self):
        before = self.now()
        self.run_all()
        assert self.now().equals(before)

    def reword_a_name(self):
        if texts := [text for text in self.given if sum(repr(text) in cell for cell in self.cells)]:
            before, old, new = self.now(), self.rng.choice(texts), f"name {len(self.given)}"
            self.given[new] = self.given[old]
            self.cells = [cell.replace(repr(old), repr(new)) for cell in self.cells]
            self.run_all()
            assert self.now().cluster.equals(before.cluster)
            assert (self.now().cluster_name[before.cluster_name == old] == new).all()

    def change_a_split(self):
        if places := [at for at, cell in enumerate(self.cells) if "split" in cell and cell.endswith("2)")]:
            count, at = self.w.n_clusters_, self.rng.choice(places)
            self.cells[at] = self.cells[at][:-2] + "3)"
            self.run_all()
            assert self.w.n_clusters_ <= count + 2 or remarks(self.w)

    def change_the_table(self):
        before, seed = self.now(), self.rng.randrange(1000)
        table = self.table.sample(frac=1, random_state=seed)[self.rng.choice([0, 3]) :]
        is_worked_on = self.w.names and not any("make_cluster" in cell for cell in self.cells)
        self.table = table.assign(age=table.age + self.rng.choice([0, 0.01])).reset_index(drop=True)
        self.run_all()
        assert not is_worked_on or self.now().equals(before.loc[self.now().index])

    def check_names(self):
        frame = self.now()
        for cluster, text in self.w.names.items():
            rows, given = set(frame.index[frame.cluster == cluster]), self.given[text] & set(frame.index)
            assert len(rows & given) >= len(given) / 4
            assert len(rows & given) >= len(rows) / 2 or self.w._names["flags"][cluster]


@pytest.mark.parametrize("seed", range(12))
def test_no_notebook_puts_a_name_on_rows_that_it_was_not_given_to(tmp_path, seed):
    notebook = Notebook(tmp_path / "work.json", seed)
    steps = ["add_a_cell"] * 4 + ["click"] * 3
    steps += ["run_unchanged", "reword_a_name", "change_a_split", "change_the_table"]
    for step in [*notebook.rng.sample(steps, len(steps)), "change_the_table", "run_unchanged"]:
        getattr(notebook, step)()
        notebook.w.wait()
        notebook.check_names()
