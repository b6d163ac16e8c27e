"""The one thread pool that runs kernels. ``NUMBA_NUM_THREADS`` sets its size.

Work is cut into spans whose bounds never depend on the number of threads, and results come back in
span order. So sums, and the labels that follow from them, are the same with any number of threads.
"""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeVar

from numba import config

from clusterlab._kernels.progress import checkpoint

Result = TypeVar("Result")

THREADS: int = config.NUMBA_NUM_THREADS

_helpers: ThreadPoolExecutor


def _start() -> None:
    global _helpers
    _helpers = ThreadPoolExecutor(max(1, THREADS - 1), thread_name_prefix="clusterlab-kernel")


_start()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start)  # A child inherits the pool, but not its threads.


def map_spans(
    task: Callable[..., Result], count: int, *arguments: Any, span: int, report: bool = False
) -> list[Result]:
    """Call ``task(start, stop, *arguments)`` on consecutive spans of ``range(count)``, in parallel.

    Waking a thread costs about 60 microseconds, so a span should be worth several times that. A
    single span runs inline. The work can be cancelled between spans, and with ``report`` the share
    of spans begun counts as progress.
    """
    if 0 < count <= span:
        checkpoint(0.0 if report else None)
        return [task(0, count, *arguments)]

    waiting = deque(range(0, count, span))
    n_spans = len(waiting)
    results: list[Any] = [None] * n_spans

    def take_spans(before_each: Callable[[], None] = lambda: None) -> None:
        while True:
            before_each()
            start = None
            with suppress(IndexError):
                start = waiting.popleft()
            if start is None:
                return
            results[start // span] = task(start, min(start + span, count), *arguments)

    helpers = [_helpers.submit(take_spans) for _ in range(min(THREADS, n_spans) - 1)]
    try:
        take_spans(lambda: checkpoint(1 - len(waiting) / max(1, n_spans) if report else None))
    finally:
        # Helpers that another caller keeps busy are not waited for: this thread did their share.
        waiting.clear()
        started = [helper for helper in helpers if not helper.cancel()]
        wait(started)
    for helper in started:
        helper.result()
    return results
