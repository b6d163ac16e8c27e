"""Run every linter, type checker and test. Needs Python and Node, and installs the rest.

Arguments name the steps to run, of lint, bounds, tests, colab and polars. With none, all of them run.
"""

import platform
import shutil
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from environment import FOLDER, IS_ROOT, PROGRAMS, PYTHON, ROOT, install, once, pip_install, run

FRONT_END = ROOT / "js"
COLAB = FOLDER / "colab"
COLAB_PACKAGES = ROOT / "tests/environments/colab.txt"
NPM = shutil.which("npm") or sys.exit("The tests need Node 20 or later, with npm on PATH.")

quietly = partial(run, holds_output=True)
pytest = partial(quietly, PYTHON, "-m", "pytest", "--quiet")


def install_python_packages() -> None:
    install("test")

    def install_colab() -> None:
        shutil.rmtree(COLAB, ignore_errors=True)
        pip_install("--no-deps", "--target", COLAB, "--requirement", COLAB_PACKAGES)

    once("colab", COLAB_PACKAGES.read_text("utf-8"), install_colab)


def has_chromium() -> bool:
    return bool(shutil.which("chromium") or shutil.which("chromium-browser"))


def install_debians_browsers() -> None:
    missing = [] if has_chromium() else ["chromium"]
    missing += [] if shutil.which("firefox") else ["firefox-esr"]
    is_debian = sys.platform == "linux" and platform.freedesktop_os_release()["ID"] == "debian"
    if missing and is_debian and (IS_ROOT or shutil.which("sudo")):
        apt = ["apt-get"] if IS_ROOT else ["sudo", "apt-get"]
        quietly(*apt, "update", "-qq")
        quietly(*apt, "install", "-qq", "--no-install-recommends", *missing, "fonts-liberation")
    if not shutil.which("firefox"):
        sys.exit("The tests need Firefox. Install it, and put the program named firefox on PATH.")


def lint() -> None:
    quietly(PROGRAMS / "ruff", "check")
    quietly(PROGRAMS / "ruff", "format", "--check")
    quietly(PROGRAMS / "mypy")
    quietly(PROGRAMS / "lint-imports")
    quietly(PYTHON, "scripts/contract.py", "--check")
    for script in ("lint", "fresh", "test"):
        quietly(NPM, "run", "--silent", script, folder=FRONT_END)


def bounds() -> None:
    """Its machine code has a cache of its own, or it would push the ordinary code out."""
    cache = str(FOLDER / "bounds-checked")
    files = "tests/environments/bounds.py", "tests/kernels/test_tile.py", "tests/kernels/trees"
    pytest(*files, NUMBA_BOUNDSCHECK="1", NUMBA_CACHE_DIR=cache)


def tests() -> None:
    run(PYTHON, "-m", "pytest", "--numprocesses=2", "--dist=loadgroup", "--quiet")


def colab() -> None:
    """Colab's packages come first on the paths of Python and Jupyter, and so hide the newer ones."""
    files = "tests/environments/colab.py", "tests/widgets/test_threads.py"
    old_warnings = "-Wignore::DeprecationWarning"  # These libraries warn about one another.
    options = old_warnings, "--numprocesses=2", "--dist=loadfile"
    pytest(*files, *options, PYTHONPATH=str(COLAB), JUPYTER_PATH=str(COLAB / "share/jupyter"))


def polars() -> None:
    """Python sees only a folder of links to the installed packages, without pandas and PyArrow."""
    ask = "import sysconfig; print(sysconfig.get_path('purelib'))"
    installed = Path(subprocess.check_output([PYTHON, "-c", ask], text=True).strip())
    with TemporaryDirectory() as links:
        for package in installed.iterdir():
            if not package.name.startswith(("pandas", "pyarrow")):
                Path(links, package.name).symlink_to(package)
        quietly(
            PYTHON, "-S", "-m", "pytest", "--quiet", "tests/environments/polars_alone.py", PYTHONPATH=links
        )


def side_by_side(*steps: Callable[[], None]) -> None:
    with ThreadPoolExecutor() as pool:
        for running in [pool.submit(step) for step in steps]:
            running.result()


# The steps of a round share two cores. The last round uses the kernels that the tests have compiled.
ROUNDS = [(lint, bounds), (tests,), (colab, polars)]


def main(wanted: list[str]) -> None:
    names = [step.__name__ for steps in ROUNDS for step in steps]
    if unknown := [name for name in wanted if name not in names]:
        sys.exit(f"There is no step named {unknown[0]}. The steps are {', '.join(names)}.")
    install_front_end = partial(quietly, NPM, "ci", "--no-audit", "--no-fund", folder=FRONT_END)
    side_by_side(install_python_packages, install_debians_browsers, install_front_end)
    if not has_chromium():
        run(PYTHON, "-m", "playwright", "install", "--with-deps", "chromium")
    for steps in ROUNDS:
        side_by_side(*(step for step in steps if step.__name__ in (wanted or names)))


if __name__ == "__main__":
    main(sys.argv[1:])
