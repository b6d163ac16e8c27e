"""The checkout's own virtual environment, which the other scripts make on first use."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / ".venv"
PROGRAMS = FOLDER / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / "python"


def run(*command: str | Path, folder: Path = ROOT) -> None:
    """Run a command, and end this script if it fails."""
    print("$", *command, flush=True)
    path = os.pathsep.join([str(PROGRAMS), os.environ["PATH"]])
    if status := subprocess.call(command, cwd=folder, env=os.environ | {"PATH": path}):
        sys.exit(status)


def install(extra: str) -> None:
    """Install the checkout with an extra, unless that was done since pyproject.toml last changed."""
    receipt, wanted = FOLDER / f"{extra}.installed", (ROOT / "pyproject.toml").read_bytes()
    if receipt.exists() and receipt.read_bytes() == wanted:
        return
    if not PROGRAMS.exists():
        venv.create(FOLDER, with_pip=True)
    run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".[{extra}]")
    receipt.write_bytes(wanted)
