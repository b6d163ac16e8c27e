"""Open notebooks/explore.ipynb in JupyterLab. Needs only Python. Arguments go on to JupyterLab."""

import signal
import subprocess
import sys

from environment import IS_ROOT, PYTHON, ROOT, install, run

ARGUMENTS = [
    *("-m", "jupyterlab", "notebooks/explore.ipynb"),
    # These defaults have a saved notebook keep its widgets.
    f"--LabApp.app_settings_dir={ROOT / 'scripts/lab-settings'}",
    # In a container the only user is often root, whom JupyterLab refuses unless it is told otherwise.
    *(["--allow-root"] if IS_ROOT else []),
]
WARM = "import clusterlab as cl; cl.ClusterExplorer(cl.datasets.penguins()).wait()"
"""Compiles the first cell's kernels while JupyterLab starts."""

if __name__ == "__main__":
    install("lab")
    # Ctrl-C is JupyterLab's, which asks before it stops. A child would inherit SIG_IGN.
    signal.signal(signal.SIGINT, lambda *_: None)
    with subprocess.Popen([PYTHON, "-c", WARM], stderr=subprocess.DEVNULL) as warming:
        try:
            run(PYTHON, *ARGUMENTS, *sys.argv[1:])
        finally:
            warming.kill()
