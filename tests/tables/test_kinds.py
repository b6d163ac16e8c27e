"""The features of each kind of column, and of shares, batches and components, against their definitions."""

import datetime as dt

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_samples
from sklearn.metrics.pairwise import haversine_distances

import clusterlab as cl
from clusterlab._tables import read_source
from tests.tables import awkward
from tests.tables.test_auto import fit, made, used

RNG = np.random.default_rng(0)
PLACES = np.column_stack([RNG.uniform(-90, 90, 40), RNG.uniform(-180, 360, 40)])
COUNTS = RNG.poisson(RNG.lognormal(0, 1, (40, 1)) * RNG.random(12) * 4).astype(float)
RADIUS = 6371.0088


def test_places_are_as_far_apart_as_on_the_globe():
    table, angles = pd.DataFrame(PLACES, columns=["lat", "lng"]), haversine_distances(np.radians(PLACES))
    space = fit(table, scale="none", kinds={"lat": "latitude", "lng": "longitude"})
    assert_allclose(squareform(pdist(space.matrix)), 2 * RADIUS * np.sin(angles / 2), atol=1e-6)
    north, east = space.prepared.to_original(space.matrix).T
    assert_allclose([north, east % 360], [PLACES[:, 0], PLACES[:, 1] % 360])


def test_haversine_is_in_kilometres_in_the_functions_and_the_explorer():
    square = RADIUS * haversine_distances(np.radians(PLACES))
    expected = cl.linkage(square, "average", metric="precomputed")
    assert_allclose(cl.linkage(PLACES, "average", metric="haversine"), expected)
    named = pd.DataFrame({"depth": RNG.random(40), "longitude": PLACES[:, 1], "latitude": PLACES[:, 0]})
    for data in PLACES, named:
        w = cl.ClusterExplorer(data, 3, metric="haversine", method="tree", linkage="average")
        assert_allclose(w.linkage_matrix_[:, 2], expected[:, 2])
        assert_allclose(w.silhouette_samples_, silhouette_samples(square, w.labels_, metric="precomputed"))
        assert (w.predict(data) == w.labels_).all()
        w.close()
    for function in cl.hdbscan, cl.ClusterExplorer:
        with pytest.raises(ValueError, match="-90 to 90"):
            function(PLACES[:, ::-1], metric="haversine")


def test_a_place_counts_as_two_measurements_and_an_angle_as_one():
    table = made(awkward.islands)[0].assign(hour=RNG.uniform(0, 24, 210), depth=RNG.normal(500, 90, 210))
    space = fit(table, periods={"hour": 24})
    by_column = pd.Series(space.matrix.var(axis=0)).groupby(
        [each.column.label for each in space.prepared.features]
    )
    assert by_column.sum().to_dict() == pytest.approx({"site_lat": 2, "hour": 1, "depth": 1})


def test_an_angle_has_no_ends():
    space = fit({"hour": [23.5, 0.5, 11.5, 12.5, 24.5]}, periods={"hour": 24}, scale="none")
    apart = squareform(pdist(space.matrix))
    assert [apart[0, 1], apart[2, 3], apart[1, 4]] == pytest.approx([1, 1, 0], abs=0.01)
    assert space.prepared.to_original(space.matrix[:2].mean(axis=0)) == pytest.approx([0])


@pytest.mark.parametrize(
    ("values", "period", "arcs"),
    [
        (np.arange(24), 24, ["22 to 1", "2 to 5", "6 to 9", "10 to 13", "14 to 17", "18 to 21"]),
        (np.arange(1, 13), 12, ["12 to 1", "2 to 3", "4 to 5", "6 to 7", "8 to 9", "10 to 11"]),
        (np.arange(7), 7, list("0123456")),
        (
            np.arange(0.5, 360),
            360,
            ["330 to 30", "30 to 90", "90 to 150", "150 to 210", "210 to 270", "270 to 330"],
        ),
    ],
)
def test_cards_name_arcs_that_hold_their_rows(values, period, arcs):
    source = fit({"a": values, "b": RNG.random(len(values))}, periods={"a": period}, columns=("a",)).source
    codes, names = source.kinds[0].levels(source.values(0))
    assert names == arcs
    for value, code in zip(values, codes, strict=True):
        ends = [float(end) for end in names[code].split(" to ")]
        assert (value - ends[0]) % period <= (ends[-1] - ends[0]) % period


def test_a_duration_is_an_amount_of_days(make_table):
    cells = [dt.timedelta(hours=36), None, dt.timedelta(days=-2), dt.timedelta(minutes=90)]
    space = fit(make_table({"waited": cells}), scale="none")
    assert space.matrix[:, 0].tolist() == [1.5, -2, 1 / 16]


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_shares_are_logs_of_counts_at_a_typical_total(form):
    counts = np.vstack([COUNTS, np.zeros(12)])
    space, totals = fit(form(counts), transform="shares"), counts.sum(axis=1, keepdims=True)
    typical = float(f"{np.median(totals[totals > 0]):.1g}")
    assert sparse.issparse(space.matrix) == (form is not np.asarray)
    assert_allclose(sparse.csr_array(space.matrix).toarray(), np.log1p(typical * counts / totals.clip(1)))
    assert abs(space.prepared.transform(form(7 * counts))[0] - space.matrix).max() < 1e-12
    with pytest.raises(ValueError, match="takes counts"):
        _ = fit(form(counts - 1), transform="shares").matrix


def test_a_batch_is_taken_off_before_the_scaling():
    table = made(awkward.two_sites)[0]
    centred = table.drop(columns="site") - table.groupby("site").transform("mean")
    space = fit(table, batch="site")
    assert_allclose(space.matrix, centred / centred.std(ddof=0), atol=1e-9)
    assert_allclose(space.prepared.transform(table[:3])[0], space.matrix[:3])
    for new, message in [
        (table.drop(columns="site"), 'lacks "site"'),
        (table.assign(site=3), '"3" in "site"'),
    ]:
        with pytest.raises(ValueError, match=message):
            space.prepared.transform(new)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_components_are_the_principal_ones(form):
    space = fit(form(COUNTS), n_components=3)
    assert_allclose(pdist(space.matrix), pdist(PCA(3).fit_transform(COUNTS)), atol=1e-5)
    assert_allclose(space.measured.recipe.transform(form(COUNTS[:4]))[0], space.matrix[:4])
    assert fit(form(COUNTS), n_components=50).matrix.shape == (40, 12)


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"kinds": {"length": "colour"}}, ValueError, "must be one of .*'latitude'"),
        ({"kinds": ["length"]}, TypeError, "dict by column"),
        ({"kinds": {"big": "latitude"}}, ValueError, '"big".*-90 to 90'),
        ({"kinds": {"word": "measurement"}}, ValueError, '"word".*needs numbers'),
        ({"kinds": {"word": ("x", "y")}}, ValueError, 'has "p" and "q", and none of "x" and "y"'),
        ({"kinds": {"word": ("p", "q", "P")}}, ValueError, "each once"),
        ({"periods": {"length": 0}}, ValueError, "positive number, not 0"),
        ({"periods": {"length": "day"}}, ValueError, "positive number, not 'day'"),
        ({"na_values": {"length": "x"}}, TypeError, "takes numbers"),
        ({"batch": "length"}, ValueError, "too many for batches"),
        ({"batch": "word", "columns": ("length", "word")}, ValueError, "is the batch"),
        ({"n_components": 0}, ValueError, "n_components"),
        ({"curves": "yes"}, TypeError, "curves must be"),
        ({"metric": "haversine"}, ValueError, "needs 2 columns, not 3"),
    ],
)
def test_what_cannot_be_is_refused_with_its_cause(settings, error, message):
    table = made(awkward.two_sizes)[0].assign(big=RNG.normal(500, 9, 200), word=["p", "q"] * 100)
    with pytest.raises(error, match=message):
        fit(table, **settings)


def test_arrows_packed_types_and_far_dates_are_read():
    words, days = (
        pa.array(["a", "b"] * 5),
        pa.array(np.arange(10, dtype=np.int32) * 500_000).cast(pa.date32()),
    )
    table = pa.table(
        {
            "x": pa.compute.run_end_encode(pa.array(np.arange(10) / 4)),
            "t": words.cast(pa.string_view()),
            "d": days,
        }
    )
    for data in (
        table,
        table.to_pandas(types_mapper=pd.ArrowDtype),
        pl.DataFrame({"x": np.arange(10) / 4, "t": words, "d": days}),
    ):
        space = fit(data)
        assert used(space) == ["x"]
        assert [space.source.cells(name, [9])[0] for name in "xtd"] == ["2.25", "b", "14290-08-01"]


def test_an_unknown_type_is_refused_without_being_read():
    class Slow:
        def __len__(self):
            return 10**6

        def __getitem__(self, at):
            pytest.fail("It was read.")

    with pytest.raises(TypeError, match="of type Slow"):
        read_source(Slow())


def test_rows_with_no_batch_are_a_batch_and_tiny_batches_stay():
    x = np.random.default_rng(0).normal(size=40) + np.repeat([0, 9], 20)
    table = pd.DataFrame({"x": x, "run": ["a"] * 20 + [None] * 20})
    moved = cl.ClusterExplorer(table, 2, batch="run", scale="none").to_model().transform(table)
    assert_allclose(moved.reshape(2, 20).mean(axis=1), x.mean())
    table["run"] = [f"run {at // 2}" for at in range(40)]
    left = cl.ClusterExplorer(table, 2, batch="run", scale="none").to_model().transform(table)
    assert_allclose(left[:, 0], x)
