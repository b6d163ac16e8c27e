import importlib
import shutil
from pathlib import Path
from urllib.request import urlopen

from tests.browser.jupyter import free_port, serving

ROOT = Path(__file__).parents[1]


def test_jupyterlab_starts_with_the_scripts_arguments_even_as_root(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    _, *arguments = importlib.import_module("lab").ARGUMENTS
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    port = free_port()
    arguments += ["--no-browser", "--ip=127.0.0.1", f"--port={port}", "--IdentityProvider.token=test"]
    folders = {name: str(tmp_path / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")}
    with (
        serving(arguments, port, tmp_path, **folders),
        urlopen(f"http://127.0.0.1:{port}/api/contents/explore.ipynb?token=test") as answer,
    ):
        assert b"ClusterExplorer" in answer.read()
