import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse, stats
from scipy.spatial.distance import pdist
from sklearn import preprocessing
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from clusterlab._tables import Prepared, read_source

RNG = np.random.default_rng(0)
AMOUNTS = RNG.lognormal(5, 2, (200, 3))
COLUMNS = {
    "positive": AMOUNTS[:, 0],
    "counts": RNG.geometric(0.3, 200) - 1.0,
    "mostly zeros": AMOUNTS[:, 1] * (RNG.random(200) < 0.2),
    "refunds": AMOUNTS[:, 2] * RNG.choice([1, -1], 200, p=[0.95, 0.05]),
    "both signs": RNG.standard_t(2, 200),
    "negative": -AMOUNTS[:, 0],
}
each_column = pytest.mark.parametrize("cells", COLUMNS.values(), ids=COLUMNS)


def matrix_of(data, **settings):
    matrix = Prepared(read_source(data), **settings).matrix
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def test_positive_columns_get_plain_logs(make_table):
    table = make_table(dict(zip("abc", AMOUNTS.T, strict=True)))
    assert_allclose(matrix_of(table, transform="log"), preprocessing.scale(np.log(AMOUNTS)), atol=1e-12)


def test_logs_find_groups_that_skew_hides():
    group = np.arange(600) % 3
    table = pd.DataFrame(np.exp(np.random.default_rng(1).normal(3 * np.eye(3)[group].repeat(2, 1))))
    raw, logged = (
        KMeans(3, n_init=5, random_state=0).fit_predict(matrix_of(table, transform=t)) for t in (None, "log")
    )
    assert adjusted_rand_score(group, raw) < 0.5 < 0.95 < adjusted_rand_score(group, logged)


@each_column
@pytest.mark.parametrize("unit", [1e-200, 0.001, 37, 1e200])
def test_logs_do_not_depend_on_the_unit(cells, unit):
    assert_allclose(matrix_of(cells * unit, transform="log"), matrix_of(cells, transform="log"), atol=1e-10)


@each_column
def test_logs_rise_and_can_be_undone_far_outside_the_fitted_range(cells):
    prepared = Prepared(read_source(cells), scale="standard", transform="log")
    sizes = np.geomspace(1e-6, 1e30, 50)
    new = np.concatenate([-sizes[::-1], [0], sizes])[:, None]
    logs = prepared.transform(new)[0]
    assert (np.diff(logs[:, 0]) > 0).all()
    assert_array_equal(prepared.from_original(new), logs)
    assert_allclose(prepared.to_original(logs), new, rtol=1e-10, atol=1e-10)
    assert_array_equal(prepared.feature_to_original(0, logs[:, 0]), prepared.to_original(logs)[:, 0])


def test_logs_open_no_gap_where_values_cross_zero():
    logs = matrix_of(np.random.default_rng(2).normal(size=20_000), transform="log")
    counts, _ = np.histogram(logs, np.linspace(-2, 2, 10))
    assert counts[4] > 0.8 * counts.max()


@pytest.mark.parametrize("transform", ["log", {1: "log", 3: "log"}])
def test_sparse_logs_stay_sparse_and_equal_dense_ones(transform):
    cells = np.column_stack([*COLUMNS.values(), np.zeros(200)])
    stored = sparse.csr_array(cells)
    logs = Prepared(read_source(stored), transform=transform).matrix
    assert logs.nnz == stored.nnz
    assert_allclose(logs.toarray(), matrix_of(cells, transform=transform), rtol=1e-14)


@each_column
def test_ranks_match_pandas_ties_included(cells):
    prepared = Prepared(read_source(cells), transform="rank")
    assert_allclose(prepared.matrix[:, 0], pd.Series(cells).rank(pct=True))
    assert_allclose(prepared.to_original(prepared.matrix)[:, 0], cells)
    assert_allclose(prepared.feature_to_original(0, prepared.matrix[:, 0]), cells)


def test_a_new_value_ranks_between_its_neighbours_or_with_the_nearest():
    prepared = Prepared(read_source([10, 20, 20, 40]), transform="rank")
    assert_allclose(prepared.transform([-5, 15, 20, 30, 1e9])[0][:, 0] * 4, [1, 1.75, 2.5, 3.25, 4])


@pytest.mark.parametrize("transform", ["log", "rank"])
def test_a_constant_stays_constant(transform):
    assert not matrix_of([[0.3, 0], [0.1 + 0.2, 0]] * 3, scale="standard", transform=transform).any()


def test_each_column_has_its_own_transform_and_the_way_back_is_in_the_user_s_units():
    table = pd.DataFrame(AMOUNTS, columns=list("abc")).assign(unused=1.5, kind=["p", "q"] * 100)
    chosen = {"c": "log", "a": "rank", "b": None, "unused": "log", "kind": "log"}
    prepared = Prepared(read_source(table), ["c", "kind", "b", "a"], transform=chosen)
    expected = np.column_stack([np.log(table["c"]), table["b"], stats.rankdata(table["a"])])
    assert_allclose(prepared.matrix[:, [0, 3, 4]], preprocessing.scale(expected), atol=1e-12)
    assert [each.transform for each in prepared.features] == ["log", None, None, None, "rank"]
    assert_allclose(prepared.to_original(prepared.matrix)[:, [0, 3, 4]], AMOUNTS[:, ::-1])
    assert_allclose(prepared.to_original(prepared.matrix.mean(axis=0))[0], stats.gmean(table["c"]))
    assert_allclose(prepared.original_spreads[[0, 3, 4]], AMOUNTS[:, ::-1].std(axis=0))
    assert prepared.summary == "200 rows · 4 columns (1 category) · logs of 1 · ranks of 1 · standardised"


def test_a_bare_transform_applies_to_the_measurements_only():
    source = read_source({"x": AMOUNTS[:, 0], "v": AMOUNTS, "kind": ["p", "q"] * 100})
    prepared = Prepared(source, ["x", "v", "kind"], transform="log")
    assert [each.transform for each in prepared.features] == ["log"] + [None] * 5
    assert "No measurement is in use, so no logs are taken." in Prepared(source, transform="log").notices


@pytest.mark.parametrize("scale", ["none", "standard", "robust", "unit-rows"])
@pytest.mark.parametrize(("row_form", "metric"), [("unit", "cosine"), ("centred-unit", "correlation")])
def test_row_forms_come_last_and_give_scipy_s_distances(scale, row_form, metric):
    before = matrix_of(AMOUNTS, scale=scale, transform="log")
    prepared = Prepared(read_source(AMOUNTS), scale=scale, transform="log", row_form=row_form)
    assert not prepared.is_reversible
    assert_allclose(pdist(prepared.matrix, "sqeuclidean") / 2, pdist(before, metric), atol=1e-12)


@pytest.mark.parametrize(
    ("cells", "scale", "row_form", "why"),
    [
        ([[1, 2], [0, 0], [2, 1]], "none", "unit", "all zeros"),
        ([[0.1, 1.1], [0.2, 1.2], [0.3, 1.3]], "standard", "unit", "all zeros once prepared"),
        ([[1, 2], [0.3, 0.1 + 0.2], [2, 1]], "none", "centred-unit", "the same in every column"),
    ],
)
def test_a_row_with_no_direction_is_named_and_set_aside(cells, scale, row_form, why):
    prepared = Prepared(read_source(cells), scale=scale, row_form=row_form)
    assert prepared.rows.tolist() == [0, 2]
    assert why in prepared.notices[0]
    assert "(row 1)" in prepared.notices[0]
    assert prepared.recipe.map_rows(cells, lambda matrix: np.arange(len(matrix))).tolist() == [0, -1, 1]
    assert prepared.recipe.map_rows(cells[1:2], len).tolist() == [-1]


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        (AMOUNTS, {"transform": "sqrt"}, "transform must be one of 'log', 'rank', 'shares', not 'sqrt'"),
        (AMOUNTS, {"transform": ["log"]}, "transform must be one of"),
        (AMOUNTS, {"transform": {0: np.log}}, 'transform of "Column 0" must be one of'),
        ({"mass": [1, 2]}, {"transform": {"Mass": "log"}}, 'Did you mean "mass"'),
        (AMOUNTS, {"row_form": "cosine"}, "row_form must be one of"),
        (sparse.eye_array(3), {"transform": "rank"}, "would fill a sparse matrix"),
        (sparse.eye_array(3), {"row_form": "centred-unit"}, "would fill a sparse matrix"),
        ([1, 2, 3], {"row_form": "centred-unit"}, "No rows are left.*the same in every column"),
    ],
)
def test_what_cannot_be_transformed_is_refused_with_its_cause(data, settings, message):
    with pytest.raises(ValueError, match=message):
        Prepared(read_source(data), **settings)
