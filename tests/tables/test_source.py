import datetime as dt

import narwhals as nw
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from clusterlab._tables import Prepared, read_source


def test_groups_list_only_the_levels_in_use(make_table):
    codes, levels = read_source(make_table({"tree": ["oak", None, "yew", "oak", " "]})).groups("tree")
    assert levels == ["oak", "yew"]
    assert codes.tolist() == [0, -1, 1, 0, -1]


@pytest.mark.parametrize(("ordered", "expected"), [(False, ["oak", "yew"]), (True, ["yew", "oak"])])
def test_unused_categories_are_dropped_and_a_declared_order_is_kept(ordered, expected):
    trees = pd.Categorical(["oak", None, "yew", "oak"], ["ash", "yew", "oak"], ordered)
    codes, levels = read_source(pd.DataFrame({"tree": trees})).groups("tree")
    assert levels == expected
    assert [levels[code] if code >= 0 else None for code in codes] == ["oak", None, "yew", "oak"]


def test_levels_come_in_natural_order():
    source = read_source({"text": ["g10", "G2", "g1"], "number": [10, 2, np.nan]})
    assert source.groups("text")[1] == ["g1", "G2", "g10"]
    assert source.groups("number")[1] == ["2", "10"]


@pytest.mark.parametrize("column", ["number", "word", "date"])
def test_sorting_is_stable_and_puts_gaps_last(make_table, column):
    early, late = dt.datetime(2020, 2, 9), dt.datetime(2020, 10, 1)
    table = {"number": [10, None, 9, 10], "word": ["b", None, "A", "b"], "date": [late, None, early, late]}
    source = read_source(make_table(table))
    assert source.sort_order(column, [0, 1, 2, 3], False).tolist() == [2, 0, 3, 1]
    assert source.sort_order(column, [0, 1, 2, 3], True).tolist() == [0, 3, 2, 1]
    assert source.sort_order(column, [1, 3], False).tolist() == [3, 1]


def test_cells_show_the_original_values(make_table):
    table = {"id": [2**62 + 1], "single": np.float32([0.1]), "sum": [0.1 + 0.2], "text": ["<b>'é'</b>"]}
    source = read_source(make_table(table))
    assert [source.cells(name, [0])[0] for name in table] == [str(2**62 + 1), "0.1", "0.3", "<b>'é'</b>"]


@pytest.mark.parametrize(
    ("data", "names"),
    [
        (pd.DataFrame({"a": [1, 5]}, index=["Ohio", "Utah"]), ["Ohio", "Utah"]),
        (
            pd.DataFrame({"a": [1, 5]}, index=pd.MultiIndex.from_tuples([("x", 1), ("y", 2)])),
            ["x / 1", "y / 2"],
        ),
        (pd.DataFrame({"a": [1, 5]}, index=[7, 3]), ["Row 7", "Row 3"]),
        (pd.DataFrame({"a": [1, 5]}, index=[7, 7]), ["Row 7 at position 0", "Row 7 at position 1"]),
        (pd.DataFrame({"a": [1, 5, 6]}, index=["Ohio", "Utah", "Utah"]), ["Ohio", "Utah (position 1)"]),
        (
            pd.DataFrame({"id": ["N1", "N2", "N2", "N3", "N4"], "a": range(5)}, index=range(70, 75)),
            ["N1", "N2 (row 71)"],
        ),
        ({"id": [17, 40], "name": ["Ann", None], "a": [1, 5]}, ["Ann", "Row 1"]),
        ({"id": [17, 40], "a": [1, 5]}, ["#17", "#40"]),
        (np.eye(2), ["Row 0", "Row 1"]),
    ],
)
def test_rows_are_named_by_what_tells_them_apart(data, names):
    assert read_source(data).row_names([0, 1]) == names


def test_added_columns_keep_the_index_order_and_types():
    table = pd.DataFrame(
        {
            "a": [0, 50, np.nan, 1, 51],
            "n": pd.array([1, None, 3, 4, 5], "Int8"),
            "c": pd.Categorical(list("ppqqp")),
        },
        index=pd.Index([4, 0, 2, 1, 1], name="odd"),
    )
    source = read_source(table)
    result = source.with_columns({"cluster": np.array([0, 1, -1, 0, 1])})
    pd.testing.assert_frame_equal(result.iloc[:, :3], table)
    assert result["cluster"].tolist() == [0, 1, -1, 0, 1]
    result.iloc[0, 0] = 99
    assert source.numbers("a")[0] == 0


def test_added_columns_overwrite_nothing_and_use_the_library_s_missing_value(make_table):
    table = make_table({"cluster": ["mine", "too"], "cluster_2": [1, 2]})
    added = {"cluster": np.array([0, 1]), "score": np.array([0.5, np.nan]), "name": np.array(["a", None])}
    result = read_source(table).with_columns(added)
    assert type(result) is (pd.DataFrame if make_table is dict else type(table))
    frame = nw.from_native(result)
    assert frame.columns == ["cluster", "cluster_2", "cluster_3", "score", "name"]
    assert frame.rows()[0] == ("mine", 1, 0, 0.5, "a")
    assert frame["score"].is_null().to_list() == frame["name"].is_null().to_list() == [False, True]


def test_added_columns_respect_repeated_and_nested_names():
    nested = pd.DataFrame([[1, 2]], columns=pd.MultiIndex.from_tuples([("cluster", "a"), ("cluster", "b")]))
    assert read_source(nested).with_columns({"cluster": [7]}).to_numpy().tolist() == [[1, 2, 7]]
    repeated = pa.table([[1], [2]], names=["a", "a"])
    assert read_source(repeated).with_columns({"a": [7]}).column_names == ["a", "a", "a_2"]


def test_matrices_come_back_as_pandas_and_sparse_columns_are_left_out():
    dense = read_source(np.eye(2), ["p", "q"]).with_columns({"cluster": [0, 1]})
    assert dense.to_dict("list") == {"p": [1, 0], "q": [0, 1], "cluster": [0, 1]}
    terms = read_source(sparse.eye_array(2), ["cluster", "q"]).with_columns({"cluster": [0, 1]})
    assert terms.to_dict("list") == {"cluster": [0, 1]}


def test_a_new_table_is_of_the_source_s_kind():
    table = read_source(pl.DataFrame({"a": [1]})).new_table(
        {"name": ["x", "y"], "mean": np.array([1, np.nan])}
    )
    assert table.to_dict(as_series=False) == {"name": ["x", "y"], "mean": [1.0, None]}


def test_numbers_are_a_copy_with_gaps_for_infinities():
    source = read_source({"a": [1, np.inf], "b": ["x", "y"]})
    source.numbers("a")[0] = 5
    assert_array_equal(source.numbers("a"), [1, np.nan])
    with pytest.raises(TypeError, match="does not hold numbers"):
        source.numbers("b")


@pytest.mark.parametrize(
    ("index", "listed"),
    [
        ([70, 79, 85, 86], "rows 79 and 86"),
        (list("wxyz"), 'rows "x" and "z"'),
        ([0, 1, 2, 1], "rows 1 at position 1 and 1 at position 3"),
    ],
)
def test_notices_name_rows_by_the_table_s_own_index(index, listed):
    table = pd.DataFrame({"a": [1.5, np.nan, 4, np.nan], "b": [2.5, 3, 1, 8]}, index)
    assert Prepared(read_source(table)).notices[0].endswith(f"({listed}).")


def test_histograms_count_bins_of_numbers_and_the_commonest_levels(make_table):
    rng = np.random.default_rng(0)
    table = {
        "x": rng.normal(size=500),
        "score": rng.integers(1, 6, 500),
        "name": [f"n{i}" for i in range(500)],
    }
    table |= {"kind": [f"k{i}" for i in rng.geometric(0.2, 500)], "price": [f"{x} kg" for x in table["x"]]}
    source = read_source(make_table(table))
    assert source.histogram("x") == source.histogram("price") == np.histogram(table["x"], 12)[0].tolist()
    assert source.histogram("score") == np.bincount(table["score"])[1:].tolist()
    assert source.histogram("kind") == pd.Series(table["kind"]).value_counts()[:12].tolist()
    assert source.histogram("name") == []


@pytest.mark.parametrize("make", [np.array, sparse.csr_array])
def test_histograms_sample_long_columns_and_bear_odd_ones(make):
    n_rows = 99_900
    cells = [np.arange(n_rows) % 2, np.full(n_rows, np.nan), np.ones(n_rows), [-1e308, 1e308] * (n_rows // 2)]
    flag, empty, constant, huge = map(read_source(make(np.column_stack(cells))).histogram, range(4))
    assert abs(flag[0] - flag[1]) < 0.1 * sum(flag) < 500
    assert (empty, constant, huge) == ([], [sum(flag)], [flag[0], *[0] * 10, flag[1]])
