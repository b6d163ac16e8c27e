"""The kinds of trait that the widgets declare."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from traitlets import TraitError, TraitType


class SnapshotTrait(TraitType[Any, Any]):
    """A result that travels to the browser. Only ``LiveWidget._publish`` writes it."""

    default_value = None
    allow_none = True
    read_only = True
    metadata = {"sync": True, "echo_update": False}  # noqa: RUF012


class Setting(TraitType[Any, Any]):
    """A setting whose every value, None included, goes to the widget's validator."""

    allow_none = False

    def __init__(self, default: Any = None) -> None:
        super().__init__()
        self.default_value = default

    def validate(self, obj: Any, value: Any) -> Any:
        with refusals_as_trait_errors():
            return obj._normalise(self.name, value)


class ResultTrait(Setting):
    """A trait that describes the current result, so that reading it waits for that result."""

    def __get__(self, obj: Any, cls: Any = None) -> Any:
        if obj is not None:
            obj._catch_up()
        return super().__get__(obj, cls)


@contextmanager
def refusals_as_trait_errors() -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError) as error:
        raise TraitError(str(error)) from error


@contextmanager
def refusals_as_raised() -> Iterator[None]:
    """Undo ``refusals_as_trait_errors``, since constructors raise ValueError and TypeError."""
    try:
        yield
    except TraitError as error:
        raise error.__cause__ or ValueError(str(error)) from None
