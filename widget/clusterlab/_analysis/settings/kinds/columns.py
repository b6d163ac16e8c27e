"""Settings that name columns. The state holds the columns' keys."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from clusterlab._analysis.maps.linear import read_axes
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.kinds.base import Kind, Reopening, content_of
from clusterlab._tables import Source
from clusterlab._tables.wording import quoted_listing


class ShownColumn(Kind):
    lapses = True

    def read(self, name: str, given: Any, source: Source) -> Any:
        if source.column(given).role == "vectors":
            raise ValueError(f"Column {given!r} holds vectors, which cannot be shown as colours.")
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
    lapses = True

    def read(self, name: str, given: Any, source: Source) -> Any:
        return _keys(given, source) or None

    def show(self, value: Any, run: Run) -> Any:
        return value and list(value)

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
        is_part = space.source.is_table or len(space.prepared.positions) < space.source.header.width
        return self.show(value, run) if value or (is_part and space.measured.given is None) else None


class ByColumn(Kind):
    """A plain value for every column, or a dict with one for each of some columns."""

    lapses = True

    def read(self, name: str, given: Any, source: Source) -> Any:
        if isinstance(given, Mapping):
            return {source.column(key).key: each for key, each in given.items() if each is not None} or None
        return (given or None) if isinstance(given, str) else super().read(name, given, source)

    def show(self, value: Any, run: Run) -> Any:
        return copy.copy(value)

    def save(self, value: Any, source: Source) -> Any:
        return {"pairs": [*value.items()]} if isinstance(value, Mapping) else super().save(value, source)

    def load(self, name: str, form: Any, into: Reopening) -> Any:
        if (content := content_of(form, "pairs")) is None:
            return super().load(name, form, into)
        pairs = dict(into.unpack(content, tuple[tuple[Any, Any], ...]))
        kept = {key: pairs[key] for key in _still_there(name, [*pairs], into)}
        return self.reread(name, kept, into.run.space.source)


def _keys(given: Any, source: Source) -> tuple[Any, ...]:
    chosen = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return tuple(source.column(column).key for column in chosen)


def _still_there(name: str, keys: Sequence[Any], into: Reopening) -> list[Any]:
    """A choice of several columns outlives the loss of some."""
    if gone := [key for key in keys if into.run.space.source.header.find(key) is None]:
        into.remark(f"The table no longer has {quoted_listing([*map(str, gone)])}, of the session's {name}.")
    return [key for key in keys if key not in gone]
