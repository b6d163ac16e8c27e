"""What Python asks of an explorer. With a session file, ``saving.replay`` takes these over."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from clusterlab._analysis import editing
from clusterlab._analysis.core.row_set import RowSet
from clusterlab._analysis.document.code.recall import Memory, recall
from clusterlab._analysis.run import Playhead, Run
from clusterlab._analysis.settings.assign import apply_settings, read_names, read_step, read_traits
from clusterlab._analysis.state import State
from clusterlab._methods.inputs import check_choice
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.tools import TOOLS
from clusterlab._widgets.runtime.requests import refusing

Result = TypeVar("Result")


class Calls:
    def __init__(self, session: Session) -> None:
        self.session = session

    def read(self, read: Callable[[Run], Result], *, needs_success: bool = True) -> Result:
        return self.session.read(read, needs_success=needs_success)

    def past(self) -> Run | None:
        """The earlier run that a read at this place must see, if any."""
        return None

    def follow_data(self) -> None:
        """Take note that the explorer may be on other rows."""

    def assign(self, traits: Mapping[str, Any]) -> None:
        self._assign(lambda run: apply_settings(run, read_settings(run.state, traits)))

    def select(self, rows: RowSet) -> None:
        self._assign(lambda run: run.selecting(rows))

    def name(self, names: Any) -> None:
        self._wait(needs_success=False)
        self._assign(lambda run: run.renaming(read_names(names, run.shown.clustering.count)))

    def name_groups(self, names: Any) -> None:
        def name(run: Run) -> Run:
            count = editing.need_groups(run).count if names else 0
            return editing.name_groups(run, read_names(names, count, "group"))

        self._wait(needs_success=False)
        self._assign(name)

    def move(self, cluster: Any, group: Any) -> None:
        self._wait()
        self.session.change(lambda run: editing.move(run, cluster, group), raises=True)

    def move_playhead(self, step: Any) -> None:
        self._wait(needs_success=False)
        self._assign(
            lambda run: run.querying("_playhead", Playhead(run.shown.key, read_step(step, run.shown.n_steps)))
        )

    def edit(self, kind: str, *arguments: Any, call: str | None = None) -> None:
        """``kind`` is a function of ``editing``. The rows of a new cluster may be None, for the selection."""

        def make(run: Run) -> Run:
            given = [run.state.selection] if kind == "make_cluster" and arguments[0] is None else arguments
            return getattr(editing, kind)(run, *given, call)

        self._wait()
        self.session.change(make, raises=True)

    def undo(self) -> None:
        self.session.undo(raises=True)

    def restore(self, memory: Memory) -> None:
        self._adopt(recall(self.session.run, memory))

    def _adopt(self, other: Run) -> None:
        """Move to a run that was worked out on the side."""

        def move(run: Run) -> Run:
            committed = (
                other.committed
                if other.committed and other.space.data is other.committed.space.data
                else run.committed
            )
            return replace(other, committed=committed, queries=run.queries)

        self.session.change(move, raises=True)

    def _assign(self, change: Callable[[Run], Run]) -> None:
        def refusable(run: Run) -> Run:
            with refusing():
                return change(run)

        self.session.change(refusable, raises=True)

    def _wait(self, *, needs_success: bool = True) -> Run:
        return self.session.read(lambda run: run, needs_success=needs_success)


def check_tool(tool: Any) -> None:
    if tool is not None:
        check_choice(tool, "tool, unless it is None,", TOOLS)


def read_settings(state: State, traits: Mapping[str, Any]) -> dict[str, Any]:
    check_tool(traits.get("tool"))
    return read_traits(state, traits)
