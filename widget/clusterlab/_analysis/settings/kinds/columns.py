"""Settings that name columns. The state holds the columns' keys."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from clusterlab._analysis.maps.linear import read_axes
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.kinds.base import Kind, Reopening, content_of
from clusterlab._tables import Source
from clusterlab._tables.wording import quoted_listing


class ShownColumn(Kind):
    lapses = True

    def read(self, name: str, given: Any, source: Source) -> Any:
        if source.column(given).role == "vectors":
            use = "shown as colours" if name == "color_by" else f"the {name}"
            raise ValueError(f"Column {given!r} holds vectors, which cannot be {use}.")
        return source.column(given).key


class Axes(Kind):
    """They lapse in silence when their column is left out, and return with it."""

    lapses = True

    def check(self, value: Any, run: Run) -> None:
        read_axes(value, run.space)

    def in_force(self, value: Any, run: Run) -> Any:
        try:
            self.check(value, run)
        except ValueError:
            return None
        return value


class ColumnList(Kind):
    """As it stands it serves ``categories``, to which ``scale="auto"`` may add."""

    lapses = True

    def read(self, name: str, given: Any, source: Source) -> Any:
        return _keys(given, source) or None

    def show(self, value: Any, run: Run) -> Any:
        return list(marked) if (marked := run.space.settled.categories) else None

    def in_force(self, value: Any, run: Run) -> Any:
        return self.show(value, run)

    def load(self, name: str, form: Any, into: Reopening) -> Any:
        keys = _still_there(name, into.unpack(form, tuple[Any, ...] | None) or (), into)
        return self.reread(name, keys or None, into.run.space.source)


class ClusteredColumns(ColumnList):
    """None leaves the choice to the explorer, and the trait then shows what it chose."""

    lapses = False

    def read(self, name: str, given: Any, source: Source) -> Any:
        return _keys(given, source)

    def show(self, value: Any, run: Run) -> Any:
        return [*map(run.space.source.header.key, run.space.prepared.positions.tolist())]

    def in_force(self, value: Any, run: Run) -> Any:
        space = run.space
        is_part = space.source.is_table or len(space.prepared.positions) < space.source.main.header.width
        return self.show(value, run) if value or (is_part and space.measured.given is None) else None


class Settled(Kind):
    """A setting of the space that ``scale="auto"`` may fill in. The trait and code show what came of it."""

    lapses = True

    def __init__(self, name: str) -> None:
        self._name = name

    def show(self, value: Any, run: Run) -> Any:
        return getattr(run.space.settled, self._name)

    def in_force(self, value: Any, run: Run) -> Any:
        return self.show(value, run)


class Missing(Kind):
    def in_force(self, value: Any, run: Run) -> Any:
        """Code names a scale, under which ``"auto"`` fills nothing."""
        return "median" if run.space.prepared.missing == "median" else "auto"


class ByColumn(Settled):
    """A plain value for every column, or a dict with one for each of some columns.

    An empty dict is not None, which leaves the choice to ``scale="auto"``.
    """

    def read(self, name: str, given: Any, source: Source) -> Any:
        if isinstance(given, Mapping):
            return {source.column(key).key: _frozen(each) for key, each in given.items() if each is not None}
        return (given or {}) if isinstance(given, str) else super().read(name, given, source)

    def show(self, value: Any, run: Run) -> Any:
        if not isinstance(settled := super().show(value, run), Mapping):
            return settled
        return {key: list(each) if isinstance(each, tuple) else each for key, each in settled.items()} or None

    def save(self, value: Any, source: Source) -> Any:
        return {"pairs": [*value.items()]} if isinstance(value, Mapping) else super().save(value, source)

    def load(self, name: str, form: Any, into: Reopening) -> Any:
        if (content := content_of(form, "pairs")) is None:
            return super().load(name, form, into)
        pairs = dict(into.unpack(content, tuple[tuple[Any, Any], ...]))
        kept = {key: pairs[key] for key in _still_there(name, [*pairs], into)}
        return self.reread(name, kept, into.run.space.source)


def _frozen(entry: Any) -> Any:
    if isinstance(entry, Iterable) and not isinstance(entry, str | Mapping):
        return tuple(map(_frozen, entry))
    return entry.item() if isinstance(entry, np.generic) else entry


def _keys(given: Any, source: Source) -> tuple[Any, ...]:
    chosen = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return tuple(source.column(column).key for column in chosen)


def _still_there(name: str, keys: Sequence[Any], into: Reopening) -> list[Any]:
    """A choice of several columns outlives the loss of some."""
    if gone := [key for key in keys if into.run.space.source.header.find(key) is None]:
        into.remark(f"The table no longer has {quoted_listing([*map(str, gone)])}, of the session's {name}.")
    return [key for key in keys if key not in gone]
