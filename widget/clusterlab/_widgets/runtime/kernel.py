"""What widgets need from the IPython kernel, when there is one."""

import signal
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any

from IPython import get_ipython

from clusterlab._widgets.runtime.worker import WORKERS


def shows_updates_from_threads() -> bool:
    """Colab shows nothing that a background thread sends, and Pyodide has no threads."""
    return "google.colab" not in sys.modules and sys.platform != "emscripten"


def mishandles_buffers() -> bool:
    """Colab loses the buffers of a new widget, and VS Code writes out each byte of one as a number."""
    return "google.colab" in sys.modules or "__vsc_ipynb_file__" in getattr(get_ipython(), "user_ns", ())


def is_unattended() -> bool:
    """Whether a program such as nbconvert runs this cell. It takes no input, and saves when the cells end."""
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if hasattr(kernel, "get_parent") else {}  # type: ignore[union-attr]
    return request.get("content", {}).get("allow_stdin") is False


def at_end_of_cell(callback: Callable[[], None]) -> None:
    """Call back once, after the running cell has shown its output and before the kernel goes idle."""
    shell = get_ipython()
    if shell is None:
        return

    def once() -> None:
        shell.events.unregister("post_execute", once)
        callback()

    shell.events.register("post_execute", once)


def running_cell() -> Callable[[], AbstractContextManager[Any]]:
    """A way back into the running cell. marimo refuses a widget that no cell owns, as one made on a click."""
    marimo = sys.modules.get("marimo._runtime.context")
    context = marimo and marimo.safe_get_context()
    return partial(context.with_cell_id, context.cell_id) if context and context.cell_id else nullcontext


def stop_on_interrupt() -> None:
    """Let "Interrupt kernel" reach the workers while no cell runs, when ipykernel ignores it."""
    kernel = getattr(get_ipython(), "kernel", None)
    # ipykernel installs this saved handler each time it finishes a request.
    if getattr(kernel, "saved_sigint_handler", None) is signal.SIG_IGN:
        kernel.saved_sigint_handler = _stop_all  # type: ignore[union-attr]


def _stop_all(*_: Any) -> None:
    for worker in list(WORKERS):
        worker.stop()
