"""The report, for the browser to download. It is made only when asked for."""

from typing import TypedDict

from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import stage
from clusterlab._analysis.run import Run
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.requests import Refusal


class Report(TypedDict):
    ticket: str
    html: str


class _Order:
    """A run, keyed by the request, so that later changes do not make the report again."""

    def __init__(self, run: Run) -> None:
        self.run, self.key = run, run.queries.get("_report")


def report(order: _Order) -> Report | None:
    return order.key and Report(ticket=order.key, html=_write(order.run.space, order))


def order_report(session: Session, *, ticket: str | None) -> None:
    """No ticket ends the order, so that a saved notebook does not hold the report."""
    if ticket and not session.run.shown.clustering.count:
        raise Refusal("There are no clusters to report.")
    session.change(lambda run: run.querying("_report", ticket))


@stage("Writing the report")
def _write(space: FittedSpace, order: _Order) -> str:
    from clusterlab._widgets.export.report import write_report  # Matplotlib takes half a second to import.

    return write_report(order.run)


VIEW = View(
    "_report", lambda run: (_Order(run),), report, "toolbar", requests=[order_report], is_saved="never"
)
