"""Open notebooks/explore.ipynb in JupyterLab. Needs only Python. Arguments go on to JupyterLab."""

import sys
from contextlib import suppress

from environment import PYTHON, install, run

if __name__ == "__main__":
    install("lab")
    with suppress(KeyboardInterrupt):
        run(PYTHON, "-m", "jupyterlab", "notebooks/explore.ipynb", *sys.argv[1:])
