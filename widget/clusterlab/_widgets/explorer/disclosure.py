"""How a view declares what its snapshot holds of the user's table, for an offline page to say."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from clusterlab._analysis.run import Run
from clusterlab._tables.wording import quote


@dataclass(frozen=True)
class Disclosure:
    """Columns are given by their labels. What is computed from the clustered columns alone is understood."""

    values: Sequence[str] = ()
    """The columns whose values, or groups, it has for single rows."""
    summaries: Sequence[str] = ()
    """Those of which it has figures for groups of rows, levels, or quoted examples."""
    row_names: bool = False
    besides: Sequence[str] = ()
    """A sentence on each further thing that it has for single rows, and that is no column of the table."""


def disclosed_in_sentences(run: Run, sentences: Iterable[str]) -> Disclosure:
    """A clause tells of the columns that it names if it has a figure, or quotes a cell."""
    source, text = run.space.source, "; ".join(sentences)
    labels = map(source.header.label, range(source.header.width) if source.is_table else ())
    named, told = [label for label in labels if quote(label) in text], []
    for clause in text.split("; "):
        own, rest = [label for label in named if quote(label) in clause], re.sub(r"[\d,]+ more", "", clause)
        for label in own:
            rest = rest.replace(quote(label), "")
        told += own if re.search(r'["\d]', rest) else []
    return Disclosure(summaries=told, row_names=bool(re.search(r"\brows?\b", text, re.IGNORECASE)))
