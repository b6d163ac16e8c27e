"""Where in the user's notebook or script a call or a read is made."""

import linecache
import re
import sys
from types import FrameType

from IPython import get_ipython

from clusterlab._analysis.document.session.journal import Site
from clusterlab._analysis.identity.marks import digest
from clusterlab._widgets.runtime.worker import is_worker_thread

_LITERALS = re.compile(r"""(["']).*?\1|\b\d[\d.]*|\s""")


class Sites:
    """A cell is a notebook's, or else the function or the script that made the explorer."""

    def __init__(self, opener: FrameType) -> None:
        self._code, self._variables = opener.f_code, opener.f_globals

    def here(self) -> Site | None:
        """None for what is no part of the program's run, such as a linked slider's assignment."""
        shell = get_ipython()
        kernel = getattr(shell, "kernel", None)
        request = kernel.get_parent() if hasattr(kernel, "get_parent") else {}  # type: ignore[union-attr]
        if is_worker_thread() or request.get("msg_type", "execute_request") != "execute_request":
            return None
        frame: FrameType | None = sys._getframe(1)
        while frame and not self._is_cell(frame):
            frame = frame.f_back
        cell = request.get("metadata", {}).get("cellId")
        turn = shell.execution_count if shell else frame and frame.f_code
        return Site(turn, cell if isinstance(cell, str) else None, frame and _digest_line(frame))

    def _is_cell(self, frame: FrameType) -> bool:
        is_top = frame.f_code.co_name == "<module>" and frame.f_globals is self._variables
        return is_top or frame.f_code is self._code


def _digest_line(frame: FrameType) -> str:
    text = linecache.getline(frame.f_code.co_filename, frame.f_lineno)
    return digest(_LITERALS.sub("", text) or repr((frame.f_code.co_names, frame.f_lineno)))[:8]
