"""A run as Python source. Users keep this code, so what it calls must go on working."""

from collections.abc import Iterator
from typing import Any

from clusterlab._analysis.document.code.recall import Memory, remember
from clusterlab._analysis.identity.tables import digest_rows
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.arguments import write_arguments
from clusterlab._analysis.settings.script import Script

_WIDTH = 110
_OWN_NAMES = ("w", "cl")


def write_code(run: Run, *, lists_ids: bool = True) -> str:
    data, script = run.space.data, Script()
    arguments = write_arguments(run, script)
    table = f"cl.datasets.{data.example}()" if data.example else data.variable or "data"
    passed = [table, *(f"{name}={text}" for name, text in arguments.passed.items())]
    for name, expression in data.extras.items():
        passed.append(f"{name}={expression or name}")
        script.before += [] if expression else [f"# Define {name} first: what you passed under that name."]
    lines = [*_bracketed("w = cl.ClusterExplorer(", passed, ")")]
    if data.canvas:
        strokes = _keyword("strokes", [*map(tuple, data.strokes)], script)
        lines.append("# The painting, if the table has this digest.")
        lines += _bracketed("w.restore(", [repr(digest_rows(data.canvas.source)), strokes], ")")
    lines += [f"w.{name} = {text}" for name, text in arguments.assigned.items()]
    memory = remember(run, arguments.by_row, lists_ids)
    if (
        memory.by_row
        or memory.edits
        or memory.names
        or memory.colors
        or memory.groups
        or run.plan.requested.names(run.space)
    ):
        lines += _write_memory(memory, script)
    return "\n".join(
        [*sorted(script.imports), "import clusterlab as cl", "", *script.before, *lines, "w", ""]
    )


def find_variable(table: Any, variables: dict[str, Any]) -> str | None:
    """The table's name among these, unless that is ``data`` or one that the code itself assigns."""
    names = [name for name, value in list(variables.items()) if value is table and table is not None]
    usable = (name for name in names if name.isidentifier() and name[0] != "_" and name not in _OWN_NAMES)
    return None if "data" in names else next(usable, None)


def find_extras(given: dict[str, Any], variables: dict[str, Any]) -> dict[str, str | None]:
    """Each as a column's name, or by the name that it has among the variables."""
    return {
        name: repr(value) if type(value) in (str, int) else find_variable(value, variables)
        for name, value in given.items()
        if value is not None
    }


def _write_memory(memory: Memory, script: Script) -> Iterator[str]:
    yield "# The first text recognises the same rows, in any order, and finds the same clusters for them."
    if memory.profiles:
        yield "# In other rows, a cluster is known by its profile: a few columns' means and deviations."
    if any(isinstance(rows, str) for rows in (*memory.by_row.values(), *(edit[1] for edit in memory.edits))):
        yield "# Rows that have no ids, or are many, are packed as text that only this table can unpack."
    if any(edit[0] == "carry" for edit in memory.edits):
        yield "# To carry is to keep the clusters of an earlier table. Delete the edits to cluster afresh."
    if memory.colors:
        yield "# A colour is a place in the palette."
    parts = {
        **memory.by_row,
        **{n: getattr(memory, n) for n in ("edits", "names", "colors", "groups", "group_names", "profiles")},
    }
    keywords = (_keyword(name, value, script) for name, value in parts.items() if value)
    yield from _bracketed("w.restore(", [repr(memory.fingerprint), *keywords], ")")


def _keyword(name: str, value: Any, script: Script) -> str:
    return _laid_out(f"{name}=", value, script, depth=1)


def _laid_out(lead: str, value: Any, script: Script, depth: int) -> str:
    if isinstance(value, dict):
        items = [_laid_out(f"{key!r}: ", item, script, depth + 1) for key, item in value.items()]
        return "\n".join(_bracketed(lead + "{", items, "}", depth))
    if isinstance(value, list):
        return "\n".join(_bracketed(lead + "[", [*map(script.literal, value)], "]", depth))
    return lead + script.literal(value)


def _bracketed(opening: str, items: list[str], closing: str, depth: int = 0) -> list[str]:
    """On one line if that fits, and otherwise a line for each item."""
    line = opening + ", ".join(items) + closing
    if 4 * depth + len(line) < _WIDTH and "\n" not in line:
        return [line]
    return [opening, *("    " + f"{item},".replace("\n", "\n    ") for item in items), closing]
