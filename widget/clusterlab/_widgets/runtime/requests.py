"""What the browser may ask. A handler's keyword parameters are the declaration of its request's fields."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from traitlets import TraitError

Handler = Callable[..., None]


class Refusal(TraitError):
    """A change that was turned down for a reason that the user can act on. Any other error is ours."""


@contextmanager
def refusing(preface: str = "") -> Iterator[None]:
    """Wrap the checks on a user's value, which raise ValueError and TypeError as the functions do."""
    try:
        yield
    except (ValueError, TypeError) as error:
        raise Refusal(f"{preface}{error}") from error


def fields_of(handler: Handler) -> dict[str, Any]:
    hints, code = get_type_hints(handler), handler.__code__
    return {name: hints[name] for name in code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]}


def read_request(
    handlers: Mapping[str, Handler], message: Any, buffers: Sequence[Any]
) -> tuple[Handler, Any]:
    """The handler and its arguments. A field of bytes comes as a buffer."""
    kind = message.get("type")
    if not isinstance(kind, str) or kind not in handlers:
        raise Refusal(f"The request could not be understood: there is no request {kind!r}.")
    declared = fields_of(handlers[kind])
    binary = [name for name, hint in declared.items() if hint is bytes]
    fields = {name: value for name, value in message.items() if name not in ("id", "type")}
    fields |= dict(zip(binary, map(bytes, buffers), strict=False))
    if not _has_fields(fields, declared):
        raise Refusal(
            f"The request could not be understood: {kind!r} takes {', '.join(declared) or 'nothing'}."
        )
    return handlers[kind], fields


def _has_fields(value: Any, declared: dict[str, Any]) -> bool:
    is_complete = isinstance(value, dict) and value.keys() == declared.keys()
    return is_complete and all(_conforms(value[name], hint) for name, hint in declared.items())


def _conforms(value: Any, hint: Any) -> bool:
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return any(_conforms(value, part) for part in parts)
    if origin is Literal:
        return value in parts
    if origin is dict:
        return isinstance(value, dict) and all(_conforms(item, parts[1]) for item in value.values())
    if origin is list:
        return isinstance(value, list) and all(_conforms(item, parts[0]) for item in value)
    if origin is tuple:
        return isinstance(value, list) and len(value) == len(parts) and all(map(_conforms, value, parts))
    if is_typeddict(hint):
        return _has_fields(value, get_type_hints(hint))
    return type(value) is hint or (hint is float and type(value) is int)
