"""Every notebook runs as ``nbconvert --execute`` runs it, and is saved with results in its widgets."""

import json
from pathlib import Path

import nbformat
import pytest
from nbconvert.preprocessors import ExecutePreprocessor

ROOT = Path(__file__).parents[1]
FIRST_RESULTS = {"explorer": "_trace", "lab": "_paths", "walkthrough": "_stage"}


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_the_notebook_runs(path, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "widget"))
    notebook = nbformat.read(path, 4)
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
