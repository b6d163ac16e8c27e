"""Read the columns whose kind, period or codes for gaps the user has named.

The result is a new ``Source`` whose columns hold other numbers, so cards, colours and medians see ranks and
gaps with no code of their own. Rows are still recognised by the cells as they were given.
"""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

from clusterlab._tables.cells.values import Values
from clusterlab._tables.kinds import KINDS
from clusterlab._tables.kinds.angle import Angle
from clusterlab._tables.kinds.base import Kind
from clusterlab._tables.kinds.ordered import Ordered
from clusterlab._tables.read.source import Source
from clusterlab._tables.wording import check_choice, quote

EXAMPLES = {"kinds": "{'size': ['S', 'M', 'L']}", "periods": "{'hour': 24}", "na_values": "{'rating': [9]}"}


def read_kinds(source: Source, kinds: Any = None, periods: Any = None, na_values: Any = None) -> Source:
    """Each is a mapping by column. A kind is given by its name, or by a list of levels for their order."""
    asked = {at: _kind_and_option(entry) for at, entry in _by_position(source, kinds, "kinds").items()}
    asked |= {at: (Angle, period) for at, period in _by_position(source, periods, "periods").items()}
    codes = {
        at: own
        for at, entry in _by_position(source, na_values, "na_values").items()
        if (own := _codes(entry))
    }
    if not (asked or codes):
        return source
    if source.is_sparse:
        raise ValueError(
            "A sparse matrix takes no kinds, periods or na_values. Pass a table or a dense array."
        )
    fitted: dict[int, Kind] = {}
    values: dict[int, Values] = {}
    for at in sorted({*asked, *codes}):
        label, values[at] = quote(source.header.label(at)), source.values(at)
        if at in codes:
            if values[at].array is None:
                raise ValueError(f"Column {label} holds no numbers, so it takes no na_values.")
            values[at] = values[at].without(codes[at])
        if at in asked:
            kind, option = asked[at]
            try:
                if option is None or kind is not Ordered:
                    _check(kind, values[at])
                fitted[at] = kind.fit(values[at], option)
                values[at] = fitted[at].read(values[at])
            except ValueError as fault:
                raise ValueError(f"Column {label} cannot be read as {kind.name!r}: {fault}.") from None
    return source.reread(fitted, codes, values)


def _check(kind: type[Kind], values: Values) -> None:
    if not kind.can_read(values):
        raise ValueError(f"that needs {kind.needs}")


def _by_position(source: Source, entries: Any, name: str) -> dict[int, Any]:
    if entries is not None and not isinstance(entries, Mapping):
        raise TypeError(f"{name} must be a dict by column, such as {EXAMPLES[name]}, not {entries!r}.")
    return {source.column(key).position: entry for key, entry in (entries or {}).items() if entry is not None}


def _kind_and_option(entry: Any) -> tuple[type[Kind], Any]:
    if isinstance(entry, Sequence) and not isinstance(entry, str):
        return Ordered, entry
    offered = [name for name, kind in KINDS.items() if kind.is_offered]
    return KINDS[check_choice(entry, "A kind, unless it is a list of levels in order,", offered)], None


def _codes(entry: Any) -> tuple[float, ...]:
    codes: Any = entry if isinstance(entry, list | tuple | set) else [entry]
    if not all(isinstance(code, Real) and not isinstance(code, bool) for code in codes):
        raise TypeError(
            f"na_values takes numbers for each column, such as {EXAMPLES['na_values']}, not {entry!r}."
        )
    return tuple(sorted(map(float, codes)))
