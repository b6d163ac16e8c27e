"""Run every linter, type checker and test. Needs Python and Node, and installs the rest.

Arguments name the steps to run, of lint, bounds, tests, colab, polars and cells. With none, all of them run.
Options, such as --exitfirst, go on to pytest.
"""

import platform
import shutil
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from environment import FOLDER, IS_ROOT, PYTHON, ROOT, install, once, pip_install, run

FRONT_END = ROOT / "js"
OVERLAYS = ("colab", "cells")
"""Each is a list in tests/environments of packages that one step lays over the others."""
NPM = shutil.which("npm") or sys.exit("The tests need Node 20 or later, with npm on PATH.")

STEPS = {
    "lint": ["scripts/steps.py::test_lint", "scripts/steps.py::test_lint_of_the_front_end"],
    "bounds": ["scripts/steps.py::test_bounds"],
    "tests": ["tests"],
    "colab": ["scripts/steps.py::test_colab"],
    "polars": ["scripts/steps.py::test_polars"],
    "cells": ["scripts/steps.py::test_cells"],
}
QUEUE = "--numprocesses=2", "--dist=loadfile", "--no-loadscope-reorder"
"""Two workers take whole files, in the order that tests/conftest.py gives them."""

quietly = partial(run, holds_output=True)


def install_python_packages() -> None:
    install("test")

    def install_overlay(folder: Path, packages: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        pip_install("--no-deps", "--target", folder, "--requirement", packages)

    for name in OVERLAYS:
        packages = ROOT / f"tests/environments/{name}.txt"
        once(name, packages.read_text("utf-8"), partial(install_overlay, FOLDER / name, packages))


def has_chromium() -> bool:
    return any(map(shutil.which, ["chromium-headless-shell", "chromium", "chromium-browser"]))


def install_debians_browsers() -> None:
    missing = [] if has_chromium() else ["chromium-headless-shell"]
    missing += [] if shutil.which("firefox") else ["firefox-esr"]
    is_debian = sys.platform == "linux" and platform.freedesktop_os_release()["ID"] == "debian"
    if missing and is_debian and (IS_ROOT or shutil.which("sudo")):
        apt = ["apt-get"] if IS_ROOT else ["sudo", "apt-get"]
        quietly(*apt, "update", "-qq")
        quietly(*apt, "install", "-qq", "--no-install-recommends", *missing, "fonts-liberation")
    if not shutil.which("firefox"):
        sys.exit("The tests need Firefox. Install it, and put the program named firefox on PATH.")


def side_by_side(*steps: Callable[[], None]) -> None:
    with ThreadPoolExecutor() as pool:
        for running in [pool.submit(step) for step in steps]:
            running.result()


def main(arguments: list[str]) -> None:
    options = [each for each in arguments if each.startswith("-")]
    wanted = [each for each in arguments if each not in options] or list(STEPS)
    if unknown := [name for name in wanted if name not in STEPS]:
        sys.exit(f"There is no step named {unknown[0]}. The steps are {', '.join(STEPS)}.")
    install_front_end = partial(quietly, NPM, "ci", "--no-audit", "--no-fund", folder=FRONT_END)
    side_by_side(install_python_packages, install_debians_browsers, install_front_end)
    if not has_chromium():
        run(PYTHON, "-m", "playwright", "install", "--with-deps", "chromium")
    places = [place for name in STEPS if name in wanted for place in STEPS[name]]
    run(PYTHON, "-m", "pytest", *QUEUE, "--quiet", "--durations=10", *options, *places)


if __name__ == "__main__":
    main(sys.argv[1:])
