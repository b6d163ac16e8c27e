"""What an analyst reads off the explorer, against scikit-learn and SciPy."""

from xml.etree import ElementTree

import ipywidgets
import numpy as np
import pandas as pd
import polars
import pyarrow
import pytest
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_rand_score, silhouette_samples
from sklearn.preprocessing import scale

import clusterlab as cl
from tests.processes import run_python

MARKUP = '</script><b>"it\'s" $5 \\ $'

pytestmark = pytest.mark.panels()


def test_the_penguins_give_the_reference_figures(penguins):
    w = cl.ClusterExplorer(penguins, 3)
    measured = penguins.iloc[:, 2:6].dropna()
    labels = w.labels_[measured.index]
    assert w.columns == list(measured.columns)
    assert np.flatnonzero(w.labels_ < 0).tolist() == [3, 271]
    assert w.inertia_ == pytest.approx(379.4, abs=0.05)
    assert adjusted_rand_score(penguins.species[measured.index], labels) == pytest.approx(0.79, abs=0.005)
    np.testing.assert_allclose(w.cluster_centers_, measured.groupby(labels).mean())
    expected = silhouette_samples(scale(measured), labels)
    np.testing.assert_allclose(w.silhouette_samples_[measured.index], expected, atol=1e-5)
    np.testing.assert_allclose(w.linkage_matrix_[:, 2], hierarchy.linkage(scale(measured), "ward")[:, 2])
    np.testing.assert_array_equal(w.trace_.labels_at(-1), labels)
    np.testing.assert_array_equal(w.predict(penguins.iloc[::-1, ::-1]), w.labels_[::-1])
    w.method = "tree"
    assert adjusted_rand_score(penguins.species[measured.index], w.labels_[measured.index]) == pytest.approx(
        0.92, abs=0.005
    )


@pytest.mark.parametrize("convert", [pd.DataFrame, polars.from_pandas, pyarrow.table])
def test_to_frame_returns_the_same_kind_of_table(penguins, convert):
    table = convert(penguins.assign(cluster="mine"))
    w = cl.ClusterExplorer(table, 3)
    w.selection = [5, 1]
    frame = w.to_frame()
    assert type(frame) is type(table)
    assert set(np.asarray(frame["cluster"])) == {"mine"}
    np.testing.assert_array_equal(frame["cluster_2"], w.labels_)
    assert np.flatnonzero(frame["selected"]).tolist() == [1, 5]


def test_later_edits_to_the_data_change_nothing():
    X = np.array([0, 1, 2, 10, 11, 12.0])
    w = cl.ClusterExplorer(X, 3)
    X[:] = 0
    w.n_clusters = 2
    assert w.inertia_ == 4


def test_names_and_colours_follow_members_and_a_split_is_flagged(penguins):
    w = cl.ClusterExplorer(penguins, 3)
    gentoo = np.flatnonzero(w.labels_ == w.labels_[200])
    w.names = {int(w.labels_[200]): "Gentoo"}
    color = w._trace["colors"][w.labels_[200]]
    for name, value in [("random_state", 5), ("method", "tree"), ("n_clusters", 2), ("scale", "robust")]:
        setattr(w, name, value)
        assert set(w.to_frame().cluster_name[gentoo]) == {"Gentoo"}
        assert w._trace["colors"][w.labels_[200]] == color
    w.n_clusters = 6
    assert any("Split" in flag for flag in w.wait()._names["flags"] if flag)


def test_another_tools_labels_are_inspected_with_their_noise():
    w = cl.ClusterExplorer([0, 2, 10, 500], labels=[7, 7, 3, -1])
    assert w.labels_.tolist() == [1, 1, 0, -1]
    np.testing.assert_allclose(w.silhouette_samples_, [0.8, 0.75, 0, np.nan], atol=1e-6)


def test_traits_link_to_other_widgets(penguins):
    w, slider, heard = cl.ClusterExplorer(penguins, 3), ipywidgets.IntSlider(3), []
    ipywidgets.link((slider, "value"), (w, "n_clusters"))
    w.observe(lambda change: heard.append(len(w.cluster_centers_)), "n_clusters")
    slider.value = 5
    assert heard == [5]


SETUPS = [
    "data = cl.datasets.penguins(); w = cl.ClusterExplorer(data)",
    f"data = cl.datasets.penguins().rename(columns={{'body_mass_g': {MARKUP!r}}}); "
    "w = cl.ClusterExplorer(data, 5, method='tree', linkage='average', missing='median', color_by='sex'); "
    "w.columns = w.columns[1:]",
    "data = cl.datasets.penguins(); w = cl.ClusterExplorer(data, labels='island')",
    "data = cl.datasets.blobs(3000).data; w = cl.ClusterExplorer(data, labels=np.arange(3000) % 4 - 1)",
    "data = cl.datasets.moons().data; w = cl.ClusterExplorer(data, init=data[:4], columns=['a', 'b'])",
    "data = cl.datasets.rings().data; w = cl.ClusterExplorer(data, init_power=np.inf, algorithm='macqueen')",
    "data = cl.datasets.outliers().data; w = cl.ClusterExplorer(data, 3, loss=cl.Loss('absolute', cap=2))",
    "data = cl.datasets.moons().data; phi = np.log1p; w = cl.ClusterExplorer(data, 3, loss=cl.Loss(phi))",
]


def test_a_fresh_process_rebuilds_labels_and_names_from_to_code():
    script, expected = ["import numpy as np, clusterlab as cl"], []
    for setup in SETUPS:
        names = {"cl": cl, "np": np}
        exec(setup, names)
        w = names["w"]
        w.names = {1: MARKUP}
        script += [setup.partition("w = ")[0], w.to_code(), "print((w.labels_.tolist(), dict(w.names)))"]
        expected.append(repr((w.labels_.tolist(), {1: MARKUP})))
    assert run_python("\n".join(script)).splitlines() == expected


@pytest.mark.parametrize(
    ("panel", "label"),
    [
        ("scatter", "PC1 (69%)"),
        ("silhouette", "mean 0.447"),
        ("dendrogram", "Merge height"),
        ("sweep", "Stability"),
    ],
)
def test_figures_have_axes_and_keep_text_as_text(penguins, tmp_path, panel, label):
    w = cl.ClusterExplorer(penguins, 3)
    w.names = {0: MARKUP + "\x00"}
    w.save_figure(tmp_path / "plot.svg", panel)
    text = "".join(ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())
    assert label in text
    assert ("Candidate" if panel == "sweep" else MARKUP) in text
    w.save_figure(tmp_path / "plot.png", panel)
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_a_refused_figure_writes_nothing(penguins, tmp_path):
    w = cl.ClusterExplorer(penguins, 3)
    with pytest.raises(ValueError, match=r"\.svg"):
        w.save_figure(tmp_path / "plot.doc")
    with pytest.raises(ValueError, match="'dendrogram'"):
        w.save_figure(tmp_path / "plot.svg", "tree")
    assert not list(tmp_path.iterdir())


def test_the_text_summary_stands_in_for_the_plots(penguins):
    bundle, _ = cl.ClusterExplorer(penguins, 3).wait()._repr_mimebundle_()
    assert "342 of 344 rows" in bundle["text/plain"]
    assert "3 clusters" in bundle["text/plain"]
