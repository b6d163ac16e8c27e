"""How long computations report progress and get cancelled, with no argument threaded through them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[float | None], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def checkpoint(fraction: float | None = None) -> None:
    """Tell this thread's watcher how much is done, if that is known. The watcher may raise."""
    if watcher := _watcher.get():
        watcher(fraction)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Send this thread's checkpoints to a watcher, which cancels the work by raising."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def portion(start: float, stop: float) -> Iterator[None]:
    """Count the enclosed work as the part from ``start`` to ``stop`` of the whole."""
    outer = _watcher.get()

    def rescale(fraction: float | None) -> None:
        if outer:
            outer(None if fraction is None else start + fraction * (stop - start))

    with watching(rescale):
        checkpoint(0.0)
        yield
