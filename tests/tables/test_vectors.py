import dask.array as da
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import preprocessing

from clusterlab._tables import Prepared, default_columns, read_source

VECTORS = np.random.default_rng(0).normal(size=(6, 5)).astype(np.float32)
OTHERS = {"text": [f"Question {letter}" for letter in "abcdef"], "score": [0.5, 2, 1, 7, 3, 3]}


def arrow(kind):
    return lambda rows: pa.table(OTHERS | {"v": pa.array(rows, kind)})


def polars(kind):
    return lambda rows: pl.DataFrame(OTHERS | {"v": pl.Series(rows, dtype=kind)})


def as_arrays(rows):
    return [np.nan if row is None else np.array(row, np.float32) for row in rows]


OF_ANY_LENGTH = {
    "pandas lists": lambda rows: pd.DataFrame(OTHERS | {"v": rows}),
    "pandas arrays": lambda rows: pd.DataFrame(OTHERS | {"v": as_arrays(rows)}),
    "pandas arrow": lambda rows: arrow(pa.list_(pa.float64()))(rows).to_pandas(types_mapper=pd.ArrowDtype),
    "polars list": polars(pl.List(pl.Float32)),
    "arrow list": arrow(pa.list_(pa.float32())),
    "arrow large list": arrow(pa.large_list(pa.float64())),
    "dict": lambda rows: OTHERS | {"v": rows},
    "records": lambda rows: pd.DataFrame(OTHERS | {"v": rows}).to_dict("records"),
}
TABLES = OF_ANY_LENGTH | {
    "polars array": polars(pl.Array(pl.Float32, 5)),
    "arrow fixed list": arrow(pa.list_(pa.float32(), 5)),
}
each_table = pytest.mark.parametrize("make", TABLES.values(), ids=TABLES)


@each_table
def test_vectors_are_clustered_alone_and_unscaled(make):
    table = make(VECTORS.tolist())
    source = read_source(table)
    prepared = Prepared(source)
    assert [(column.key, column.role) for column in default_columns(source, None)] == [("v", "vectors")]
    assert_array_equal(prepared.matrix, VECTORS)
    assert (prepared.features[3].label, prepared.features[3].kind) == ("v[3]", "coordinate")
    assert prepared.summary == "6 rows · 1 column (5 coordinates) · unscaled"
    assert_array_equal(prepared.original_column(3), VECTORS[:, 3])
    assert source.row_names([1]) == ["Question b"]
    assert source.cells("v", [0]) == ["[0.126, -0.132, 0.64, …] (5)"]
    assert source.with_columns({"cluster": np.arange(6)}).shape == (6, 4)
    for new in (table, VECTORS):
        assert_array_equal(prepared.transform(new)[0], VECTORS)
    assert_allclose(Prepared(source, scale="standard").matrix, preprocessing.scale(VECTORS.astype(float)))


@each_table
def test_missing_vectors_are_gaps(make):
    rows, cells = VECTORS.tolist(), VECTORS.astype(float)
    rows[0], rows[4][2], cells[0], cells[4, 2] = None, None, np.nan, np.nan
    source = read_source(make(rows))
    dropped, filled = Prepared(source), Prepared(source, missing="median")
    assert_array_equal(dropped.matrix, VECTORS[[1, 2, 3, 5]])
    assert dropped.notices[0] == '2 rows set aside for missing values in "v" (Question a and Question e).'
    assert_allclose(filled.matrix, pd.DataFrame(cells).fillna(pd.DataFrame(cells).median()))
    assert source.cells("v", [0]) == [""]
    assert dropped.recipe.map_rows(make([None] * 6), len).tolist() == [-1] * 6
    assert_array_equal(filled.transform(make([None] * 6))[0], filled.matrix[[0] * 6])


@pytest.mark.parametrize("make", OF_ANY_LENGTH.values(), ids=OF_ANY_LENGTH)
def test_ragged_vectors_are_named(make):
    rows = VECTORS.tolist()
    rows[2].pop()
    source, cause = read_source(make(rows)), "most have 5 values, but the one at position 2 has 4"
    with pytest.raises(ValueError, match=cause):
        Prepared(source, ["v"])
    with pytest.raises(ValueError, match=cause):
        Prepared(read_source({"v": rows, "kind": ["p", "q"] * 3}))
    with pytest.raises(ValueError, match=cause):
        Prepared(read_source({"v": VECTORS})).transform(make(rows))
    assert cause in Prepared(source).findings[0].text


@pytest.mark.parametrize("new", [VECTORS[:, :4], {"v": VECTORS[:, :4]}, {"v": [1.5]}, {"v": ["x"]}])
def test_new_vectors_must_have_the_same_length(new):
    with pytest.raises(ValueError, match="must hold vectors of 5 values"):
        Prepared(read_source({"v": VECTORS})).transform(new)


def test_a_dask_array_of_new_vectors_is_labelled():
    labels = Prepared(read_source({"v": VECTORS})).recipe.map_rows(
        da.from_array(VECTORS, 3), lambda m: m[:, 0] > 0
    )
    assert_array_equal(labels.compute(), VECTORS[:, 0] > 0)


@pytest.mark.parametrize(
    "make",
    [
        lambda cells: {"v": cells},
        lambda cells: pd.Series(list(cells)),
        lambda cells: pl.DataFrame({"v": cells}),
        lambda cells: pa.FixedSizeListArray.from_arrays(cells.reshape(-1), 5),
    ],
)
def test_later_edits_to_the_vectors_change_nothing(make):
    cells = VECTORS.copy()
    source = read_source(make(cells))
    cells[:] = 0
    assert_array_equal(Prepared(source).matrix, VECTORS)


def test_the_widest_vectors_are_the_default_and_lists_of_words_are_text():
    source = read_source({"map": VECTORS[:, :2], "v": VECTORS, "tags": [["a", "b"]] * 5 + [["c", "d"]]})
    assert [column.key for column in Prepared(source).columns] == ["v"]
    assert source.column("tags").role != "vectors"


def test_a_category_counts_like_the_whole_vector_and_a_measurement_beside_it_is_doubted():
    source = read_source(OTHERS | {"v": VECTORS, "kind": list("ppqqrr")})
    variances = Prepared(source, ["v", "kind"]).matrix.var(axis=0)
    assert_allclose(variances[:5].sum(), variances[5:].sum())
    assert '"score" against the vectors' in Prepared(source, ["v", "score"]).findings[0].text
