"""What lets two workers finish together: whole files, the longest first, by their recorded durations."""

import json
import math
import os
from collections import Counter
from pathlib import Path

import pytest

# Idle threads of OpenMP and OpenBLAS spin, on a core that another test needs. Both read these as they load.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")

DURATIONS = Path(__file__).with_name("durations.json")
FIRST = ["scripts/steps.py", "tests/kernels/test_every_kernel.py"]
"""While one worker lints, the other compiles the kernels for both, so that none is compiled twice."""


def pytest_addoption(parser):
    parser.addoption("--record-durations", action="store_true", help=f"write them to {DURATIONS.name}")


def file_of(test):
    return test.nodeid.partition("::")[0]


def pytest_collection_modifyitems(config, items):
    if hasattr(config, "workerinput"):
        seconds = json.loads(DURATIONS.read_text())
        # A file with no record may be long.
        items.sort(key=lambda item: (file_of(item) not in FIRST, -seconds.get(file_of(item), math.inf)))


def pytest_terminal_summary(terminalreporter, config):
    if not config.getoption("record_durations"):
        return
    measured = Counter()
    for reports in terminalreporter.stats.values():
        for report in reports:
            if isinstance(report, pytest.TestReport):
                measured[file_of(report)] += report.duration
    seconds = json.loads(DURATIONS.read_text()) | measured
    kept = {name: round(each, 1) for name, each in seconds.items() if (config.rootpath / name).exists()}
    DURATIONS.write_text(json.dumps(kept, indent=2, sort_keys=True) + "\n")
