"""How a view declares what its snapshot holds of the user's table, for an offline page to say."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from clusterlab._analysis.run import Run
from clusterlab._tables.wording import quote


@dataclass(frozen=True)
class Held:
    """Columns are given by their labels. What is computed from the clustered columns alone is understood."""

    values: Sequence[str] = ()
    """The columns whose values, or groups, it has for single rows."""
    summaries: Sequence[str] = ()
    """Those of which it has figures for groups of rows, levels, or quoted examples."""
    row_names: bool = False


def held_in_sentences(run: Run, sentences: Iterable[str]) -> Held:
    """A sentence about a column quotes its label, and may quote a cell or name a row."""
    source, text = run.space.source, " ".join(sentences)
    labels = map(source.header.label, range(source.header.width) if source.is_table else ())
    quoted = [label for label in labels if quote(label) in text]
    return Held(summaries=quoted, row_names=bool(re.search(r"\brows?\b", text, re.IGNORECASE)))
