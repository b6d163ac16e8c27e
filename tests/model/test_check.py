"""``Model.check`` on fresh rows from the same source, and on rows that have changed."""

import json
from pathlib import Path

import dask.dataframe
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import clusterlab as cl
from tests.widgets.notebooks import customers


def bookings(n_rows, seed, far_share=0.3):
    rng = np.random.default_rng(seed)
    is_far = rng.random(n_rows) < far_share
    table = {
        "price": rng.lognormal(4 + 0.8 * is_far, 0.4),
        "lead": rng.exponential(20 + 150 * is_far),
        "adults": 1 + rng.binomial(2, 0.4, n_rows),
        "refunds": rng.poisson(0.05, n_rows) * rng.lognormal(2, 1, n_rows),
        "age": np.where(rng.random(n_rows) < 0.01, np.nan, rng.normal(30 + 25 * is_far, 5)),
        "channel": rng.choice(["web", "phone", "agent"], n_rows, p=[0.7, 0.2, 0.1]),
    }
    return pd.DataFrame(table)


def fit(**settings):
    table = bookings(1500, 0)
    return cl.Clusterer(columns=[*table.columns], scale="standard", **settings).fit(table).model_


@pytest.fixture(scope="module")
def model():
    return fit(n_clusters=3)


@pytest.mark.parametrize("settings", [{"n_clusters": 3}, {"n_clusters": 4, "method": "tree"}])
def test_it_is_silent_on_fresh_samples(settings):
    model = fit(**settings)
    said = [model.check(bookings([30, 300, 3000][seed % 3], seed)).notices for seed in range(1, 61)]
    assert sum(map(bool, said)) <= 3, said


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda t: t.assign(price=100 * t.price), '"price" seems to be in other units'),
        (lambda t: t.assign(age=t.age / 12), "about 12 times smaller"),
        (lambda t: t.assign(price=1.8 * t.price), '"price" has risen'),
        (
            lambda t: t.assign(age=t.age.mask(t.index % 4 == 0)),
            '"age" has gaps in 26% of the rows, against 1%',
        ),
        (lambda t: t.assign(channel=t.channel.replace("agent", "app")), "has new levels in"),
        (lambda t: bookings(600, 1, far_share=0.5), "shares have moved"),
    ],
)
def test_it_says_what_has_changed(model, change, said):
    assert said in " ".join(model.check(change(bookings(600, 1))).notices)


def test_one_absurd_row_is_marked_and_named(model):
    new = bookings(600, 1).set_axis(range(100, 700))
    new.loc[107, "adults"] = 500
    check = model.check(new)
    assert (check.rows.distance.idxmax(), check.rows.unusual[107]) == (107, True)
    assert check.rows.unusual.sum() <= 3
    (notice,) = check.notices
    assert (notice.startswith('"adults" is far outside'), notice.endswith("in 1 row, with 500.")) == (
        True,
        True,
    )


def test_rows_and_shares_agree_with_predict_transform_and_dask(model):
    new = bookings(600, 2).assign(lead=lambda table: 3 * table.lead)
    check, labels = model.check(new), model.predict(new)
    assert (check.rows.cluster == labels).all()
    np.testing.assert_allclose(
        check.clusters.share_now, np.bincount(labels[labels >= 0]) / (labels >= 0).sum()
    )
    gaps = np.linalg.norm(model.transform(new)[:, None] - model._content.predictor.centers, axis=2)
    np.testing.assert_allclose(check.rows.distance, gaps.min(axis=1))
    lazy = model.check(dask.dataframe.from_pandas(new, npartitions=3))
    assert "not yet computed" in repr(lazy)
    assert lazy.rows.compute().equals(check.rows)
    assert (lazy.notices, lazy.clusters.equals(check.clusters)) == (check.notices, True)
    assert check.notices


def test_predict_warns_of_other_units_and_not_of_one_clusters_rows(model):
    new = bookings(600, 3)
    with pytest.warns(UserWarning, match='"price" seems to be in other units'):
        model.predict(new.assign(price=100 * new.price))
    assert len(model.predict(new.nlargest(30, "price"))) == 30


def test_a_saved_model_checks_alike_and_one_of_version_1_says_what_it_lacks(model, tmp_path):
    new, path = bookings(600, 4, far_share=0.6), tmp_path / "model.json"
    model.save(path)
    assert cl.Model.load(path).check(new).notices == model.check(new).notices != []
    stored = json.loads((Path(__file__).parents[1] / "stored/0208ca7.json").read_text())
    path.write_text(json.dumps(stored["named"]["model"]))
    check = cl.Model.load(path).check(cl.datasets.penguins())
    assert ("holds no summary" in check.notices[0], check.clusters.share_then.isna().all()) == (True, True)
    assert check.clusters["size"].sum() == 342


def test_a_few_new_rows_are_too_few_to_have_moved():
    table = pd.DataFrame(np.random.default_rng(0).normal(50, 5, (300, 2)), columns=["a", "b"])
    model = cl.ClusterExplorer(table, 2, method="kmeans").to_model()
    assert not model.check(table[:3]).notices
    assert any('"a"' in notice for notice in model.check(table.assign(a=table.a + 20)).notices)


def test_a_model_of_distances_says_why_it_compares_nothing():
    table = customers(120).drop(columns="customer_id")
    distances = squareform(pdist(table))
    w = cl.ClusterExplorer(distances, 4, metric="precomputed")
    [notice] = w.to_model().check(distances).notices
    assert "Given distances and very few rows have no summary" in notice
