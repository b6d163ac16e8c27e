"""Each wrong argument or request is refused with its cause, and leaves the widget as it was."""

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from traitlets import TraitError

import clusterlab as cl
from tests.widgets.notebooks import customers
from tests.widgets.requests import send

pytestmark = pytest.mark.panels()

TABLE = customers(60).assign(shop=["north", "south"] * 30)
ROWS = TABLE[["age", "spend", "score"]].to_numpy()
CHUNKED = da.from_array(ROWS, chunks=(30, 3))
WITH_VECTORS = TABLE.assign(vector=list(ROWS))
ALTERNATING = TABLE.assign(odd=[1.5, np.nan] * 30, even=[np.nan, 2.5] * 30)
BROKEN_LOSS = cl.Loss(lambda far: np.where(abs(far - 1.3) < 0.05, np.nan, far))

OPENINGS = [
    (TABLE, {"method": "labels"}, ValueError, "no labels were given"),
    (TABLE, {"labels": [0] + [-1] * 59, "set_aside": [0]}, ValueError, "every row as noise"),
    (TABLE, {"n_clusters": "three"}, ValueError, "a whole number or 'auto', not 'three'"),
    (TABLE, {"init": np.eye(2, 7)}, ValueError, "init has 7 columns, but 3 are clustered"),
    (TABLE, {"exact": "yes"}, TypeError, "exact must be True or False"),
    (TABLE, {"unique_rows": "yes"}, TypeError, "unique_rows must be True or False"),
    (TABLE, {"background": "yes"}, TypeError, "background must be True or False"),
    (TABLE, {"session": 3}, TypeError, "session must be the path of a file"),
    (TABLE, {"model": "model.json"}, TypeError, r"as from cl.Model.load\(path\), not str"),
    (TABLE, {"axes": "PC1"}, TypeError, "axes must be a pair"),
    (TABLE, {"axes": ("age", "age")}, ValueError, "not 'age' twice"),
    (ALTERNATING, {"columns": ["age"], "axes": ("odd", "even")}, ValueError, "both 'odd' and 'even'"),
    (TABLE, {"images": "age"}, ValueError, "'age' holds no pictures"),
    (TABLE, {"images": {"a": 1}}, TypeError, "a column's name, not dict"),
    (TABLE, {"images": np.zeros((60, 64))}, ValueError, "Reshape it to rows, height and width"),
    (TABLE, {"set_aside": [0.5]}, TypeError, r"row positions \(whole numbers\)"),
    (TABLE, {"set_aside": [True, False]}, ValueError, "one value per input row: 60, not 2"),
    (TABLE, {"kinds": {"shop": "latitude"}}, ValueError, "degrees from -90 to 90"),
    (TABLE, {"kinds": {"shop": "longitude"}}, ValueError, "degrees from -180 to 360"),
    (TABLE, {"na_values": {"shop": [9]}}, ValueError, "holds no numbers, so it takes no na_values"),
    (WITH_VECTORS, {"batch": "vector"}, ValueError, "holds vectors, which cannot be the batch"),
    (WITH_VECTORS, {"color_by": "vector"}, ValueError, "shown as colours"),
    (sparse.csr_array(ROWS), {"na_values": {0: [9]}}, ValueError, "A sparse matrix takes no kinds"),
    (da.zeros((4, 4, 4, 4, 4)), {}, TypeError, "an array of rows and columns"),
]


@pytest.mark.parametrize(("data", "settings", "error", "cause"), OPENINGS, ids=[c for *_, c in OPENINGS])
def test_an_explorer_does_not_open(data, settings, error, cause):
    with pytest.raises(error, match=cause):
        cl.ClusterExplorer(data, **settings)


@pytest.fixture(scope="module")
def named():
    w = cl.ClusterExplorer(TABLE, 4, method="kmeans", n_groups=2)
    w.names = {0: "Keen"}
    yield w
    w.close()


CALLS = [
    (lambda w: setattr(w, "names", ["Keen"]), TraitError, "names must be a dict"),
    (lambda w: setattr(w, "names", {1: 5}), TraitError, "name of cluster 1 must be text"),
    (lambda w: setattr(w, "step", 900), TraitError, "There is no step 900"),
    (lambda w: w.move(0, "Idle"), ValueError, "No group is named 'Idle'"),
    (lambda w: w.markers(against=1), TypeError, "against needs a cluster"),
    (lambda w: w.restore("", colour=1), TypeError, "restore takes no 'colour'"),
    (lambda w: w.save_report("report.html", title=7), TypeError, "title must be text"),
    (lambda w: w.to_model().transform(CHUNKED), TypeError, "transform takes rows in memory"),
]


@pytest.mark.parametrize(("call", "error", "cause"), CALLS, ids=[cause for *_, cause in CALLS])
def test_a_call_changes_nothing_and_writes_nothing(named, call, error, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = named.to_frame()
    with pytest.raises(error, match=cause):
        call(named)
    pd.testing.assert_frame_equal(named.to_frame(), before)
    assert not list(tmp_path.iterdir())


OTHERS = [
    (lambda: cl.kmeans(CHUNKED[:0], 2), ValueError, "X has no rows"),
    (lambda: cl.kmeans(da.zeros((4, 4, 4)), 2), TypeError, "a Dask array with rows and columns"),
    (lambda: cl.kmeans(CHUNKED.map_blocks(sparse.csr_array), 2), TypeError, "blocks are sparse"),
    (lambda: cl.kmeans(ROWS, 2, loss=BROKEN_LOSS), ValueError, "phi gave NaN"),
    (lambda: cl.ConsistencyLab(columns=["age"]), ValueError, "apply to a table, not to a distribution"),
    (lambda: cl.Walkthrough(large_type="yes"), TypeError, "large_type must be True or False"),
    (lambda: cl.Walkthrough([{"title": 1}]), TypeError, "title must be text"),
    (lambda: cl.Walkthrough([{"title": "A", "settings": [3]}]), TypeError, "settings must be a dict"),
]


@pytest.mark.parametrize(("call", "error", "cause"), OTHERS, ids=[cause for *_, cause in OTHERS])
def test_a_function_or_another_widget_names_the_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


@pytest.mark.parametrize(
    ("change", "stroke", "cause"),
    [
        ({}, {"mode": "erase", "radii": [900, 900]}, "would erase every point"),
        ({}, {"radii": [0, 1]}, "radii are above 0"),
        ({"set_aside": [0]}, {}, "rows that were set aside"),
        ({"transform": "rank"}, {}, "two measurements as they are"),
    ],
)
def test_a_stroke_leaves_the_points(change, stroke, cause):
    w = cl.ClusterExplorer(ROWS[:, :2], 2, tool="paint", **change)
    before = w.labels_
    assert cause in send(w, "paint", **{"mode": "add", "path": [[0, 0]], "radii": [1, 1]} | stroke)
    np.testing.assert_array_equal(w.labels_, before)


def test_a_table_of_noise_gets_no_report(tmp_path):
    w = cl.ClusterExplorer(ROWS, method="hdbscan", min_cluster_size=50)
    assert set(w.labels_) == {-1}
    with pytest.raises(ValueError, match="every row is noise"):
        w.save_report(tmp_path / "report.html")
    assert send(w, "order_report", ticket="first") == "There are no clusters to report."


@pytest.mark.parametrize(
    ("rows", "settings", "cause"),
    [
        (np.arange(4002.0).reshape(-1, 2), {"tool": "graph"}, "takes at most 2,000"),
        (ROWS, {"tool": "merges", "method": "leiden"}, "merges communities, not rows"),
        (ROWS[:, :2], {"tool": "paint", "set_aside": [0]}, "rows that were set aside"),
    ],
)
def test_a_tool_that_cannot_work_says_why(rows, settings, cause):
    w = cl.ClusterExplorer(rows, 2, **{"method": "kmeans"} | settings).wait()
    assert cause in str(w._saved_state())
