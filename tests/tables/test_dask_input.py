import pickle

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import stats

from clusterlab._tables import Prepared, read_source

N = 250_000
CELLS = np.column_stack([np.arange(N) + 0.5, np.arange(N) % 7 - 3.5])
COLLECTIONS = {
    "array": lambda cells: da.from_array(cells, chunks=(len(cells) // 4, 1)),
    "array of unknown length": lambda cells: dd.from_array(cells, len(cells) // 4).to_dask_array(),
    "frame": lambda cells: dd.from_pandas(pd.DataFrame(cells, columns=["a", "b"]), npartitions=4),
}


def is_positive(matrix):
    return matrix[:, 1] > 0


@pytest.mark.parametrize("kind", COLLECTIONS)
def test_a_large_collection_gives_one_seeded_uniform_sample(kind):
    source = read_source(COLLECTIONS[kind](CELLS))
    rows = (source.numbers(source.columns[0]) - 0.5).astype(int)
    assert source.is_sampled
    assert len(np.unique(rows)) == source.n_rows == 100_000
    assert stats.kstest(rows / N, "uniform").pvalue > 0.01
    assert_array_equal(rows, read_source(da.from_array(CELLS, chunks=70_000)).sampled_rows)
    assert source.row_names([5]) == [f"Row {rows[5]}"]
    assert "sample of 100,000 of the 250,000 rows" in Prepared(source).notices[0]
    table = source.with_columns({})
    assert_array_equal(table.index if kind == "frame" else table["row"], rows)


@pytest.mark.parametrize("kind", COLLECTIONS)
def test_a_small_collection_is_read_whole(kind):
    source = read_source(COLLECTIONS[kind](CELLS[:40]))
    assert not source.is_sampled
    assert_array_equal(Prepared(source, scale="none").matrix, CELLS[:40])


@pytest.mark.parametrize("kind", COLLECTIONS)
def test_labelling_is_lazy_and_covers_every_row(kind):
    cells, calls = CELLS[:40].copy(), []
    cells[10:21, 0] = np.nan  # A whole block and a little more.
    new = COLLECTIONS[kind](cells)
    prepared = Prepared(read_source(new), scale="none")
    labels = prepared.recipe.map_rows(new, lambda matrix: calls.append(len(matrix)) or is_positive(matrix))
    assert isinstance(labels, da.Array)
    assert calls == []
    assert_array_equal(labels.compute(), np.where(np.isnan(cells[:, 0]), -1, cells[:, 1] > 0))
    assert max(calls) == 10


def test_empty_partitions_are_passed_over():
    frame = COLLECTIONS["frame"](CELLS[:40])
    frame = frame[frame["a"] > 25]
    prepared = Prepared(read_source(frame), scale="none")
    assert_array_equal(prepared.recipe.map_rows(frame, is_positive).compute(), CELLS[25:40, 1] > 0)


def test_wrong_columns_are_refused_before_anything_is_computed():
    frame = COLLECTIONS["frame"](CELLS[:40])
    with pytest.raises(ValueError, match='lacks "b"'):
        Prepared(read_source(frame)).recipe.map_rows(frame[["a"]], is_positive)


def test_workers_are_not_sent_the_clustered_data():
    labels = Prepared(read_source(CELLS), scale="standard").recipe.map_rows(
        da.ones((8, 2), chunks=4), is_positive
    )
    assert len(pickle.dumps(labels)) < CELLS.nbytes / 100
