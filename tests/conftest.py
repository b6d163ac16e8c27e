"""Keeps the tests from work that none of them asks for, and has two workers finish together."""

import json
import math
import os
from collections import Counter
from pathlib import Path
from weakref import WeakSet

import pytest
from ipywidgets import Widget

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


@pytest.fixture(autouse=True)
def _close_widgets():
    """An open one may go on computing. Those of a module's fixtures were made earlier, and stay open."""
    made = WeakSet()
    Widget.on_widget_constructed(made.add)
    yield
    Widget.on_widget_constructed(None)
    for widget in list(made):
        widget.close()


@pytest.fixture(autouse=True)
def _open_only_marked_panels(request, monkeypatch):
    if marker := request.node.get_closest_marker("panels"):
        from clusterlab._widgets.explorer import widget

        closed = marker.kwargs.get("but")
        panels = [each for each in widget.OPEN_AT_FIRST if each not in closed] if closed else marker.args
        monkeypatch.setattr(widget, "OPEN_AT_FIRST", panels)
