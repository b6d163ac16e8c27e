"""A session file's content: the present work, and earlier work that did not come back whole."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from clusterlab._analysis.document.session import version1
from clusterlab._analysis.document.session.reopening import MOST_ARRAYS, Reopened, Saved
from clusterlab._analysis.document.session.work import Work
from clusterlab._analysis.identity.tables import TableRecord
from clusterlab._analysis.run import Run
from clusterlab._files import codec
from clusterlab._files.disk import Document, Format
from clusterlab._files.errors import within
from clusterlab._files.sharing import share, unshare

FORMAT = Format("session", 2)

_MOST_EARLIER = 5


@dataclass(frozen=True, eq=False)
class Shelf:
    """Each piece of work is held as JSON, so that one for another table is written back untouched."""

    chosen: Saved | None = None
    """The one that suits the explorer best, and the latest of equals."""
    as_found: Any = None
    others: tuple[Any, ...] = ()
    is_latest: bool = True

    def reopen(self, lent: Mapping[str, Any]) -> Reopened | None:
        reopened = self.chosen.reopen(lent) if self.chosen else None
        if not reopened or self.is_latest:
            return reopened
        remark = (
            "This is the work for this table and these arguments. The file also keeps later work on others."
        )
        return replace(reopened, run=replace(reopened.run, remarks=(remark, *reopened.run.remarks)))

    def write(self, work: Any, *, keeps_chosen: bool) -> Document:
        earlier = [*[self.as_found] * keeps_chosen, *self.others][:_MOST_EARLIER]
        content, arrays = share({"work": work, "earlier": earlier})
        return content | {"arrays": arrays}


@dataclass(frozen=True, eq=False)
class _Content:
    work: dict[str, object]
    earlier: list[dict[str, object]]


def read_shelf(document: Document, start: Run, n_bytes: int) -> Shelf:
    """Raises ValueError if it is damaged."""
    if document["version"] == 1:
        found: list[Any] = [document]
    else:
        with within("arrays"):
            arrays = codec.read(document.get("arrays"), list[object])
        content = codec.read(
            unshare({name: document.get(name) for name in ("work", "earlier")}, arrays), _Content
        )
        found = [content.work, *content.earlier[:_MOST_EARLIER]]
    pieces = [(_read_work(data, start, n_bytes), data) for data in found]
    chosen, as_found = max(pieces, key=lambda piece: piece[0].fit)
    others = (data for saved, data in pieces if saved is not chosen and not saved.work.is_empty)
    return Shelf(chosen, as_found, tuple(others), chosen is pieces[0][0] or pieces[0][0].work.is_empty)


def _read_work(data: dict[str, Any], start: Run, n_bytes: int) -> Saved:
    if data.get("version") == 1:
        return version1.migrate(data, start, n_bytes)
    # An order of rows takes over a byte for each, so a file cannot claim many more rows than it has bytes.
    with within("table"):
        table = codec.read(data.get("table"), TableRecord, limit=2 * n_bytes)
    rest = {name: part for name, part in data.items() if name != "table"}
    return Saved(codec.read(rest, Work, limit=MOST_ARRAYS * table.n_rows), table, start)
