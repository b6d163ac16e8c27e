"""The checkout's own virtual environment, which the other scripts make on first use."""

# An old Python must get as far as the message that it is too old.
from __future__ import annotations

import os
import subprocess
import sys
import venv
from collections.abc import Callable
from pathlib import Path
from time import monotonic

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / ".venv"
PROGRAMS = FOLDER / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / "python"
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


def run(*command: str | Path, folder: Path = ROOT, holds_output: bool = False, **variables: str) -> None:
    """Run a command, and end this script if it fails.

    With ``holds_output`` its output comes in one piece at the end, so that several can run side by side.
    """
    title = " ".join(["$", *(f"{name}={value}" for name, value in variables.items()), *map(str, command)])
    variables["PATH"] = os.pathsep.join([str(PROGRAMS), os.environ["PATH"]])
    # Container images often set this, and every process would then compile each module that it imports.
    variables["PYTHONDONTWRITEBYTECODE"] = ""
    if not holds_output:
        print(title, flush=True)
    start = monotonic()
    result = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | variables,
        stdout=subprocess.PIPE if holds_output else None,
        stderr=subprocess.STDOUT if holds_output else None,
        errors="replace",
    )
    if holds_output:
        print(f"{title}  # {monotonic() - start:.0f} s\n{result.stdout}", end="", flush=True)
    if result.returncode:
        sys.exit(f"Failed: {title}")


def pip_install(*arguments: str | Path) -> None:
    # Compiling every module takes most of pip's time, and Python compiles the few that it imports.
    run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile", *arguments)


def once(name: str, wanted: str, work: Callable[[], None]) -> None:
    """Do the work, unless it has been done since ``wanted`` last changed."""
    receipt = FOLDER / f"{name}.installed"
    if not receipt.exists() or receipt.read_text("utf-8") != wanted:
        work()
        receipt.write_text(wanted, "utf-8")


def install(extra: str) -> None:
    """Install the checkout with an extra."""
    if sys.version_info < (3, 11):
        sys.exit(f"clusterlab needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    # A first attempt that was cut short, or that lacked Debian's python3-venv, leaves a folder with no pip.
    if not any(PROGRAMS.glob("pip*")):
        venv.create(FOLDER, with_pip=True, symlinks=os.name != "nt")
    wanted = (ROOT / "pyproject.toml").read_text("utf-8")
    once(extra, wanted, lambda: pip_install("--editable", f".[{extra}]"))
