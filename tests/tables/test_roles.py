import datetime as dt

import numpy as np
import pytest

import clusterlab as cl
from clusterlab._tables import Prepared, read_source

N = 60
RNG = np.random.default_rng(0)
NOISE = RNG.normal(size=N)
RESTARTING = np.concatenate([np.arange(1, 26), np.arange(1, 21), np.arange(1, 16)])

pytestmark = pytest.mark.panels()


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("Sample Number", RESTARTING, "identifier"),
        ("Nest no", RNG.permutation(np.tile(np.arange(1, 31), 2)), "identifier"),
        ("Sample Number", RESTARTING * 2, "identifier"),
        ("InvoiceNo", np.repeat(np.arange(N // 3) * 7, 3), "identifier"),
        ("Egg number", RESTARTING, "identifier"),
        ("Egg number", RESTARTING * 2, "measurement"),
        ("Unnamed: 0", np.arange(N) * 3, "identifier"),
        ("rownames", np.arange(1.0, N + 1), "identifier"),
        ("CustomerID", RNG.integers(0, 9999, N), "identifier"),
        ("user_id", [f"u{i}" for i in range(N)], "identifier"),
        ("n", np.arange(N), "identifier"),
        ("n", RNG.permutation(N) + 1001, "identifier"),
        ("office", [f"{i:05}" for i in range(N)], "identifier"),
        ("age", np.sort(RNG.integers(18, 70, N)), "measurement"),
        ("count", np.r_[0:30, 100:130], "measurement"),
        ("hour", np.arange(N) % 24, "measurement"),
        ("chromosome number", RNG.integers(4, 24, N), "measurement"),
        ("body mass index", RNG.integers(18, 40, N), "measurement"),
        ("acid", RNG.integers(0, 9999, N), "measurement"),
        ("id", NOISE, "measurement"),
        ("income per year", RNG.integers(10_000, 90_000, N), "measurement"),
        ("tiny", NOISE * 1e-15, "measurement"),
        ("offset", np.float32(np.arange(N) % 7 + 1e5), "measurement"),
        ("rounded", [0.3, 0.1 + 0.2] * 30, "constant"),
        ("region", ["Anvers"] * N, "constant"),
        ("year", RNG.integers(2007, 2010, N), "date"),
        ("order_date", RNG.integers(45_000, 46_000, N), "date"),
        ("when", [dt.date(2020, 1, 1 + i % 28) for i in range(N)], "date"),
        ("when", [f"{1 + i % 28}.11.2007" for i in range(N)], "date"),
        ("when", [f"2007-11-{10 + i % 9}T10:00:00Z" for i in range(N)], "date"),
        ("rare", np.where(np.arange(N) < 20, NOISE, np.nan), "mostly-empty"),
        ("comments", ["late", "lost"] + [None] * 58, "mostly-empty"),
        ("nothing", [None] * N, "mostly-empty"),
        ("island", ["Dream", "Biscoe"] * 30, "category"),
        ("class", ["1st", "2nd", "3rd"] * 20, "category"),
        ("ages", ["18-25", "26-35"] * 30, "category"),
        ("target", np.arange(N) % 3, "category"),
        ("smoker", NOISE > 0, "category"),
        ("address", [f"{i} High Street" for i in range(N)], "text"),
        ("Revenue to date", RNG.integers(20_000, 60_000, N), "measurement"),
        ("sales before due date", np.geomspace(11_000, 900_000, N), "measurement"),
        ("timestamp", RNG.integers(1_500_000_000, 1_700_000_000, N), "date"),
        ("shipped", 20_200_000 + RNG.integers(1, 13, N) * 100 + RNG.integers(1, 29, N), "date"),
        ("hours_per_year", RNG.integers(1500, 2200, N), "measurement"),
        ("userid", RNG.integers(100_000, 999_999, N), "identifier"),
        ("fluid", RNG.integers(100_000, 999_999, N), "measurement"),
        ("budget", RNG.integers(20_000_000, 21_000_000, N), "measurement"),
        ("minutes on phone", RNG.integers(0, 3000, N), "measurement"),
        ("has phone", RNG.integers(0, 2, N), "measurement"),
        ("home phone", RNG.integers(2_000_000, 9_999_999, N), "identifier"),
        ("Reynolds number", RNG.permutation(np.geomspace(100, 1e6, N).round()), "measurement"),
        ("Ticket number", RNG.choice(800_000, N, replace=False) + 100_000, "identifier"),
        ("Ticket number", RNG.choice(3 * N, N, replace=False), "identifier"),
        ("pc1", NOISE, "measurement"),
        ("silhouette", np.tanh(NOISE), "measurement"),
        ("runner_up", RNG.integers(0, 9, N), "measurement"),
        ("weight", [f"{i},5" for i in range(N)], "numbers-as-text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_column_gets_its_role_and_only_measurements_are_used(make_table, name, cells, role):
    source = read_source(make_table({name: cells, "other": NOISE}))
    column, prepared = source.column(name), Prepared(source)
    assert column.role == role
    assert (column in prepared.columns) == (role == "measurement") == (column.reason == "")
    assert any(f'"{name}"' in notice for notice in prepared.notices) == (role != "measurement")


@pytest.mark.parametrize("cells", [[0, 1, 2, 10, 11, 12], [1, 2, 3, 4, 5, 6]])
def test_a_tiny_table_has_no_row_counter(cells):
    assert read_source({"a": cells, "b": NOISE[:6]}).column("a").role == "measurement"


@pytest.mark.parametrize("cells", [np.arange(N), NOISE > 0])
def test_a_count_or_a_flag_is_measured_when_there_is_nothing_else(cells):
    assert Prepared(read_source({"a": cells, "text": ["p", "q"] * 30})).matrix.shape == (N, 1)


def test_an_array_keeps_its_counting_and_constant_columns():
    prepared = Prepared(read_source(np.column_stack([np.arange(N), np.ones(N), np.full(N, np.nan)])))
    assert [column.key for column in prepared.columns] == [0, 1]
    assert prepared.notices == [
        'Left out of the distance: "Column 2" (empty).',
        '"Column 1" is constant, and cannot tell rows apart.',
    ]


def test_a_left_out_column_of_numbers_can_be_asked_for_but_text_cannot():
    source = read_source({"id": [3, 1, 2], "x": [0.5, 1, 2], "name": ["a", "b", "c"]})
    assert Prepared(source, ["x", "id"], "none").matrix.tolist() == [[0.5, 3], [1, 1], [2, 2]]
    with pytest.raises(ValueError, match='"name" cannot enter the distance: text'):
        Prepared(source, ["name"])


def explored(table):
    explorer = cl.ClusterExplorer(table, n_clusters=3)
    explorer.names = {0: "first"}
    frame = explorer.to_frame()
    explorer.close()
    return frame


def measured(table):
    return [column.key for column in read_source(table).columns if column.role == "measurement"]


@pytest.mark.parametrize("own", [["a", "b"], ["pc1", "b"], ["pc1", "pc2"], ["silhouette", "selected"]])
def test_the_columns_that_to_frame_added_are_left_out_and_the_users_own_are_not(make_table, own):
    once = explored(make_table({own[0]: 3 * NOISE, own[1]: NOISE[::-1].copy()}))
    assert measured(once) == measured(explored(once)) == own
    assert read_source(once).column("cluster").role == "category"
    assert read_source(once).column("runner_up").reason == "from an earlier clustering"


def test_added_columns_are_known_after_some_are_dropped_or_moved():
    frame = explored({"a": NOISE, "b": NOISE[::-1]})
    assert measured(frame[sorted(frame.columns)]) == ["a", "b"]
    assert measured(frame.drop(columns=["silhouette", "selected"])) == ["a", "b"]
    assert measured(frame[["cluster", "a", "silhouette"]]) == ["a"]
    assert measured(frame[["pc1", "pc2", "cluster"]]) == ["pc1", "pc2"]
    assert Prepared(read_source(frame), ["pc1", "pc2"]).matrix.shape == (N, 2)


def test_whatever_a_method_adds_to_the_frame_is_left_out():
    frame = explored({"a": NOISE, "b": NOISE[::-1]})
    frame.insert(list(frame).index("pc1"), "outlier_score", NOISE**2)
    assert measured(frame.assign(later=NOISE**3)) == ["a", "b", "later"]
    assert measured(frame[["cluster", "runner_up", "a", "b", "pc1"]]) == ["a", "b"]
