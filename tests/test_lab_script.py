import importlib
import json
import os
import shutil
import signal
import subprocess
import sys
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
        plugin = "@jupyter-widgets/jupyterlab-manager:plugin"
        with urlopen(f"http://127.0.0.1:{port}/lab/api/settings/{plugin}?token=test") as settings:
            assert json.load(settings)["schema"]["properties"]["saveState"]["default"] is True


def run_script(preparation):
    start = "runpy.run_path('scripts/lab.py', run_name='__main__')"
    code = f"import runpy, sys; sys.path[0] = 'scripts'; {preparation}; {start}"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen(
        [sys.executable, "-c", code], cwd=ROOT, text=True, start_new_session=True, **pipes
    )


def test_an_old_python_is_told_so():
    """Ruff checks that the scripts use nothing newer than Python 3.9."""
    assert "needs Python 3.11" in run_script("sys.version_info = (3, 9, 6)").communicate()[1]


def test_ctrl_c_is_left_to_the_server_which_asks_first(tmp_path):
    (tmp_path / "jupyterlab.py").write_text(
        "import time\ntry:\n    print('Serving', flush=True)\n    time.sleep(60)\n"
        "except KeyboardInterrupt:\n    time.sleep(0.5)\n    print('Answered', input())"
    )
    script = run_script(
        f"import environment as e, os; os.environ['PYTHONPATH'] = {str(tmp_path)!r}; "
        "e.install, e.PYTHON = len, sys.executable"
    )
    while "Serving" not in (line := script.stdout.readline()):
        assert line
    os.killpg(script.pid, signal.SIGINT)  # As a terminal does.
    assert "Answered y" in script.communicate("y\n")[0]
    assert script.returncode == 0
