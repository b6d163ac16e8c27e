"""Open notebooks/explore.ipynb in JupyterLab. Needs only Python. Arguments go on to JupyterLab."""

import sys
from contextlib import suppress

from environment import IS_ROOT, PYTHON, install, run

# In a container the only user is often root, whom JupyterLab refuses unless it is told otherwise.
ARGUMENTS = ["-m", "jupyterlab", "notebooks/explore.ipynb", *(["--allow-root"] if IS_ROOT else [])]

if __name__ == "__main__":
    install("lab")
    with suppress(KeyboardInterrupt):
        run(PYTHON, *ARGUMENTS, *sys.argv[1:])
