"""What a session file says of a run. It follows from ``State``, so that a new choice needs no line here."""

from dataclasses import dataclass
from typing import Any, get_type_hints

import numpy as np

from clusterlab._analysis.core.data import Data
from clusterlab._analysis.core.stages import key_of
from clusterlab._analysis.identity.marks import digest, mark_rows, mark_table
from clusterlab._analysis.identity.outcome import Coloring, Outcome
from clusterlab._analysis.run import Run
from clusterlab._analysis.state import SETTINGS, State, defaults_of
from clusterlab._widgets.explorer.saving.codec import Writer
from clusterlab._widgets.explorer.saving.forms import digest_of, write_setting

CHOICES = {
    name: hint for name, hint in get_type_hints(State).items() if name not in ("space", "options", *SETTINGS)
}
"""The annotation of each part of a ``State`` that is not a setting."""


@dataclass(frozen=True, eq=False)
class Painted:
    """``origin`` is a digest of the table that the painting began on.

    ``rows`` are the positions in that table of the first points. The rest are new.
    """

    origin: str
    columns: tuple[str, ...]
    points: np.ndarray
    rows: tuple[int, ...]


class Scribe:
    """It writes only what differs from ``start``, so that all else goes on following the arguments."""

    def __init__(self, start: Run) -> None:
        self._start, self._writer = start, Writer()
        self._forms: dict[str, tuple[Any, Any]] = {}
        self._colored: tuple[Outcome | None, Coloring | None] = None, None
        self.arguments = {
            name: digest_of(_portable(name, value, start))
            for name, value in start.state.settings.items()
            if type(value) is not type(SETTINGS[name]) or key_of(value) != key_of(SETTINGS[name])
        }

    def describe(self, run: Run) -> dict[str, Any]:
        state, data, start = run.state, run.space.data, self._start.state
        settings = start.differences(state.settings)
        return self._writer.document(
            {
                "arguments": self.arguments,
                "settings": {name: self._form(name, value, run) for name, value in settings.items()},
                "choices": {
                    name: getattr(state, name)
                    for name in CHOICES
                    if name != "n_discarded" and getattr(state, name) != getattr(start, name)
                },
                "fit": digest_of_fit(run) if state.edits else None,
                "coloring": self._coloring(run),
                "example": data.example,
                "painted": None if data.painted_ids is None else self._painted(data),
                "table": mark_table(run.space),
            }
        )

    def _form(self, name: str, value: Any, run: Run) -> Any:
        if name not in self._forms or self._forms[name][0] is not value:
            self._forms[name] = value, write_setting(name, value, run.space.source)
        return self._forms[name][1]

    def _coloring(self, run: Run) -> Coloring | None:
        if (shown := run.committed) is None:
            return run.first_coloring
        if shown.space.data is not run.space.data:
            return None
        if self._colored[0] is not shown:
            self._colored = shown, Coloring(shown.labels, tuple(shown.colors))
        return self._colored[1]

    def _painted(self, data: Data) -> Painted:
        labels = tuple(column.label for column in data.source.columns)
        start = self._start.space.data
        rows = data.take_over(np.arange(start.source.n_rows), start, -1)
        origin = "" if data.example else digest_of_table(self._start)
        return Painted(origin, labels, data.points, tuple(rows[rows >= 0].tolist()))


def digest_of_table(run: Run) -> str:
    source = run.space.source
    return digest(mark_rows(source, np.arange(source.header.width)))


def digest_of_fit(run: Run) -> str:
    """Of the settings that decide the clusters. Defaults are left out, since later versions add some."""
    state = run.state
    names = {"method", *defaults_of(state.space, run.plan.requested)}
    chosen = State(type(state.space)(run.space.data)).differences({n: state.traits[n] for n in names})
    return digest_of([[name, _portable(name, chosen[name], run)] for name in sorted(chosen)])


def _portable(name: str, value: Any, run: Run) -> Any:
    """A form that is the same on a table with more rows."""
    return digest(repr(value)) if name == "set_aside" else write_setting(name, value, run.space.source)
