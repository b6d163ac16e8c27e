import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import preprocessing

from clusterlab._tables import MISSING, SCALES, SCALINGS, Prepared, read_source
from clusterlab.datasets import penguins

SIX = np.array([0.0, 1, 2, 10, 11, 12])
SIX_STANDARDISED = (SIX - 6) / np.sqrt(77 / 3)
ORACLES = {
    "none": lambda cells, centred: cells,
    "standard": lambda cells, centred: preprocessing.scale(cells, with_mean=centred),
    "robust": lambda cells, centred: preprocessing.robust_scale(cells, with_centering=centred),
    "unit-rows": lambda cells, centred: preprocessing.normalize(cells),
}


def dense(matrix):
    return matrix.toarray() if sparse.issparse(matrix) else matrix


@pytest.mark.parametrize("make", [np.array, sparse.csr_array, pd.DataFrame])
@pytest.mark.parametrize("missing", MISSING)
@pytest.mark.parametrize("scale", ORACLES)
def test_the_matrix_matches_scikit_learn_and_new_rows_are_prepared_alike(make, missing, scale):
    rng = np.random.default_rng(1)
    cells = rng.normal([0, 50, -3, 1], [1, 20, 0.01, 4], (20_000, 4))
    cells[rng.random(len(cells)) < 0.4, 3] = 0
    cells[rng.integers(len(cells), size=90), rng.integers(1, 4, 90)] = [np.nan, np.inf, -np.inf] * 30
    is_kept = np.isfinite(cells).all(axis=1) | (missing == "median")
    gaps = np.where(np.isfinite(cells), cells, np.nan)
    original = np.where(np.isfinite(cells), cells, np.nanmedian(gaps, axis=0))[is_kept]

    source = read_source(make(cells))
    prepared = Prepared(source, scale=scale, missing=missing)
    matrix = dense(prepared.matrix)
    assert_array_equal(prepared.rows, np.flatnonzero(is_kept))
    assert_allclose(matrix, ORACLES[scale](original, not source.is_sparse), atol=1e-10)
    assert_array_equal(prepared.original_column(2), original[:, 2])
    assert_allclose(prepared.original_spreads, original.std(axis=0))
    assert_allclose(prepared.to_original(matrix), matrix if scale == "unit-rows" else original, atol=1e-10)
    assert_allclose(prepared.from_original(prepared.to_original(matrix[:5])), matrix[:5], atol=1e-10)
    assert "missing or infinite" in prepared.notices[0]
    assert_array_equal(source.numbers(3), gaps[:, 3])
    for new in (make(cells), cells, sparse.coo_array(cells)):
        again, rows, n_rows = prepared.transform(new)
        assert sparse.issparse(again) == source.is_sparse
        assert_array_equal(dense(again), matrix)
        assert (rows.tolist(), n_rows) == (prepared.rows.tolist(), len(cells))


def test_the_penguins_default_to_their_four_body_measurements():
    prepared = Prepared(read_source(penguins()))
    assert prepared.summary == "342 of 344 rows · 4 columns · standardised"
    assert prepared.findings == []
    assert prepared.notices[0].startswith("2 rows set aside for missing values")
    assert prepared.notices[0].endswith("(rows 3 and 271).")
    assert prepared.notices[1] == (
        'Left out of the distance: "species", "island" and "sex" (a category); "year" (a year).'
    )
    assert Prepared(read_source(penguins()), missing="median").n_rows == 344


def test_only_tables_are_standardised_by_default():
    scales = [Prepared(read_source(make(SIX))).scale for make in (pd.Series, np.array, sparse.coo_array)]
    assert scales == ["standard", "none", "none"]


@pytest.mark.parametrize(
    "cells", [SIX * 1e200, SIX * 1e-200, SIX * 1e-15, SIX + 1.7e9, np.float32(SIX + 1e5)]
)
@pytest.mark.parametrize("make", [np.array, pd.Series, sparse.coo_array])
def test_extreme_scales_and_offsets_standardise_like_any_other(make, cells):
    matrix = dense(Prepared(read_source(make(cells)), scale="standard").matrix).ravel()
    assert_allclose(matrix - matrix.mean(), SIX_STANDARDISED, atol=1e-7)


@pytest.mark.parametrize("size", [1e200, 1e-200])
@pytest.mark.parametrize("make", [np.array, sparse.csr_array])
def test_extreme_rows_get_unit_length(make, size):
    assert_allclose(
        dense(Prepared(read_source(make([[3 * size, 4 * size]])), scale="unit-rows").matrix), [[0.6, 0.8]]
    )


@pytest.mark.parametrize("scale", ["standard", "robust"])
@pytest.mark.parametrize("make", [np.array, sparse.csr_array])
def test_rounding_error_is_not_blown_up(make, scale):
    prepared = Prepared(read_source(make(np.column_stack([[0.3, 0.1 + 0.2] * 3, SIX * 1e-15]))), scale=scale)
    assert not dense(prepared.matrix)[:, 0].any()
    assert np.ptp(dense(prepared.matrix)[:, 1]) > 1


def test_a_column_without_a_quartile_range_is_robustly_scaled_by_its_deviation():
    cells = np.array([0.0] * 9 + [10])
    assert_allclose(Prepared(read_source(cells), scale="robust").matrix.ravel(), cells / 3)


@pytest.mark.parametrize("n_rows", [1, 5])
@pytest.mark.parametrize("scale", SCALES)
def test_identical_rows_are_one_point(make_table, n_rows, scale):
    table = make_table({"a": [3.0] * n_rows, "b": [4] * n_rows, "c": ["x"] * n_rows})
    prepared = Prepared(read_source(table), scale=scale)
    expected = [0.6, 0.8] if scale == "unit-rows" else [3, 4]
    assert_allclose(prepared.to_original(prepared.matrix), [expected] * n_rows)


def test_more_columns_than_rows_are_all_used():
    cells = np.random.default_rng(0).normal(size=(3, 200))
    assert_allclose(Prepared(read_source(pd.DataFrame(cells))).matrix, preprocessing.scale(cells))


@pytest.mark.parametrize("make", [np.array, sparse.csr_array])
def test_a_zero_row_is_named_and_set_aside_under_unit_rows(make):
    prepared = Prepared(read_source(make([[3, 4], [0, 0], [0, 2]])), scale="unit-rows")
    assert_allclose(dense(prepared.matrix), [[0.6, 0.8], [0, 1]])
    assert "all zeros" in prepared.notices[0]
    assert "(row 1)" in prepared.notices[0]


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        ({"a": ["x", "y"]}, {}, 'no column of measurements.*"a" \\(text\\)'),
        ({"id": [4, 9]}, {}, 'To use "id" anyway'),
        ([np.nan, np.inf], {}, "no column of measurements"),
        ({"a": [1, 2, None, None], "b": [None, None, 1, 2]}, {}, 'No rows are left.*missing="median"'),
        ([[0, 0]], {"scale": "unit-rows"}, "No rows are left.*all zeros"),
        ([1, 2], {"scale": "z"}, "scale must be one of"),
        ([1, 2], {"missing": None}, "missing must be one of"),
        ([1, 2], {"columns": []}, "No columns are chosen"),
        ([1, 2], {"columns": [0, "Column 0"]}, "chosen twice"),
    ],
)
def test_what_cannot_be_prepared_is_refused_with_its_cause(data, settings, message):
    with pytest.raises(ValueError, match=message):
        Prepared(read_source(data), **settings)


def test_new_rows_are_matched_by_name_and_filled_with_the_old_medians(make_table):
    source = read_source(make_table({"id": [1, 2, 3], "a": [1.0, 2, 9], "b": [10.0, 20, 90]}))
    prepared = Prepared(source, scale="none", missing="median")
    assert prepared.transform(make_table({"b": [None], "z": ["x"], "a": [5]}))[0].tolist() == [[5, 20]]
    assert prepared.transform([[5, 6]])[0].tolist() == prepared.transform([[0, 5, 6]])[0].tolist() == [[5, 6]]
    with pytest.raises(ValueError, match='lacks "b"'):
        prepared.transform(make_table({"a": [5]}))
    with pytest.raises(ValueError, match='"b" of the new data cannot be read'):
        prepared.transform(make_table({"a": [5], "b": ["high"]}))
    with pytest.raises(ValueError, match="has 1 column, but the clustering uses 2"):
        prepared.transform([5, 6])


def test_rows_that_are_set_aside_are_labelled_minus_one():
    prepared = Prepared(read_source(SIX), scale="standard")
    assert prepared.recipe.map_rows([1, np.nan, 9], lambda matrix: matrix[:, 0] > 0).tolist() == [0, -1, 1]
    assert prepared.recipe.map_rows([np.nan], lambda matrix: matrix[0]).tolist() == [-1]


@pytest.mark.parametrize(("make", "scale", "copies"), [(np.array, "none", 1), (pd.DataFrame, "standard", 2)])
def test_memory_holds_one_snapshot_and_at_most_one_matrix(make, scale, copies):
    cells = np.random.default_rng(0).normal(size=(200_000, 16))
    data = make(cells)
    tracemalloc.start()
    matrix = Prepared(read_source(data), scale=scale).matrix
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < (copies + 0.3) * matrix.nbytes


def test_only_unit_rows_cannot_be_undone():
    reversible = {name: Prepared(read_source(SIX + 1), scale=name).is_reversible for name in SCALINGS}
    assert reversible == {"standard": True, "robust": True, "unit-rows": False, "none": True}


def test_a_stalled_build_holds_up_nobody_and_all_get_one_matrix(monkeypatch):
    """A forked child sees its parent's worker as a thread that has stalled for good."""
    source = read_source(SIX)
    prepared, gather = Prepared(source, scale="standard"), source.gather
    has_begun, may_finish = threading.Event(), threading.Event()

    def stall_once(*arguments):
        if not has_begun.is_set():
            has_begun.set()
            assert may_finish.wait(60)
        return gather(*arguments)

    monkeypatch.setattr(source, "gather", stall_once)
    with ThreadPoolExecutor(1) as pool:
        stalled = pool.submit(lambda: prepared.matrix)
        has_begun.wait()
        matrix = prepared.matrix
        may_finish.set()
        assert stalled.result() is matrix
