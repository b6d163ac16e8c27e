"""Python in a new process, which finds the modules that this one does."""

import os
import subprocess
import sys

PATIENCE_SECONDS = 300


def environment(**variables):
    """This process's variables, with some changed. One that is None is left out."""
    merged = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)} | variables
    return {name: str(value) for name, value in merged.items() if value is not None}


def run_python(code, *arguments, folder=None, **variables):
    """Returns what the code prints. It must succeed, with no word on stderr."""
    done = subprocess.run(
        [sys.executable, "-", *arguments],
        input=code,
        cwd=folder,
        env=environment(PYTHONUTF8=1, **variables),
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE_SECONDS,
    )
    assert (done.returncode, done.stderr) == (0, ""), done.stdout + done.stderr
    return done.stdout
