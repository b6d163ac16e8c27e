"""Write the browser's types of snapshots and requests from Python's. With --check, fail if they are stale."""

import dataclasses
import inspect
import json
import sys
from pathlib import Path
from textwrap import indent
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

ROOT = Path(__file__).resolve().parents[1]
TARGET = ROOT / "js/src/bridge/contract.ts"
SCALARS = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    NoneType: "null",
    bytes: "ArrayBuffer",
}


class Writer:
    def __init__(self) -> None:
        self.declarations: dict[str, tuple[Any, str]] = {}

    def type_of(self, hint: Any) -> str:
        origin, parts = get_origin(hint), get_args(hint)
        if origin is Annotated:
            return parts[1]
        if origin in (Union, UnionType):
            return " | ".join(dict.fromkeys(map(self.type_of, parts)))
        if origin is Literal:
            return " | ".join(map(json.dumps, parts))
        if origin is dict:
            return f"Record<string, {self.type_of(parts[1])}>"
        if origin is list or (origin is tuple and parts[-1] is ...):
            return f"Array<{self.type_of(parts[0])}>"
        if origin is tuple:
            return f"[{', '.join(map(self.type_of, parts))}]"
        if is_typeddict(hint) or dataclasses.is_dataclass(hint):
            return self.declare(hint)
        return SCALARS[hint]

    def declare(self, shape: Any) -> str:
        name = shape.__name__
        if name not in self.declarations:
            body = self.fields(get_type_hints(shape, include_extras=True))
            about = inspect.cleandoc(shape.__doc__ or "")
            # A dataclass without a docstring gets its signature as one.
            comment = "" if not about or about.startswith(f"{name}(") else f"/** {about} */\n"
            self.declarations[name] = shape, f"{comment}export interface {name} {body}"
        if self.declarations[name][0] is not shape:
            raise TypeError(f"Two types that reach the browser are called {name}. Rename one.")
        return name

    def fields(self, hints: dict[str, Any]) -> str:
        if not hints:
            return "Record<string, never>"
        return "{\n" + "".join(f"  {name}: {self.type_of(hint)};\n" for name, hint in hints.items()) + "}"


def write() -> str:
    sys.path.insert(0, str(ROOT / "widget"))
    from clusterlab import ClusterExplorer, ConsistencyLab, Walkthrough
    from clusterlab._widgets.runtime.base import LiveWidget
    from clusterlab._widgets.runtime.requests import fields_of
    from clusterlab._widgets.runtime.traits import SnapshotTrait
    from clusterlab._widgets.survey import Survey

    writer, contracts = Writer(), []
    for widget in (LiveWidget, ClusterExplorer, ConsistencyLab, Survey, Walkthrough):
        traits = sorted(widget.class_traits().items())
        snapshots = writer.fields(
            {name: each.shape for name, each in traits if isinstance(each, SnapshotTrait)}
        )
        requests = "".join(
            f"{name}: {writer.fields(fields_of(each))};\n" for name, each in widget._requests.items()
        )
        body = f"snapshots: {snapshots};\nrequests: {{\n{indent(requests, '  ')}}};"
        contracts.append(f"export interface {widget.__name__}Contract {{\n{indent(body, '  ')}\n}}")
    declarations = [text for _, (_, text) in sorted(writer.declarations.items())]
    return "\n\n".join(["// Written by scripts/contract.py. Do not edit.", *declarations, *contracts]) + "\n"


if __name__ == "__main__":
    if "--check" not in sys.argv:
        TARGET.write_text(write(), "utf-8")
    elif TARGET.read_text("utf-8") != write():
        sys.exit(f"{TARGET} is stale: python scripts/contract.py")
