"""AnnData in and out, and xarray. Run it with ``python scripts/check.py cells``."""

import anndata
import numpy as np
import pandas as pd
import pytest
import xarray
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

import clusterlab as cl
from tests.tables.awkward import uneven_totals
from tests.widgets.requests import array_of, click, open_panels, send

COUNTS, GROUP = uneven_totals(np.random.default_rng(0))


@pytest.fixture
def cells():
    obs = pd.DataFrame({"donor": pd.Categorical(np.arange(180) % 2)}, [f"cell-{at}" for at in range(180)])
    return anndata.AnnData(sparse.csr_matrix(COUNTS.to_numpy()), obs, pd.DataFrame(index=COUNTS.columns))


@pytest.fixture
def reduced(cells):
    rng = np.random.default_rng(0)
    cells.obsm = {"X_pca": rng.normal(9 * np.eye(5)[GROUP]), "X_umap": rng.random((180, 2))}
    cells.X = sparse.csr_matrix(COUNTS.div(COUNTS.sum(axis=1), axis=0).to_numpy())
    return cells


def test_counts_get_the_usual_preparation_and_stay_sparse(cells):
    w = cl.ClusterExplorer(cells, 3, batch="donor")
    assert (w.transform, w.n_components) == ("shares", 50)
    assert sparse.issparse(w._session.run.space.prepared.matrix)
    assert adjusted_rand_score(GROUP, w.labels_) > 0.9
    assert_array_equal(w.to_model().predict(cells[10:40]), w.labels_[10:40])
    variables = {"data": cells}
    exec(w.to_code(), variables)
    assert_array_equal(variables["w"].labels_, w.labels_)


def test_its_components_are_clustered_its_genes_describe_and_its_map_is_offered(reduced):
    w = cl.ClusterExplorer(reduced, 3, color_by="donor")
    assert_array_equal(w.labels_, cl.ClusterExplorer(reduced.obsm["X_pca"], 3).labels_)
    assert_array_equal(w.predict(reduced), w.labels_)
    best = w.markers().groupby("cluster").column.first()
    assert [int(best[w.labels_[group == GROUP][0]][3:]) // 15 for group in range(3)] == [0, 1, 2]
    assert click(w, map="given") is None
    assert np.corrcoef(array_of(w._projection["x"]), reduced.obsm["X_umap"][:, 0])[0, 1] > 0.9999
    open_panels(w, "rows", "heatmap", "compare", "data sheet", "components")
    send(w, "turn_rows", query=w._rows["query"] | {"search": "cell-17 and donor is 1"})
    assert w._rows["names"] == [f"cell-{at}" for at in (17, 171, 173, 175, 177, 179)]
    assert list(w.to_frame().index) == list(reduced.obs_names)


def test_names_go_back_by_the_cells_own_and_the_file_still_saves(reduced, tmp_path):
    w = cl.ClusterExplorer(reduced, 3, set_aside=[0], session=tmp_path / "session.json")
    w.names = {0: "T cells", 2: "T cells"}
    backwards = reduced[::-1].copy()
    w.annotate(backwards, "type")
    backwards.write_h5ad(tmp_path / "cells.h5ad")
    read = anndata.read_h5ad(tmp_path / "cells.h5ad", backed="r")
    expected = np.array(["T cells", "1", "T cells", "nan"])[w.labels_]
    assert read.obs["type"].astype(str).tolist()[::-1] == expected.tolist()
    assert cl.ClusterExplorer(read, labels="type").n_clusters_ == 2
    read.file.close()
    backwards.obs_names = [f"other-{at}" for at in range(180)]
    with pytest.raises(ValueError, match="cannot be matched"):
        w.annotate(backwards)


def test_an_xarray_is_read_with_its_names():
    array = xarray.DataArray(COUNTS.to_numpy(), dims=["sample", "taxon"], coords={"taxon": list(COUNTS)})
    for data in array, array.chunk(), array.to_dataset("taxon"):
        assert cl.ClusterExplorer(data, 2).columns == list(COUNTS)
