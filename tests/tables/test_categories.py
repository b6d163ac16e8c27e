import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn import preprocessing

from clusterlab._tables import Prepared, can_enter, default_columns, read_source

RNG = np.random.default_rng(0)
N = 300
TABLE = {
    "mass": RNG.normal(4000, 800, N),
    "Region": RNG.choice([1, 2, 3], N, p=[0.2, 0.1, 0.7]),
    "length": RNG.normal(40, 5, N),
    "plan": RNG.choice(["basic", "plus"], N, p=[0.7, 0.3]).tolist(),
    "depth": RNG.exponential(30, N),
}


def keys(columns):
    return [column.key for column in columns]


def test_a_category_gives_one_feature_for_each_level(make_table):
    prepared = Prepared(read_source(make_table(TABLE)), ["Region", "mass", "plan"], categories=["Region"])
    expected = np.column_stack(
        [pd.get_dummies(TABLE["Region"]), TABLE["mass"], pd.get_dummies(TABLE["plan"])]
    )
    assert keys(prepared.columns) == ["Region", "mass", "plan"]
    assert [(each.label, each.column.key, each.kind) for each in prepared.features][2:5] == [
        ("Region: 3", "Region", "level"),
        ("mass", "mass", "measurement"),
        ("plan: basic", "plan", "level"),
    ]
    assert_array_equal(prepared.original_rows(slice(None)), expected)
    assert_array_equal(prepared.original_column(2), expected[:, 2])
    assert_allclose(prepared.original_spreads, expected.std(axis=0))
    assert_allclose(prepared.to_original(prepared.matrix), expected)
    assert_allclose(prepared.to_original(prepared.matrix[:40].mean(axis=0)), expected[:40].mean(axis=0))
    assert_array_equal(prepared.feature_to_original(2, prepared.matrix[:, 2]), expected[:, 2])
    assert prepared.summary == "300 rows · 3 columns (2 categories) · standardised"


@pytest.mark.parametrize("transform", [None, "log"])
@pytest.mark.parametrize("scale", ["standard", "robust", "none"])
def test_a_category_has_the_variance_of_the_median_measurement(scale, transform):
    source = read_source(TABLE)
    prepared = Prepared(source, list(TABLE), scale, transform=transform, categories="Region")
    by_column = (
        pd.Series(prepared.matrix.var(axis=0)).groupby([f.column.key for f in prepared.features]).sum()
    )
    alone = Prepared(source, ["mass", "length", "depth"], scale, transform=transform).matrix
    assert_allclose(by_column[["mass", "length", "depth"]], alone.var(axis=0))
    assert_allclose(by_column[["Region", "plan"]], np.median(alone.var(axis=0)))


def test_unit_rows_are_taken_after_the_weighting():
    unscaled, unit = (
        Prepared(read_source(TABLE), list(TABLE), scale).matrix for scale in ("none", "unit-rows")
    )
    assert_allclose(unit, preprocessing.normalize(unscaled))


def test_two_levels_are_as_far_apart_as_a_standardised_flag():
    flag = preprocessing.scale(np.equal(TABLE["plan"], "plus")[:, None] * 1.0)
    assert_allclose(pdist(Prepared(read_source(TABLE), "plan").matrix), pdist(flag))


def test_one_odd_row_is_not_thrown_far_from_the_others():
    matrix = Prepared(read_source({"k": ["usual"] * 999 + ["odd"]})).matrix
    assert_allclose(pdist(matrix[-2:]), pdist(preprocessing.scale([[0.0]] * 19 + [[1.0]])[-2:]))


def test_marked_codes_leave_the_defaults_and_categories_enter_when_nothing_else_does(make_table):
    source = read_source(make_table(TABLE))
    assert keys(default_columns(source, ["Region"])) == ["mass", "length", "depth"]
    assert '"Region" and "plan" (a category)' in Prepared(source, categories=["Region"]).notices[0]
    source = read_source(make_table({"id": range(N), "plan": TABLE["plan"], "Region": TABLE["Region"]}))
    assert keys(default_columns(source, None)) == ["Region"]
    assert keys(default_columns(source, ["Region"])) == ["plan", "Region"]
    assert Prepared(source, categories=["Region"]).matrix.shape == (N, 5)


def test_numbers_and_flags_stay_one_measurement_unless_they_are_marked():
    source = read_source({"target": TABLE["Region"], "smoker": TABLE["mass"] > 4000, "x": TABLE["mass"]})
    assert Prepared(source, ["target", "smoker"]).matrix.shape == (N, 2)
    assert Prepared(source, ["target", "smoker"], categories=["target", "smoker"]).matrix.shape == (N, 5)


def test_an_array_s_column_can_be_a_category():
    cells = np.column_stack([TABLE["Region"], TABLE["mass"]])
    prepared = Prepared(read_source(cells), [0, 1], categories=[0])
    assert [each.label for each in prepared.features][2:] == ["Column 0: 3", "Column 1"]
    assert_array_equal(prepared.transform(sparse.csr_array(cells))[0], prepared.matrix)


@pytest.mark.parametrize("missing", ["drop", "median"])
def test_gaps_are_a_level_of_their_own(make_table, missing):
    table = make_table({"k": ["a", None, "b", " ", "a"], "x": [1.0, 2, 3, 4, 6]})
    prepared = Prepared(read_source(table), ["k"], missing=missing, categories="k")
    assert [each.label for each in prepared.features] == ["k: a", "k: b", "k: (missing)"]
    assert prepared.original_column(2).tolist() == [0, 1, 0, 1, 0]
    assert 'Gaps in "k" count as a level of their own.' in prepared.notices


def test_rare_levels_are_pooled_and_unseen_ones_join_them():
    prepared = Prepared(read_source({"k": ["a", "b"] * 1000 + ["x", "y", "y"]}))
    assert [each.label for each in prepared.features] == ["k: a", "k: b", "k: (rare)"]
    assert any("count as one" in notice for notice in prepared.notices)
    assert_array_equal(prepared.transform({"k": ["new", "x"]})[0], prepared.matrix[-2:])


def test_an_unseen_level_is_equally_far_from_every_level():
    prepared = Prepared(read_source({"k": list("aaaaabbbcc")}))
    distances = np.linalg.norm(prepared.transform({"k": ["z", None]})[0][:, None] - prepared.matrix, axis=2)
    assert_allclose(distances, distances[0, 0])


@pytest.mark.parametrize(
    ("fitted", "new"),
    [
        ([1, 2], [1.0, 2.0]),
        ([1.0, 2.0], ["1.0", " 2"]),
        (["01", "02"], [1, 2]),
        (["1.1", "1.10"], ["1.1", "1.10"]),
        (["New York", "Oslo "], [" new  york", "Oslo"]),
        ([False, True], [0, 1]),
        ([False, True], ["FALSE", "true"]),
        ([2**60, 2**60 + 1], [str(2**60), str(2**60 + 1)]),
    ],
)
def test_levels_of_new_rows_match_however_they_are_typed(make_table, fitted, new):
    prepared = Prepared(read_source(make_table({"k": fitted * 5})), categories=["k"])
    assert prepared.matrix.shape == (10, 2)
    for table in (make_table({"k": new}), pd.DataFrame({"k": pd.Categorical(new)})):
        assert_array_equal(prepared.transform(table)[0], prepared.matrix[:2])


def test_text_with_many_levels_that_repeat_can_enter_but_names_cannot():
    source = read_source({"topic": [f"t{i % 80}" for i in range(N)], "name": [f"n{i}" for i in range(N)]})
    assert [can_enter(source, column) for column in source.columns] == [True, False]
    assert Prepared(source, ["topic"]).matrix.shape == (N, 80)


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        ({"k": [f"k{i % 3000}" for i in range(9000)]}, {"columns": ["k"]}, "3,000 levels.*may have 1,000"),
        ({"k": np.arange(9000) % 3000}, {"categories": ["k"]}, "3,000 levels.*may have 1,000"),
        (TABLE, {"categories": ["region"]}, 'Did you mean "Region"'),
        (sparse.eye_array(3), {"categories": [0]}, "sparse matrix cannot have categories"),
        ({"v": np.eye(3)}, {"categories": ["v"]}, "holds vectors"),
    ],
)
def test_what_cannot_be_a_category_is_refused_with_its_cause(data, settings, message):
    with pytest.raises(ValueError, match=message):
        Prepared(read_source(data), **settings)
