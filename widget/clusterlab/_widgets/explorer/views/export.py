"""The code on the Export sheet. It is sent before the sheet is opened, so that it outlives the kernel."""

from clusterlab._analysis.core.stages import keys_of
from clusterlab._analysis.document.code.writing import write_code
from clusterlab._analysis.run import Run
from clusterlab._widgets.explorer.view import View

LONGEST_SENT = 1_000_000


class _Written:
    """A run, keyed by the parts that its code depends on."""

    def __init__(self, run: Run) -> None:
        self.run, self.key = run, keys_of(run.outcome, run.state.settings, run.state.names, run.grouping)


def code(written: _Written) -> str:
    text = write_code(written.run)
    return (
        text if len(text) <= LONGEST_SENT else "# This code is too long to show. Call w.to_code() for it.\n"
    )


VIEWS = [View("_code", lambda run: (_Written(run),), code, "toolbar", is_saved="never")]
