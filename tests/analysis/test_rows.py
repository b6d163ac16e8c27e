import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from clusterlab._analysis.core.data import read_data
from clusterlab._analysis.core.space import Space
from clusterlab._analysis.describe.groupings import grouping_columns
from clusterlab._analysis.describe.rows import (
    order_columns,
    read_columns,
    sort_rows,
    top_terms,
    why_set_aside,
)
from clusterlab._analysis.describe.search import Clusters, search
from clusterlab._tables import read_source

TABLE = {"name": ["Ann", "Bo", "<i>Cy</i>", "Di", "Ed"], "height": [1.7, None, 1.5, 1.9, 1.6]}


def fitted(data, names=None, **choices):
    return Space(read_data(data, names), **choices).fit()


@pytest.mark.parametrize(
    ("sort", "descending", "positions"),
    [
        (None, True, [0, 2, 3, 4]),
        (("column", "height"), False, [2, 4, 0, 3]),
        (["column", "name"], True, [4, 3, 0, 2]),
        (("extra", "silhouette"), False, [3, 0, 4, 2]),
        (("extra", "silhouette"), True, [4, 0, 3, 2]),
    ],
)
def test_rows_sort_by_a_column_or_a_result_with_gaps_last(sort, descending, positions):
    space, extras = fitted(TABLE), {"silhouette": np.array([0.2, np.nan, -0.1, 0.9])}
    assert sort_rows(space, space.prepared.rows, sort, descending, extras).tolist() == positions


def test_every_column_is_listed_once_and_those_that_matter_come_first():
    table = {"v": [[1.0, 2], [3, 4], [5, 7]], "unused": [1, 5, 2], "a": [0.5, 2, 1], "b": [0.1, 4, 3]}
    space = fitted(table | {"note": ["x y", "y z", "z w"], "asked": [3, 1, 7]}, columns=("a", "b"))
    labels = [*map(space.source.header.label, order_columns(space, [5], [3]))]
    assert labels == ["asked", "note", "b", "a", "unused", "v"]


@pytest.mark.parametrize(
    ("numbers", "cells"),
    [
        ([1 / 3, 2 / 3, 5.0, np.nan], ("0.333", "0.667", "5.000", "")),
        ([40.71277612, 40.71301187, 40.70998123], ("40.712776", "40.713012", "40.709981")),
        ([12345.67, 0.5, 3.0], ("12345.67", "0.5", "3")),
        ([1e6 / 3, 5e6 / 3, 1e-2 / 3], ("333333", "1666667", "0.003")),
        ([1e-9 / 3, 0, 2e-9 / 3, np.inf], ("3.333e-10", "0", "6.667e-10", "inf")),
        ([2**60 + 1, 2**60 + 2], (str(2**60 + 1), str(2**60 + 2))),
    ],
)
def test_long_numbers_keep_the_digits_that_tell_them_apart(numbers, cells):
    source, rows = read_source({"x": np.array(numbers)}), np.arange(len(numbers))
    (column,) = read_columns(source, np.array([0]), rows)
    assert column.cells == cells
    assert list(column.exact or column.cells) == source.cells("x", rows)


def test_a_long_text_arrives_whole():
    texts = ["word " * 400, "<i>short</i>"]
    (column,) = read_columns(read_source({"text": texts, "x": [1, 2]}), np.array([0]), np.array([1, 0]))
    assert (column.kind, column.cells) == ("prose", tuple(texts[::-1]))


def test_sparse_rows_show_their_top_terms_and_any_column():
    cells = np.zeros((3, 40))
    cells[0, [3, 35]], cells[2, 3] = (0.2, 0.9), 4
    space, rows = fitted(sparse.csr_array(cells), [f"w{j}" for j in range(40)]), np.array([2, 0, 1])
    assert top_terms(space, rows) == ["w3", "w35, w3", ""]
    columns = read_columns(space.source, np.array([35, 3]), rows)
    assert [(c.label, c.cells) for c in columns] == [("w35", ("0", "0.9", "0")), ("w3", ("4", "0.2", "0"))]


def test_each_row_that_is_set_aside_says_why():
    table = {"a": [1, None, 0, 4, None, 2, 7], "b": [2, 3, 0, 5, None, 9, 1], "kind": [*"pqpq", None, *"pq"]}
    space = fitted(table, set_aside=(3,), metric="cosine", scale="none")
    aside = np.setdiff1d(np.arange(7), space.prepared.rows)
    assert dict(zip(aside.tolist(), why_set_aside(space, aside), strict=True)) == {
        1: 'No usable value for "a"',
        2: "No direction to measure",
        3: "At your request",
        4: "An empty row",
    }


def shop():
    rng = np.random.default_rng(0)
    notes = ["Card was lost", "lost and found", "STRASSE", "a (b) [c]*", "price is high", "x=1", None]
    return pd.DataFrame(
        {
            "note": rng.choice(np.array(notes, object), 200),
            "Unit Price": rng.choice([0.1, 25, 1200.5, 4000, np.nan], 200).astype(np.float32),
            "age>30": rng.random(200) < 0.5,
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 90, 200), "D"),
            "id": 2**60 + np.arange(200),
        }
    )


SEARCHES = {
    "LOST": lambda d: d.note.isin(["Card was lost", "lost and found"]),
    "lost card": lambda d: d.note == "Card was lost",
    '"lost card"': lambda d: d.id < 0,
    '"lost and found"': lambda d: d.note == "lost and found",
    "straße": lambda d: d.note == "STRASSE",
    "[c]*": lambda d: d.note == "a (b) [c]*",
    "price is high": lambda d: d.note == "price is high",
    '"x=1"': lambda d: d.note == "x=1",
    "4,000": lambda d: d["Unit Price"] == 4000,
    "unit price = 0.1": lambda d: d["Unit Price"] < 1,
    "Unit Price != 25": lambda d: d["Unit Price"].notna() & (d["Unit Price"] != 25),
    "unit price above 1,200 and lost": lambda d: (d["Unit Price"] > 1200) & d.note.str.contains("lost"),
    "unit price>=25 AND unit price<4e3": lambda d: d["Unit Price"].between(25, 3999),
    "unit price is missing": lambda d: d["Unit Price"].isna(),
    "note is not missing": lambda d: d.note.notna(),
    "note is missing": lambda d: d.note.isna(),
    "note is not strasse": lambda d: d.note.notna() & (d.note != "STRASSE"),
    "age>30 = true": lambda d: d["age>30"],
    "day >= 2024-02-10": lambda d: d.day >= "2024-02-10",
    "day is 2024-02": lambda d: d.day.dt.month == 2,
    "2024-03": lambda d: d.day.dt.month == 3,
    f"id = {2**60 + 7}": lambda d: d.index == 7,
    "199": lambda d: d.index == 199,
}


@pytest.mark.parametrize("library", [pd.DataFrame, pl.from_pandas])
def test_searches_find_what_pandas_does(library):
    table = shop()
    source = read_source(library(table))
    for text, expected in SEARCHES.items():
        found = search(source, text)
        assert found.problem is None
        assert_array_equal(found.mask, expected(table), text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("unit prize > 3", 'Did you mean "Unit Price"'),
        ("unit price > cheap", 'with a number, not "cheap"'),
        ("unit price >", "Type a value"),
        ("note > 3", "holds text"),
        ("day < March", "a date such as"),
    ],
)
def test_a_search_that_cannot_be_read_finds_nothing_and_says_why(text, cause):
    found = search(read_source(shop()), text)
    assert cause in found.problem
    assert not found.mask.any()


def test_a_search_reads_the_index_and_a_sparse_rows_terms():
    states = read_source(pd.DataFrame({"x": [1, 2, 3]}, ["North Dakota", "Ohio", "South Dakota"]))
    assert search(states, "dakota").mask.tolist() == [True, False, True]
    documents = read_source(sparse.csr_array([[1.0, 0], [2, 3], [0, 1]]), ["orbit", "moon"])
    assert search(documents, "Moon orbit").mask.tolist() == [False, True, False]
    assert search(documents, "moon < 2").columns == (1,)


def test_columns_of_groups_are_offered_whatever_their_type_and_amounts_are_not():
    rng, n = np.random.default_rng(0), 3000
    amounts = {
        "x": rng.normal(size=n),
        "salary": rng.integers(20_000, 90_000, n),
        "age": rng.integers(18, 80, n),
    }
    names = {"email": [f"{i}@example.org" for i in range(n)], "same": ["a"] * n}
    groups = {
        "year": rng.integers(2007, 2010, n),
        "segment": rng.choice(["1a", "1b", "2a"], n),
        "checked": [None] * (n - 8) + ["fraud", "fine"] * 4,
        "intent": [f"about {i}" for i in rng.integers(0, 77, n)],
        "topic": rng.integers(0, 77, n),
        "channel": rng.integers(1, 3, n),
    }
    assert grouping_columns(fitted(amounts | names | groups, columns=("channel", "x"))) == tuple(groups)
    wide = {f"gene {j}": rng.normal(size=20) for j in range(300)} | {"cancer": list("ab") * 10}
    assert grouping_columns(fitted(wide)) == ("cancer",)


SHOP = pd.DataFrame(
    {
        "id": [613, 614, 615, 616],
        "a": ["x", "y", "z", "y or z"],
        "size": pd.Categorical(["L", "S", "M", "S"], ["S", "M", "L"], ordered=True),
        "n": [0.5, 1.5, 2.5, 3.5],
        "note": ["my card is lost", "fine", "tea or coffee", "fine"],
    },
    index=[250, 3, 1, 7],
)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("#615", [2]),
        ("Row 250", [0]),
        ("cluster is 1", [1, 2]),
        ("cluster != big and n > 1", [3]),
        ("a is x or a is y", [0, 1]),
        ("a is x or z", [0, 2]),
        ("a is y or z", [3]),
        ("n > 1 and a is x or z", [2]),
        ("n < 1 or note is fine and n > 2", [0, 3]),
        ('"tea or coffee"', [2]),
        ("card is lost", [0]),
        ("size at least M", [0, 2]),
        ("size is s", [1, 3]),
    ],
)
def test_a_search_takes_rows_as_they_are_shown_clusters_and_alternatives(text, rows):
    source, clusters = (
        fitted(SHOP, kinds={"size": "ordered"}).source,
        Clusters(np.array([0, 1, 1, 2]), {1: "Big"}),
    )
    found = search(source, text, clusters)
    assert (np.flatnonzero(found.mask).tolist(), found.problem) == (rows, None)


def test_a_search_that_cannot_be_read_says_so():
    assert search(read_source(SHOP), "sise is M").problem.startswith("I cannot read this search. ")


def test_a_search_names_a_cluster_or_says_that_there_is_none():
    source, clusters = read_source({"x": [1.0, 2, 3]}), Clusters(np.array([0, 1, -1]), {1: "Keen"})
    assert search(source, "cluster is keen", clusters).mask.tolist() == [False, True, False]
    assert 'No cluster is called "idle"' in search(source, "cluster is idle", clusters).problem


def test_vectors_are_not_searched():
    assert "holds vectors" in search(read_source({"v": list(np.eye(3))}), "v > 0").problem
