"""What a kind of setting does. The base class serves plain values and tuples of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from clusterlab._analysis.core.controls import Plain
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.script import Script
from clusterlab._files import codec
from clusterlab._tables import Source


class Inapplicable(Exception):
    """A saved setting is readable, but cannot be had here. The message says why."""


@dataclass(frozen=True)
class Reopening:
    """The explorer into which a saved setting is read."""

    run: Run
    given: Mapping[str, Any]
    """The settings that Python has passed. Objects of the user's come only from here."""
    follow: Callable[[np.ndarray, Any], np.ndarray]
    """Moves a value for each saved row to where the rows are now, with a fill for new ones."""
    limit: int
    """How many values a packed array may have."""
    remark: Callable[[str], None]

    def unpack(self, data: Any, hint: Any) -> Any:
        return codec.read(data, hint, limit=self.limit)


class Kind:
    """A *value* is what the state holds, and a *form* is what a file holds."""

    lapses: ClassVar[bool] = False
    """Whether it belongs to one table, and goes back to None on another."""
    chosen_by: ClassVar[tuple[str, str] | None] = None
    """For something that the user gives: the setting and the value that put it to use."""

    def read(self, name: str, given: Any, source: Source) -> Any:
        """The value for what the user gave, which later edits of theirs cannot reach. Never given None."""
        if isinstance(given, list):
            return tuple(given)
        return given.item() if isinstance(given, np.generic) else given

    def check(self, value: Any, run: Run) -> None:
        """Raise ValueError for a new value that the plan would only ignore."""

    def show(self, value: Any, run: Run) -> Any:
        """The trait's value."""
        return value

    def save(self, value: Any, source: Source) -> Any:
        """The form: plain values, or a dict whose one key says what it holds."""
        return value if _is_plain(value) else {"object": f"a {type(value).__name__}"}

    def load(self, name: str, form: Any, into: Reopening) -> Any:
        """Raises ValueError if the form is damaged, and ``Inapplicable`` if the value cannot be had."""
        source = into.run.space.source
        if content_of(form, "object") is None:
            return self.reread(name, into.unpack(form, Any), source)
        if self.save(into.given[name], source) != form:
            raise Inapplicable("A file cannot hold an object of yours. Pass it as an argument.")
        return into.given[name]

    def reread(self, name: str, given: Any, source: Source) -> Any:
        try:
            return None if given is None else self.read(name, given, source)
        except (ValueError, TypeError) as problem:
            raise Inapplicable(str(problem)) from None

    def by_row(self, value: Any, source: Source) -> np.ndarray | None:
        """If it says something of each row, which must follow them into another order: a mask, or labels."""
        return None

    def in_force(self, value: Any, run: Run) -> Any:
        """What code must pass to get this run, whatever the defaults may come to choose."""
        return value

    def code(self, value: Any, run: Run, script: Script) -> str | None:
        """An expression, or None if code does without it."""
        return script.literal(value)


def content_of(form: Any, key: str) -> Any:
    return form[key] if isinstance(form, dict) and form.keys() == {key} else None


def _is_plain(value: Any) -> bool:
    return all(map(_is_plain, value)) if isinstance(value, tuple) else isinstance(value, Plain | np.generic)
