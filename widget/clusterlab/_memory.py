"""How much memory this process may use."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

import psutil

ROOT = Path("/")

# By the controllers that /proc/self/cgroup names: none in version 2 of control groups, "memory" in version 1.
_LIMIT_FILES = {"": "memory.max", "memory": "memory.limit_in_bytes"}


@cache
def machine_memory() -> float:
    """In bytes: the installed memory, or a container's or batch job's limit if that is lower."""
    limits = [psutil.virtual_memory().total]
    for file in _limit_files():
        with suppress(OSError, ValueError):  # A group with no limit has no file, or says "max".
            limits.append(int(file.read_text()))
    return min(limits)


def _limit_files() -> Iterator[Path]:
    """Those of this process's control group and of each group around it, since all of them apply."""
    with suppress(OSError):  # Only Linux has control groups.
        for line in os.fsdecode((ROOT / "proc/self/cgroup").read_bytes()).splitlines():
            _, controller, path = line.split(":", 2)
            if controller in _LIMIT_FILES:
                group = PurePosixPath(path.lstrip("/"))
                for each in (group, *group.parents):
                    yield ROOT / "sys/fs/cgroup" / controller / each / _LIMIT_FILES[controller]
