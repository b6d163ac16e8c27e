"""Every notebook runs as ``nbconvert --execute`` runs it, and is saved with results in its widgets."""

import json
from pathlib import Path

import nbformat
import pytest
from nbconvert.preprocessors import ExecutePreprocessor

ROOT = Path(__file__).parents[1]
FIRST_RESULTS = {"explorer": "_trace", "lab": "_paths", "walkthrough": "_stage"}

CLAIMS = {
    "customers": """
assert (w.categories, {*w.transform.values()}) == (["region"], {"log"})
assert not {"customer_id", "churned", "region"} & {*w.columns}
assert not [finding for finding in w.wait()._findings if finding["isWarning"]]
assert len(w.names) == w.n_clusters_ == 4
churn = customers.groupby(w.labels_).churned.mean()
assert (round(churn.max(), 2), round(churn.min(), 2)) == (0.46, 0.06)
typical = type(customers)(cl.datasets._customers.KINDS)[w.columns]
assert model.predict_names(typical).tolist() == ["Regular", "Lapsed", "Bargain hunter", "Business"]
""",
    "texts": """
assert w.n_clusters_ == labelled.groupby(["cluster_name", "topic"]).ngroups == 5
assert abs(labelled.silhouette.mean() - 0.26) < 0.01 and len(rarity) > 100
found = messages.topic[messages.text.str.contains("parcel")].value_counts(normalize=True)
assert found.index.tolist() == ["delivery", "returns"] and found.iloc[0] > 0.7
assert {*messages.topic[w.labels_ == w.predict([new_vector.to_numpy()])[0]]} == {"delivery"}
""",
    "expression": """
assert w.n_clusters_ == labelled.groupby(["cluster", "tissue"]).ngroups == 4
for marker in genes.groupby("cluster").head(1).itertuples():
    values, inside = samples[marker.column], tissue == marker.name
    assert round(marker.strength, 9) == 1 and values[inside].min() > values[~inside].max()
assert all(name in open("tree.svg", encoding="utf-8").read() for name in samples.index)
w.metric = "euclidean"
assert tissue.groupby(w.labels_).nunique().max() == 4
w.n_clusters, level = 4, matrix.mean()
assert level.groupby(w.labels_).transform("mean").var() > level.var() / 2
""",
}
"""What the worked notebooks' prose says of their results. Each runs as a last cell."""


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_the_notebook_runs(path, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "widget"))
    notebook = nbformat.read(path, 4)
    notebook.cells.append(nbformat.v4.new_code_cell(CLAIMS.get(path.stem, "")))
    ExecutePreprocessor(timeout=300).preprocess(notebook, {"metadata": {"path": tmp_path}})

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    models = notebook.metadata.widgets["application/vnd.jupyter.widget-state+json"]["state"].values()
    states = [model["state"] for model in models if "_app" in model["state"]]
    assert states
    for state in states:
        assert json.loads(state[FIRST_RESULTS[state["_app"]]]["json"])
        if state["_app"] == "explorer" and "silhouette" in (
            json.loads(state["_panels"]["json"]) or ["silhouette"]
        ):
            assert json.loads(state["_silhouettes"]["json"])
        assert not (json.loads(state["_status"]["json"]) or {}).get("stage")
