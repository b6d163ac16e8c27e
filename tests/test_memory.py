import os

import numpy as np
import pytest

import clusterlab as cl
from clusterlab import _memory

INSTALLED = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
UNLIMITED = "9223372036854771712"
MACHINES = {
    "docker": ("0::/", {"memory.max": "5000"}, 5000),
    "docker, no limit": ("0::/", {"memory.max": "max"}, INSTALLED),
    "a limit above the machine's": ("0::/", {"memory.max": 2 * INSTALLED}, INSTALLED),
    "a batch job's step": (
        "0::/job:1/step",
        {"job:1/step/memory.max": "max", "job:1/memory.max": 7000, "other/memory.max": 10},
        7000,
    ),
    "version 1, seen from inside": (
        "5:cpu,cpuacct:/docker/a\n4:memory:/docker/a\n0::/",
        {"memory/memory.limit_in_bytes": 6000},
        6000,
    ),
    "version 1, nested": (
        "4:memory:/job",
        {"memory/memory.limit_in_bytes": UNLIMITED, "memory/job/memory.limit_in_bytes": 8000},
        8000,
    ),
    "not Linux": (None, {}, INSTALLED),
}


@pytest.fixture
def pretend(tmp_path, monkeypatch):
    def write(groups, limits):
        files = {f"sys/fs/cgroup/{name}": limit for name, limit in limits.items()}
        for name, text in (files | ({"proc/self/cgroup": groups} if groups else {})).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")
        monkeypatch.setattr(_memory, "ROOT", tmp_path)
        _memory.machine_memory.cache_clear()

    yield write
    _memory.machine_memory.cache_clear()


@pytest.mark.parametrize(("groups", "limits", "expected"), MACHINES.values(), ids=MACHINES)
def test_the_lowest_limit_counts(pretend, groups, limits, expected):
    pretend(groups, limits)
    assert _memory.machine_memory() == expected


def test_a_system_without_sysconf_such_as_windows_has_a_limit_too(pretend, monkeypatch):
    monkeypatch.delattr(os, "sysconf")
    pretend(None, {})
    assert _memory.machine_memory() == INSTALLED


def test_work_that_a_container_cannot_hold_is_refused(pretend):
    pretend("0::/", {"memory.max": 200_000_000})
    with pytest.raises(MemoryError, match=r"needs 0\.4 GB.*container has 0\.2 GB"):
        cl.linkage(np.random.default_rng(0).normal(size=(10_000, 2)), "average", metric="manhattan")
    with pytest.raises(ValueError, match=r"need 0\.2 GB.*container has 0\.2 GB"):
        cl.ClusterExplorer(np.broadcast_to(1.0, (100_000, 100)))
