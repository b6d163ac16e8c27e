"""A packed array that occurs many times in a document is written once, and referred to by its number."""

from typing import Any

from clusterlab._files.errors import require

_PACKED = {"type", "shape", "values"}


def share(data: Any) -> tuple[Any, list[Any]]:
    """The data with ``{"packed": number}`` in place of each array, and the arrays."""
    arrays: dict[tuple[Any, ...], tuple[int, Any]] = {}

    def visit(node: Any) -> Any:
        if isinstance(node, dict) and node.keys() == _PACKED and isinstance(node["values"], str):
            key = node["type"], *node["shape"], node["values"]
            return {"packed": arrays.setdefault(key, (len(arrays), node))[0]}
        return _map(visit, node)

    return visit(data), [array for _, array in arrays.values()]


def unshare(data: Any, arrays: list[Any]) -> Any:
    if isinstance(data, dict) and data.keys() == {"packed"} and type(data["packed"]) is int:
        require(0 <= data["packed"] < len(arrays), "have every array that is referred to", "arrays")
        return arrays[data["packed"]]
    return _map(lambda node: unshare(node, arrays), data)


def _map(visit: Any, node: Any) -> Any:
    if isinstance(node, dict):
        return {key: visit(item) for key, item in node.items()}
    return [*map(visit, node)] if isinstance(node, list) and not _is_flat(node) else node


def _is_flat(items: list[Any]) -> bool:
    """Long lists of numbers are common, and need no visit."""
    return not {dict, list} & {*map(type, items)}
