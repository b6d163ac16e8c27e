"""What ``scale="auto"`` does to a table, and what it leaves alone."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris, load_wine
from sklearn.metrics import adjusted_rand_score

import clusterlab as cl
from clusterlab._analysis.core.data import read_data
from clusterlab._analysis.core.space import Space
from tests.tables import awkward
from tests.widgets.notebooks import customers

SEEDS = range(10)


def fit(table, **settings):
    return Space(read_data(table), **settings).fit()


def used(space):
    return [column.label for column in space.prepared.columns]


def score(space, group):
    labels = cl.kmeans(space.matrix, group.max() + 1).labels
    return adjusted_rand_score(group, space.for_input_rows(labels, -1))


def made(make, seed=0):
    return make(np.random.default_rng(seed))


@pytest.mark.parametrize("make", awkward.SURE)
def test_the_groups_are_found_with_no_argument(make):
    for seed in SEEDS:
        table, group = made(make, seed)
        assert score(fit(table), group) > 0.85, seed


@pytest.mark.parametrize("make", awkward.SURE)
def test_what_was_done_can_be_named_and_does_not_rest_on_the_rows_order(make):
    table, _ = made(make)
    space = fit(table)
    named = space.settled.fit()
    assert not named.measured.done
    assert_array_equal(named.matrix, space.matrix)
    backwards = fit(table[::-1])
    assert_allclose(backwards.matrix[::-1], space.matrix, atol=1e-9)
    matrix, rows, _ = space.prepared.transform(table)
    assert_array_equal(rows, space.prepared.rows)
    assert_array_equal(matrix, space.matrix)


def test_a_named_scale_does_only_what_is_named():
    table = made(awkward.flags_and_codes)[0].assign(fee=made(awkward.spending)[0].bread)
    table.loc[:39, "depth"] = np.nan
    complete = table.dropna()
    assert_allclose(fit(table, scale="standard").matrix, (complete - complete.mean()) / complete.std(ddof=0))


@pytest.mark.parametrize(
    "table", [load_iris(as_frame=True).data, load_wine(as_frame=True).data, cl.datasets.penguins()]
)
def test_clean_tables_are_left_as_they_are(table):
    assert "prepared" not in fit(table).summary
    assert_array_equal(fit(table).matrix, fit(table, scale="standard").matrix)


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("weight", lambda rng: rng.normal(70, 9, 200)),
        ("weight", lambda rng: rng.normal(1.2, 0.2, 200)),
        ("sample_weight", lambda rng: rng.normal(25, 3, 200)),
        ("satisfaction", lambda rng: rng.integers(1, 6, 200)),
        ("rooms_per_store", lambda rng: rng.binomial(8, 0.5, 200)),
        ("children", lambda rng: np.append(rng.poisson(1.5, 196).clip(0, 5), [9] * 4)),
        ("price", lambda rng: rng.choice([299, 499, 749, 999], 200)),
        ("change", lambda rng: rng.integers(-1, 5, 200)),
        ("lat", lambda rng: rng.normal(40, 3, 200)),
        ("hour", lambda rng: rng.uniform(0, 24, 200)),
        ("elevation", lambda rng: rng.integers(1850, 2050, 200)),
        ("profit", lambda rng: rng.lognormal(3, 1, 200) - 20),
        ("rare group", lambda rng: rng.normal(20 + 8 * (np.arange(200) < 6))),
    ],
)
def test_a_wrong_guess_is_worse_than_none(name, make):
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        table = awkward.two_sizes(rng)[0].assign(**{name: make(rng)})
        assert not fit(table).measured.done, seed


def test_the_tails_of_several_counts_are_no_codes():
    for seed in SEEDS:
        counts = np.random.default_rng(seed).poisson([1, 2, 2, 2.5, 3, 3, 4], (400, 7))
        assert fit(pd.DataFrame(counts)).settled.na_values is None


def test_flags_stay_if_they_are_the_table_or_the_measurements_bear_them_out():
    table, group = made(awkward.two_sizes)
    assert used(fit(table.assign(large=group, odd=np.arange(200) % 2))) == ["length", "depth", "large"]
    basket = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (200, 12))).join(table)
    assert len(used(fit(basket))) == 14


def test_named_columns_stay_and_a_named_transform_is_the_only_one():
    table = made(awkward.flags_and_codes)[0]
    assert used(fit(table, columns=("length", "region", "member"))) == ["length", "region", "member"]
    table = made(awkward.spending)[0]
    assert fit(table, columns=("milk", "soap")).settled.transform == {"milk": "log", "soap": "log"}
    assert fit(table, transform={"milk": "rank"}).settled.transform == {"milk": "rank"}


def test_a_few_incomplete_rows_are_dropped_and_many_are_filled():
    table = made(awkward.two_sizes)[0]
    for n_gaps, n_rows in [(10, 190), (11, 200)]:
        assert fit(table.assign(depth=table.depth.mask(table.index < n_gaps))).n_rows == n_rows


def test_cells_that_may_mean_something_are_not_made_gaps():
    table = made(awkward.two_sizes)[0].round(1).astype({"depth": str})
    table.loc[:19, "depth"] = "under the limit"
    assert used(fit(table)) == ["length"]


def test_every_library_declares_an_order():
    levels, cells = ["S", "M", "L", "XL"], ["M", "XL", "S", None, "L", "M"]
    frame = pd.DataFrame({"size": pd.Categorical(cells, levels, ordered=True)})
    for table in frame, pl.DataFrame({"size": pl.Series(cells, dtype=pl.Enum(levels))}), pa.table(frame):
        assert fit(table, missing="drop").prepared.original_column(0).tolist() == [2, 4, 1, 3, 2]


def test_one_enum_beside_measurements_only_describes():
    table, group = made(awkward.two_sizes)
    species = pl.Series(
        np.array(["ash", "elm", "oak"])[group + np.arange(200) % 2], dtype=pl.Enum(["ash", "elm", "oak"])
    )
    assert used(fit(pl.from_pandas(table).with_columns(species=species))) == ["length", "depth"]


def test_vectors_that_were_cut_short_are_refused_with_the_cause():
    table = awkward.through_csv(pd.DataFrame({"vector": list(np.random.default_rng(0).random((20, 1200)))}))
    with pytest.raises(ValueError, match=r'"vector".*cut short.*Parquet'):
        fit(table)


def test_a_note_names_a_row_as_the_plots_do():
    table = made(awkward.two_sizes)[0].assign(id=np.arange(200) + 500)
    table.loc[7, "depth"] = np.nan
    assert fit(table).prepared.notices[0].endswith("(#507).")


def test_a_count_of_few_values_is_like_a_flag_unless_it_is_one_of_many_like_columns():
    rng = np.random.default_rng(0)
    table = made(awkward.two_sizes)[0].assign(pets=rng.poisson(0.7, 200), trips=rng.poisson(4, 200))
    assert used(fit(table)) == ["length", "depth", "trips"]
    genes = pd.DataFrame(rng.poisson(np.geomspace(0.02, 200, 60), (200, 60)))
    assert len(used(fit(genes))) == 60


def test_a_code_far_above_the_answers_is_a_gap():
    table = customers(120).drop(columns="customer_id")
    ages = np.random.default_rng(0).integers(18, 70, 120)
    ages[:5] = 9999
    w = cl.ClusterExplorer(table.assign(age=ages), 4)
    assert np.flatnonzero(w.labels_ < 0).tolist() == [0, 1, 2, 3, 4]
