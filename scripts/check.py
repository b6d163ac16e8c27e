"""Run every linter, type checker and test. Needs Python and Node, and installs the rest."""

import os
import platform
import shutil
import sys

from environment import PROGRAMS, PYTHON, ROOT, install, run

FRONT_END = ROOT / "js"


def install_chromium() -> None:
    if shutil.which("chromium") or shutil.which("chromium-browser"):
        return
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    if is_root and sys.platform == "linux" and platform.freedesktop_os_release()["ID"] == "debian":
        run("apt-get", "update", "-qq")
        run("apt-get", "install", "-qq", "--no-install-recommends", "chromium", "fonts-liberation")
    else:
        run(PYTHON, "-m", "playwright", "install", "--with-deps", "chromium")


def main() -> None:
    npm = shutil.which("npm") or sys.exit("The tests need Node 20 or later, with npm on PATH.")
    install("test")
    install_chromium()
    run(npm, "ci", "--no-audit", "--no-fund", folder=FRONT_END)

    run(PROGRAMS / "ruff", "check")
    run(PROGRAMS / "ruff", "format", "--check")
    run(PROGRAMS / "mypy")
    run(PROGRAMS / "lint-imports")
    run(PYTHON, "scripts/contract.py", "--check")
    for script in ("lint", "fresh", "test"):
        run(npm, "run", "--silent", script, folder=FRONT_END)
    run(PYTHON, "-m", "pytest", "--numprocesses=2", "--dist=loadgroup", "--quiet")


if __name__ == "__main__":
    main()
