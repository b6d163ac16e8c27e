"""Under any settings, new rows are prepared as the clustered ones were, and set-aside rows do not count."""

import itertools
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from clusterlab._tables import ROW_FORMS, SCALINGS, Prepared, read_source

N = 40
RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "amount": np.where(np.arange(N) % 9 == 1, np.nan, RNG.lognormal(size=N)),
        "change": RNG.integers(-5, 9, N),
        "code": RNG.integers(1, 4, N),
        "kind": RNG.choice(["p", "q", None], N),
        "european": ["3.038", "2.500", "301,6", "n/a", "7"] * 8,
        "padded": [" " if row == 6 else str(row * 1.5) for row in range(N)],
        "v": [None if row == 12 else RNG.normal(size=3).tolist() for row in range(N)],
    }
)
SETTINGS = [
    {"columns": list(TABLE), "categories": ["code"], "transform": t, "scale": s, "missing": m, "row_form": r}
    for t, s, m, r in itertools.product(
        [None, "log", "rank"], SCALINGS, ["drop", "median"], [None, *ROW_FORMS]
    )
]
each_setting = pytest.mark.parametrize("settings", SETTINGS, ids=lambda each: str(list(each.values())[2:]))


@each_setting
def test_any_subset_of_the_rows_is_prepared_exactly_alike(settings):
    prepared = Prepared(read_source(TABLE), **settings)
    recipe = pickle.loads(pickle.dumps(prepared.recipe))
    assert np.isfinite(prepared.matrix).all()
    assert prepared.matrix.shape == (prepared.n_rows, len(prepared.features))
    if prepared.is_reversible:
        original = prepared.original_rows(slice(None))
        assert_allclose(prepared.to_original(prepared.matrix), original, atol=1e-9)
        assert_array_equal(prepared.from_original(original), prepared.matrix)
    for rows in (np.arange(N), [0, 1], [3], [6], [12], [33, 2, 2, 17]):
        subset = TABLE.iloc[rows, ::-1]
        for new in (subset, pl.from_pandas(subset)):
            matrix, kept, n_rows = recipe.transform(new)
            assert (kept.tolist(), n_rows) == (
                np.flatnonzero(np.isin(rows, prepared.rows)).tolist(),
                len(rows),
            )
            assert_array_equal(matrix, prepared.matrix[prepared.rows.searchsorted(np.take(rows, kept))])


@each_setting
def test_rows_that_are_set_aside_take_no_part_in_any_statistic(settings):
    table = TABLE.copy()
    table.loc[[5, 20], ["amount", "change", "code"]] = [[1e9, -1000, 7], [1e-9, 1000, 8]]
    prepared = Prepared(read_source(table), set_aside=[20, 5], **settings)
    without = Prepared(read_source(table.drop([5, 20])), **settings)
    assert_array_equal(prepared.matrix, without.matrix)
    assert_array_equal(prepared.original_spreads, without.original_spreads)
    assert_array_equal(prepared.rows, np.delete(np.arange(N), [5, 20])[without.rows])
    assert prepared.notices[0] == "2 rows set aside at your request (rows 5 and 20)."


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"set_aside": [4]}, ValueError, "has 4, but row positions run from 0 to 3"),
        ({"set_aside": [-1]}, ValueError, "has -1"),
        ({"set_aside": [True, False, True, False]}, TypeError, "row positions"),
        ({"set_aside": [1.5]}, TypeError, "row positions"),
        ({"set_aside": 1}, TypeError, "a list"),
        ({"set_aside": range(4)}, ValueError, "No rows are left.*at your request"),
        ({"set_aside": [0, 1], "missing": "median"}, ValueError, '"a" has no median'),
    ],
)
def test_rows_that_cannot_be_set_aside_are_refused(settings, error, message):
    with pytest.raises(error, match=message):
        Prepared(read_source({"a": [1, 2, None, None], "b": [1, 5, 2, 9]}), **settings)


@pytest.mark.parametrize(
    ("fitted", "new"), [(["1,5", "2"], "2.5"), (["1.5", "2"], "2,5"), (["1 kg", "2 kg"], "9 g")]
)
def test_new_text_in_another_format_is_refused(fitted, new):
    with pytest.raises(ValueError, match=f'"{new}" has another decimal mark or unit'):
        Prepared(read_source({"a": fitted}), ["a"]).transform({"a": [new]})


def test_the_fitted_reading_settles_what_new_text_alone_would_not():
    prepared = Prepared(read_source({"a": ["3.038", "301,6"]}), ["a"], "none")
    assert prepared.transform({"a": ["3.038", "1,234"]})[0].ravel().tolist() == [3038, 1.234]
    assert prepared.transform({"a": [3.5]})[0].tolist() == [[3.5]]
