"""A Polars user who has neither pandas nor PyArrow. Run it with ``python scripts/check.py polars``."""

import datetime
from importlib.util import find_spec

import numpy as np
import polars as pl
import pytest
from ipywidgets import Widget

import clusterlab as cl
from tests.widgets.requests import open_panels

KINDS = np.repeat(["low", "middle", "high"], 30)


@pytest.fixture(autouse=True)
def _close_widgets():
    yield
    Widget.close_all()


@pytest.fixture
def table():
    """Three plain groups, a column of every common type, and a gap in the first row."""
    random, level = np.random.default_rng(0), np.repeat([10, 30, 50], 30)
    return pl.DataFrame(
        {
            "name": [f"item {row}" for row in range(90)],
            "length": [None, *random.normal(level)[1:].tolist()],
            "count": random.poisson(100 * level),
            "kind": KINDS.tolist(),
            "is_even": [row % 2 == 0 for row in range(90)],
            "day": [datetime.date(2020, 1, 1) + datetime.timedelta(row) for row in range(90)],
            "vector": random.normal(level[:, None], size=(90, 4)),
        }
    ).with_columns(grade=pl.col("kind").cast(pl.Categorical), price=pl.col("count").cast(pl.Decimal(12, 2)))


def assert_finds_the_groups(labels):
    pairs = set(zip(KINDS[1:], labels[1:], strict=True))
    assert len(pairs) == len({label for _, label in pairs}) == 3


@pytest.mark.parametrize("name", ["pandas", "pyarrow"])
def test_the_library_is_absent(name):
    assert find_spec(name) is None


@pytest.mark.parametrize("columns", [None, ["length", "kind"], ["grade", "price"], ["vector"]], ids=str)
def test_every_kind_of_column_is_clustered(table, columns):
    explorer = cl.ClusterExplorer(table, 3, columns=columns)
    assert_finds_the_groups(explorer.labels_)
    assert (explorer.predict(table) == explorer.labels_).all()


def test_results_come_back_as_polars_tables(table):
    explorer = cl.ClusterExplorer(table, 3, columns=["length", "count"])
    explorer.names = {int(explorer.labels_[1]): "Small"}
    frame = explorer.to_frame()
    assert frame.select(table.columns).equals(table)
    assert frame.filter(cluster_name="Small")["kind"].to_list() == ["low"] * 29
    assert "Small" in explorer.profile()["name"]
    assert "length" in explorer.markers()["column"]


def test_every_panel_and_export_works(table, tmp_path):
    explorer = cl.ClusterExplorer(table, 3, color_by="grade", session=tmp_path / "session.json")
    open_panels(explorer, "clusters", "suggestions", "heatmap", "rows", "compare", "components", "export")
    explorer.names = {0: "First"}
    explorer.selection = [3, 4]
    explorer.wait().save_html(tmp_path / "page.html")
    assert "item 3" in (tmp_path / "page.html").read_text("utf-8")
    explorer.save_figure(tmp_path / "heatmap.svg", "heatmap")
    assert "First" in (tmp_path / "heatmap.svg").read_text("utf-8")

    rebuilt = {"data": table}
    exec(explorer.to_code(), rebuilt)
    assert (rebuilt["w"].labels_ == explorer.labels_).all()
    explorer.to_model().save(tmp_path / "model.json")
    assert (cl.Model.load(tmp_path / "model.json").predict(table) == explorer.labels_).all()
    explorer.close()
    assert cl.ClusterExplorer(table, session=tmp_path / "session.json").names == {0: "First"}


def test_an_array_gives_a_polars_table():
    assert isinstance(cl.ClusterExplorer(cl.datasets.blobs(60), 3).to_frame(), pl.DataFrame)


def test_the_lab_takes_a_table(table):
    lab = cl.ConsistencyLab(table, 3, columns=["count"], sizes=[20, 60], n_paths=2, scale="none")
    assert np.sort(lab.result_.population_centers.ravel()) == pytest.approx([1000, 3000, 5000], rel=0.05)
