"""The steps of check.py that need a process of their own. They are tests, so that all share one queue."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ENVIRONMENT = Path(sys.prefix)
PYTEST = "-m", "pytest", "--quiet", "-p", "no:cacheprovider"


def run(program: str, *arguments: str, folder: Path = ROOT, **variables: str) -> None:
    command = [shutil.which(program) or program, *arguments]
    if subprocess.run(command, cwd=folder, env=os.environ | variables).returncode:
        pytest.fail(f"Failed: {' '.join(command)}", pytrace=False)


@pytest.mark.parametrize(
    "command",
    ["ruff check", "ruff format --check", "mypy", "lint-imports", "python scripts/contract.py --check"],
)
def test_lint(command: str) -> None:
    run(*command.split())


@pytest.mark.parametrize("script", ["lint", "fresh", "test"])
def test_lint_of_the_front_end(script: str) -> None:
    run("npm", "run", "--silent", script, folder=ROOT / "js")


def test_bounds() -> None:
    """Its machine code has a cache of its own, or it would push the ordinary code out."""
    files = "tests/environments/bounds.py", "tests/kernels/test_every_kernel.py", "tests/kernels/test_tile.py"
    cache = str(ENVIRONMENT / "bounds-checked")
    run(sys.executable, *PYTEST, *files, "tests/kernels/trees", NUMBA_BOUNDSCHECK="1", NUMBA_CACHE_DIR=cache)


def test_colab() -> None:
    """Colab's packages come first on the paths of Python and Jupyter, and so hide the newer ones."""
    files, colab = ("tests/environments/colab.py", "tests/widgets/test_threads.py"), ENVIRONMENT / "colab"
    old_warnings = "-Wignore::DeprecationWarning"  # These libraries warn about one another.
    paths = {"PYTHONPATH": str(colab), "JUPYTER_PATH": str(colab / "share/jupyter")}
    two_seeds = "-k", "not two_threads or [0] or [1]"  # One with a worker thread, and one without.
    run(sys.executable, *PYTEST, *files, *two_seeds, old_warnings, folder=ROOT, **paths)


def test_polars(tmp_path: Path) -> None:
    """Python sees only a folder of links to the installed packages, without pandas and PyArrow."""
    for package in Path(sysconfig.get_path("purelib")).iterdir():
        if not package.name.startswith(("pandas", "pyarrow")):
            (tmp_path / package.name).symlink_to(package)
    run(sys.executable, "-S", *PYTEST, "tests/environments/polars_alone.py", PYTHONPATH=str(tmp_path))


def test_cells() -> None:
    run(sys.executable, *PYTEST, "tests/environments/cells.py", PYTHONPATH=str(ENVIRONMENT / "cells"))
