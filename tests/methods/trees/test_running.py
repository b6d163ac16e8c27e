"""Threads, processes, progress and memory."""

import multiprocessing
import tracemalloc
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from clusterlab._kernels import pool
from clusterlab._kernels.progress import watching
from clusterlab._methods.trees import LINKAGES, linkage

# A lattice, on which any dependence on the order of work would break ties differently.
TIED = np.random.default_rng(0).integers(12, size=(4000, 4)) * 1.0

each_method = pytest.mark.parametrize("method", LINKAGES)


@each_method
def test_the_thread_count_changes_nothing(method, monkeypatch):
    expected = linkage(TIED, method)
    for threads in (1, 2, 8):
        with ThreadPoolExecutor(threads) as helpers:
            monkeypatch.setattr(pool, "THREADS", threads)
            monkeypatch.setattr(pool, "_helpers", helpers)
            np.testing.assert_array_equal(linkage(TIED, method), expected)


def all_trees(mapper=map):
    return list(mapper(linkage, [TIED] * len(LINKAGES), LINKAGES))


def test_calls_from_several_threads_at_once():
    with ThreadPoolExecutor(len(LINKAGES)) as callers:
        np.testing.assert_array_equal(all_trees(callers.map), all_trees())


def test_calls_after_a_fork():
    expected = all_trees()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*fork", DeprecationWarning)
        with multiprocessing.get_context("fork").Pool(1) as child:
            np.testing.assert_array_equal(child.apply_async(all_trees).get(60), expected)


@each_method
def test_progress_rises_and_can_cancel(method):
    reports = []
    with watching(reports.append):
        linkage(TIED, method)
    fractions = [fraction for fraction in reports if fraction is not None]
    assert len(set(fractions)) > 3
    assert -1e-9 <= fractions[0] <= fractions[-1] <= 1
    assert np.diff(fractions).min() > -1e-9

    def cancel_midway(fraction):
        if fraction and fraction > 0.3:
            raise InterruptedError

    with watching(cancel_midway), pytest.raises(InterruptedError):
        linkage(TIED, method)


@each_method
@pytest.mark.parametrize("shape", ["cloud", "chain"])
def test_memory_is_a_fraction_of_all_distances(method, shape):
    rows = np.random.default_rng(1).normal(size=(8000, 2))
    if shape == "chain":
        rows[:, 0] = 10 * np.arange(8000).cumsum()
    linkage(rows, method)  # Compiling takes memory too.
    tracemalloc.start()
    linkage(rows, method)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8000**2 / 2 * 8 / 10
