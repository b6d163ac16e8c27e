"""Follows the recipes of docs/architecture.md on a copy of the project."""

import os
import re
import shutil
from functools import partial
from pathlib import Path

from tests.processes import run_python

ROOT = Path(__file__).parents[1]


def copy_project(copy, *folders):
    """Returns a function that runs Python on the copy."""
    for folder in folders:
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("node_modules"))
    return partial(run_python, folder=copy, PYTHONPATH=f"{copy / 'widget'}{os.pathsep}{ROOT}")


def manuals_blocks():
    """The language, path and content of each block of code that starts with its file's path."""
    text = (ROOT / "docs/architecture.md").read_text("utf-8")
    return re.findall(r"^```(py|tsx|diff)\n ?(?:#|//) (\S+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def follow(blocks, copy):
    """In a diff, each new line goes before the line that follows it."""
    for language, path, content in blocks:
        if language == "diff":
            additions = re.findall(r"^\+(.*\n) (.*\n)", content, re.MULTILINE)
            content = (copy / path).read_text("utf-8")
            for new, following in additions:
                assert content.count(following) == 1
                content = content.replace(following, new + following)
        (copy / path).write_text(content, "utf-8")
