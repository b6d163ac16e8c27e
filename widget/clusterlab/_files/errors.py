"""An error that learns the path of its field on the way out of the reader."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class FieldError(ValueError):
    """Reads as "predictor.forks[0].cluster must be a whole number"."""

    def __init__(self, problem: str, *path: str | int) -> None:
        super().__init__(problem, *path)
        self.problem, self.path = problem, path

    def __str__(self) -> str:
        steps = (f"[{step}]" if isinstance(step, int) else f".{step:.60}" for step in self.path)
        return f"{''.join(steps).removeprefix('.') or 'the content'} {self.problem}"


def require(is_true: Any, rule: str, *path: str | int) -> None:
    """For checks that go beyond an annotation, as in ``require(size > 0, "be positive", "size")``."""
    if not is_true:
        raise FieldError(f"must {rule}", *path)


@contextmanager
def within(*path: str | int) -> Iterator[None]:
    """Put ``path`` before that of any ValueError raised inside."""
    try:
        yield
    except FieldError as error:
        raise FieldError(error.problem, *path, *error.path) from None
    except (ValueError, OverflowError) as error:
        raise FieldError(f"is not valid: {str(error).rstrip('.')}", *path) from None
