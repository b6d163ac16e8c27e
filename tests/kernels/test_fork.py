"""A child inherits its parent's locks, but not the threads that would release them."""

import os
from pathlib import Path

import pytest

import clusterlab
from tests.processes import run_python

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows cannot fork")

# The other thread stops inside ``busy`` until a fork has begun. Hooks run latest first, so ours leads.
SCRIPT = """
import os, signal, threading
from clusterlab._methods.kmeans import kmeans

arrived, forking, forked = threading.Event(), threading.Event(), threading.Event()
os.register_at_fork(before=forking.set, after_in_parent=forked.set)

def pause(until=forking):
    arrived.set()
    until.wait()
{}
other = threading.Thread(target=busy)
other.start()
arrived.wait()
if os.fork() == 0:
    signal.alarm(120)
    os._exit(kmeans([0, 1, 2, 10, 11, 12], 2).inertia != 4)
assert os.wait()[1] == 0, "The child hung or failed."
other.join()
assert kmeans([0, 1, 2, 10, 11, 12], 2).inertia == 4
"""
BUSY = {
    "compiling": """
from clusterlab._kernels.jit import kernel, on_compile
def busy():
    with on_compile(pause):
        kernel(lambda x: x + 1)(1)
""",
    "freeing compiled code": """
from llvmlite.binding import ffi
def busy():
    with ffi.lib._lock:
        pause()
        forked.wait(0.2)  # This ends at once if the fork does not wait for the lock.
""",
    "running kernels": """
from clusterlab._kernels.pool import map_spans
both = threading.Barrier(2)
def busy():
    map_spans(lambda *_: (both.wait(), pause(until=forked)), 2, span=1)
""",
}


@pytest.mark.parametrize("activity", BUSY)
def test_a_child_computes_whatever_another_thread_was_doing(activity):
    run_python(SCRIPT.format(BUSY[activity]), NUMBA_NUM_THREADS=2)


def test_no_class_has_pythons_own_cached_property():
    """In Python 3.11 each has one lock for all instances, which a fork can leave held."""
    sources = [path for path in Path(clusterlab.__file__).parent.rglob("*.py") if path.name != "_cached.py"]
    assert sources
    assert not [path.name for path in sources if "cached_property" in path.read_text("utf-8")]
