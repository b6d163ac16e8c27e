import datetime as dt
import pickle
import sys
import types
from decimal import Decimal
from pathlib import Path

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from clusterlab._tables import Prepared, read_source
from clusterlab._tables.cells import number_text
from tests.processes import run_python

GRID = np.array([[0, 1], [1, 0], [2, 0], [10, 1], [11, 7], [12, 0]])


def unscaled(data, **settings):
    matrix = Prepared(read_source(data), scale="none", **settings).matrix
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def read_only(array):
    array = array.astype(float)
    array.flags.writeable = False
    return array


def wide_indices(array):
    matrix = sparse.csr_array(array)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int64), matrix.indptr.astype(np.int64)
    return matrix


LAYOUTS = {
    "read-only": read_only,
    "fortran": np.asfortranarray,
    "strided": lambda grid: np.repeat(grid, 2, axis=0)[::2],
    "big-endian": lambda grid: grid.astype(">f8"),
    "uint8": lambda grid: grid.astype(np.uint8),
    "objects": lambda grid: grid.astype(object),
    "masked": np.ma.array,
    "lists": np.ndarray.tolist,
    "records": lambda grid: [{"a": a, "b": b} for a, b in grid],
    "structured": lambda grid: np.rec.fromarrays(grid.T, names="a,b"),
    "csc": sparse.csc_matrix,
    "coo": sparse.coo_array,
    "dok": sparse.dok_array,
    "lil": sparse.lil_array,
    "int64 csr": wide_indices,
    "pandas": pd.DataFrame,
    "pandas big-endian": lambda grid: pd.DataFrame(grid.astype(">f8")),
    "pandas sparse": lambda grid: pd.DataFrame(grid).astype(pd.SparseDtype(int, 0)),
    "pandas arrow": lambda grid: pd.DataFrame(grid).astype("int64[pyarrow]"),
    "polars": pl.DataFrame,
    "record batch": lambda grid: pa.record_batch({"a": grid[:, 0], "b": grid[:, 1]}),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_matrix_and_is_left_unchanged(layout):
    data = LAYOUTS[layout](GRID)
    before = pickle.dumps(data)
    source = read_source(data)
    matrix = Prepared(source, scale="none").matrix
    Prepared(source, scale="standard").matrix  # noqa: B018
    assert matrix.dtype == np.float64
    if source.is_sparse:
        assert matrix.has_canonical_format
        assert matrix.indices.dtype == matrix.indptr.dtype == np.int32
        matrix = matrix.toarray()
    assert matrix.flags.c_contiguous
    assert matrix.flags.writeable
    assert_array_equal(matrix, GRID)
    assert source.cells(source.columns[1], [4, 0]) == ["7", "1"]
    if not layout.startswith("pandas"):  # pandas caches things in a frame when it is read.
        assert pickle.dumps(data) == before


@pytest.mark.parametrize("make", [list, np.array, pd.Series, pl.Series, pa.array, sparse.coo_array])
def test_one_dimension_is_one_column(make):
    assert_array_equal(unscaled(make([0, 1, 2, 10, 11, 12])), GRID[:, :1])


def test_later_edits_to_shared_memory_change_nothing(make_table):
    column = np.array([1.0, 2.0, 4.0])
    source = read_source(make_table({"a": column}))
    column[:] = 9
    assert_array_equal(source.numbers("a"), [1, 2, 4])


@pytest.mark.parametrize("make", [np.array, sparse.csr_array, pd.DataFrame])
def test_later_edits_in_place_change_nothing(make):
    data = make(GRID.astype(float))
    source = read_source(data)
    (data.iloc if make is pd.DataFrame else data)[3, 0] = 99
    assert_array_equal(source.numbers(0), GRID[:, 0])


@pytest.mark.parametrize(
    "data",
    [
        pd.DataFrame({"a": pd.array([0, 2, None, 20, 22], "Int64")}),
        pd.DataFrame({"a": pd.array([0, 2, None, 20, 22], "Float32")}),
        pd.DataFrame({"a": pd.Series([0, 2.0, pd.NA, np.int8(20), Decimal(22)], dtype=object)}),
        pd.DataFrame({"a": pd.array([0, 2, None, 20, 22], "uint8[pyarrow]")}),
        pl.DataFrame({"a": [0, 2, None, 20, 22]}),
        pl.DataFrame({"a": [0.0, 2, np.nan, 20, 22]}),
        pl.DataFrame({"a": [Decimal(0), Decimal(2), None, Decimal(20), Decimal(22)]}),
        pa.table({"a": [Decimal(0), Decimal(2), None, Decimal(20), Decimal(22)]}),
        pa.table({"a": pa.chunked_array([[0, 2], [None, 20, 22]])}),
        {"a": [0, 2, pd.NA, 20, 22]},
        [0, 2, None, 20, 22],
        np.ma.masked_equal([0, 2, -1, 20, 22], -1),
        sparse.csr_array([[0], [2], [np.nan], [20], [22]]),
    ],
    ids=lambda data: type(data).__module__,
)
def test_every_kind_of_gap_sets_its_row_aside(data):
    source = read_source(data)
    assert_array_equal(Prepared(source).rows, [0, 1, 3, 4])
    assert "(row 2)" in Prepared(source).notices[0]
    assert_array_equal(unscaled(data).ravel(), [0, 2, 20, 22])
    assert source.cells(source.columns[0], [2, 3]) == ["", "20"]


@pytest.mark.parametrize(
    "data",
    [
        pd.DataFrame(
            {
                "period": pd.period_range("2020-01", periods=3, freq="M"),
                "interval": pd.interval_range(0, 3),
                "complex": [1j, 2j, 3j],
                "zoned": pd.to_datetime(["2020-01-01", None, "2020-01-03"]).tz_localize("UTC"),
                "duration": pd.to_timedelta([1, None, 3], "s"),
                "lists": [[1], [2, 3], None],
                "arrays": [np.ones(2), np.ones(3), None],
                "mixed": ["a", 1, dt.date(2020, 1, 1)],
                "flags": [True, None, False],
                "bytes": [b"a", b"b", b"c"],
                "x": [1.5, 2.5, 4.0],
            }
        ),
        *(
            convert(
                pl.DataFrame(
                    {
                        "time": [dt.time(1), None, dt.time(3)],
                        "date": [dt.date(2020, 1, 2), None, dt.date(2020, 1, 1)],
                        "duration": [dt.timedelta(1), None, dt.timedelta(3)],
                        "lists": [[1], [2, 3], None],
                        "struct": [{"a": 1}, {"a": 2}, None],
                        "null": [None] * 3,
                        "flags": [True, None, False],
                        "enum": pl.Series(["b", None, "a"], dtype=pl.Enum(["b", "a"])),
                        "category": pl.Series(["b", None, "a"], dtype=pl.Categorical),
                        "^.*$": ["p", "q", "r"],
                        "x": [1.5, 2.5, 4.0],
                    }
                )
            )
            for convert in (pl.DataFrame, pl.DataFrame.to_arrow, pa.table)
        ),
        {"when": np.array([2, "NaT", 1], "M8[ns]"), "words": np.array(["a", "b", "c"]), "x": [1.5, 2.5, 4.0]},
    ],
    ids=["pandas", "polars", "arrow", "arrow views", "dict"],
)
def test_columns_of_any_type_are_left_out_but_can_be_shown_sorted_and_grouped(data):
    source = read_source(data)
    assert [column.key for column in Prepared(source).columns if column.role != "duration"] == ["x"]
    for column in source.columns:
        codes, levels = source.groups(column)
        assert [levels[code] if code >= 0 else "" for code in codes] == source.cells(column, [0, 1, 2])
        assert sorted(source.sort_order(column, [0, 1, 2], True)) == [0, 1, 2]
        assert source.cells(column, []) == []
    assert source.with_columns({"cluster": np.arange(3)}).shape == (3, len(source.columns) + 1)


def test_repeated_and_non_text_names_get_unique_labels_and_keys_that_find_them():
    names = ["a", "a", "a (2)", 7, "7", ("b", 1), pd.Timestamp("2020-01-02"), ""]
    source = read_source(pd.DataFrame(np.arange(24.0).reshape(3, 8) / 7, columns=names))
    labels = ["a", "a (3)", "a (2)", "7", "7 (2)", "b / 1", "2020-01-02", "Unnamed: 7"]
    assert [column.label for column in source.columns] == labels
    assert [column.key for column in source.columns] == [*labels[:3], 7, labels[4], ("b", 1), *labels[6:]]
    for column in source.columns:
        assert source.column(column.key) == source.column(column.label) == column


def test_an_unknown_column_names_its_near_matches():
    source = read_source({"Body mass": [1, 2], "height": [3, 5]})
    with pytest.raises(ValueError, match='Did you mean "Body mass"'):
        source.column("body_mass")
    with pytest.raises(ValueError, match='The columns are "Body mass" and "height"'):
        source.column(0)
    with pytest.raises(ValueError, match="a position from 0 to 1"):
        read_source(GRID).column(2)


def test_names_name_an_array_and_nothing_else():
    assert read_source(GRID, np.array(["p", "q"])).column("q").position == 1
    with pytest.raises(ValueError, match="1 name for 2 columns"):
        read_source(GRID, ["p"])
    with pytest.raises(TypeError, match="names its own columns"):
        read_source({"a": [1]}, ["p"])


def test_a_sparse_matrix_is_never_made_dense():
    matrix = sparse.eye_array(1_000_000, format="csr")
    prepared = Prepared(read_source(matrix), scale="standard")
    assert prepared.matrix.nnz == len(prepared.columns) == 1_000_000


@pytest.mark.parametrize(
    ("data", "error", "message"),
    [
        ("penguins.csv", TypeError, "Read the file first"),
        (Path("penguins.csv"), TypeError, "Read the file first"),
        (None, TypeError, "of type NoneType"),
        ({1, 2}, TypeError, "of type set"),
        (pl.LazyFrame({"a": [1]}), TypeError, r"\.collect\(\)"),
        (np.ones(3, complex), TypeError, "complex"),
        ([], ValueError, "no rows"),
        ({}, ValueError, "no rows"),
        (pd.DataFrame({"a": []}), ValueError, "no rows"),
        (sparse.csr_array((0, 3)), ValueError, "no rows"),
        (pd.DataFrame(index=[1, 2]), ValueError, "no columns"),
        (np.ones((2, 2, 2, 2)), ValueError, "Reshape"),
        ([[1, 2], [3]], ValueError, "different lengths"),
        ({"a": [1, 2], "b": [1]}, ValueError, "'b' has 1 value"),
        ({"a": 1}, ValueError, "flat list"),
        ({"text": ["a", "b"], "terms": sparse.eye_array(2)}, TypeError, "'terms' is a sparse matrix"),
        (np.broadcast_to(0.0, (20_000_001, 2)), ValueError, "limit is 20,000,000"),
        (sparse.csr_array((2, 1_000_001)), ValueError, "limit is 1,000,000"),
        (np.broadcast_to(0.0, (10**7, 10**6)), ValueError, "GB of memory"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(data, error, message):
    with pytest.raises(error, match=message):
        read_source(data)


def test_arrays_and_dicts_need_no_table_library():
    script = """
import sys
sys.modules.update(pandas=None, polars=None, pyarrow=None, dask=None)
from clusterlab._tables import Prepared, read_source
source = read_source(dict(a=[1, 2, None], b=["x", "y", "z"]))
print(Prepared(source).summary[:11], source.row_names([1]))
try:
    source.with_columns(dict(cluster=[0, 1, 2]))
except Exception as error:
    print(error)
"""
    summary, error = run_python(script).splitlines()
    assert summary == "2 of 3 rows ['y']"
    assert "needs pandas, Polars or PyArrow" in error


def test_polars_needs_neither_pyarrow_nor_pandas():
    script = """
import sys
sys.modules.update(pandas=None, pyarrow=None)
import datetime, numpy as np, polars as pl
from clusterlab._tables import Prepared, read_source
table = pl.DataFrame(
    dict(a=[1, 2, None], b=["x", "x", "z"], v=[[1, 2], [3, 4], None], c=[True, None, False]),
).with_columns(d=datetime.date(2020, 1, 1), e=pl.col("b").cast(pl.Categorical))
source = read_source(table)
prepared = Prepared(source, ["a", "b", "v"])
prepared.transform(table), [source.sort_order(column, [0, 1]) for column in source.columns]
added = dict(cluster=np.arange(3), name=np.array(["p", None, "q"]), score=np.array([0.5, np.nan, 1]))
print(source.with_columns(added | dict(selected=np.ones(3, bool))).row(1)[-4:])
"""
    assert run_python(script) == "(1, None, None, True)\n"


@pytest.mark.parametrize("gap", [None, 5])
def test_whole_numbers_of_128_bits_are_read(gap):
    table = pl.DataFrame({"a": pl.Series([2**100, 3, gap], dtype=pl.Int128), "b": [1.5, 2, 4]})
    source = read_source(table)
    assert_array_equal(Prepared(source, scale="none").matrix[:2], [[2.0**100, 1.5], [3, 2]])
    assert source.cells("a", [0]) == [str(2**100)]
    assert source.with_columns({"cluster": np.arange(3)}).schema["a"] == pl.Int128


def test_large_whole_numbers_beside_gaps_keep_their_digits(make_table):
    cells = pd.array([2**62 + 1, None], "Int64") if make_table is pd.DataFrame else [2**62 + 1, None]
    assert read_source(make_table({"id": cells})).cells("id", [0, 1]) == [str(2**62 + 1), ""]


def test_a_duckdb_relation_is_refused_with_the_remedy(monkeypatch):
    duckdb = types.SimpleNamespace(DuckDBPyRelation=type("DuckDBPyRelation", (), {}))
    monkeypatch.setitem(sys.modules, "duckdb", duckdb)
    with pytest.raises(TypeError, match=r"lazy query. Call \.df\(\)"):
        read_source(duckdb.DuckDBPyRelation())


@pytest.mark.parametrize("make", [pd.DataFrame, pl.from_pandas, pa.Table.from_pandas])
def test_a_wide_table_s_numbers_are_read_in_bulk(make, monkeypatch):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(5, 300))).add_prefix("gene ")
    table = table.astype({"gene 7": "float32"}).assign(**{"gene 9": [3, 1, 4, 1, 5]})
    monkeypatch.setattr(nw.DataFrame, "get_column", None)  # A Series for each column is what takes long.
    assert_array_equal(unscaled(make(table)), table)


@pytest.mark.parametrize("pattern", ["{}x", "{},5", "${}"])
def test_text_that_is_not_used_is_not_parsed(make_table, pattern, monkeypatch):
    n_rows, parsed, match = 50_000, [], number_text._match
    monkeypatch.setattr(number_text, "_match", lambda text: parsed.append(text) or match(text))
    source = read_source(
        make_table({"a": list(map(pattern.format, range(n_rows))), "b": np.arange(n_rows) / 7})
    )
    prepared = Prepared(source)
    prepared.transform({"b": [1]}), source.histogram("a"), source.row_names([0])
    assert len(set(parsed)) < n_rows / 10
