"""How kernels are compiled: serial, free of the GIL, and cached on disk.

Numba's own ``parallel=True`` can abort the process when two threads call a kernel at once, so
kernels are serial and ``pool`` spreads them over threads.
"""

import gc
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import current_thread
from typing import Any, TypeVar, cast

from llvmlite.binding import ffi
from numba import njit
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock

from clusterlab._kernels.disk_cache import cache_on_disk

Function = TypeVar("Function", bound=Callable[..., Any])

# _nrt is Numba's private switch for reference counting, which costs more than the arithmetic in inner
# loops. Without it a function cannot allocate arrays, nor return ones it was not given.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
_INLINED = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}

# A fork waits for the compiler, or the child would inherit its locks held and its state half changed.
if hasattr(os, "register_at_fork"):
    for _lock in ffi.lib._lock._lock, global_compiler_lock:  # The last is taken first, as in a compilation.
        os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


@contextmanager
def _uncollected() -> Iterator[None]:
    """The compiler makes so many objects that looking for garbage would take an eighth of its time."""
    with global_compiler_lock:
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            yield
        finally:
            if was_collecting:
                gc.enable()


def kernel(function: Function) -> Function:
    """Compile a loop that Python calls. It allocates nothing: callers pass its scratch space."""
    dispatcher = njit(**_OPTIONS)(function)
    cache_on_disk(dispatcher, function)
    dispatcher.compile = _uncollected()(dispatcher.compile)
    return cast(Function, dispatcher)


def helper(function: Function) -> Function:
    """Compile a piece of a kernel, to be inlined where it is called. Python cannot call it."""
    return cast(Function, njit(**_INLINED)(function))


def summing_helper(function: Function) -> Function:
    """A ``helper`` whose sums may be reordered, which lets the compiler use vectors for them."""
    return cast(Function, njit(fastmath={"reassoc", "contract"}, **_INLINED)(function))


@contextmanager
def on_compile(callback: Callable[[], None]) -> Iterator[None]:
    """Call back when this thread starts to compile a kernel, which a warm disk cache never does."""
    thread = current_thread()

    class Listener(event.Listener):
        def on_start(self, _: event.Event) -> None:
            if current_thread() is thread:
                callback()

        def on_end(self, _: event.Event) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield
