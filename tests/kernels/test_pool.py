import threading

import pytest

from clusterlab._kernels import pool
from clusterlab._kernels.progress import watching


@pytest.mark.parametrize(
    ("count", "expected"), [(0, []), (3, [(0, 3)]), (4, [(0, 4)]), (9, [(0, 4), (4, 8), (8, 9)])]
)
def test_spans_cover_the_range_in_order(count, expected):
    assert pool.map_spans(lambda start, stop: (start, stop), count, span=4) == expected


def test_an_error_on_a_helper_thread_reaches_the_caller(monkeypatch):
    monkeypatch.setattr(pool, "THREADS", 2)
    caller, both_started = threading.current_thread(), threading.Barrier(2, timeout=30)

    def task(start, stop):
        both_started.wait()
        if threading.current_thread() is not caller:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        pool.map_spans(task, 2, span=1)


@pytest.mark.parametrize("count", [1, 50])
def test_a_watcher_cancels_before_the_next_span(count, monkeypatch):
    monkeypatch.setattr(pool, "THREADS", 1)
    begun = []

    def cancel(_):
        raise InterruptedError

    with watching(cancel), pytest.raises(InterruptedError):
        pool.map_spans(lambda start, stop: begun.append(start), count, span=1)
    assert begun == []
