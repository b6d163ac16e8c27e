"""Advice about a table or its clusters: every kind that there is, and the order in which they are shown."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

NOTE, WORTH_A_LOOK, MISLEADING, MISREAD = range(4)

# Among equally grave findings the earlier kind comes first, since its remedy may cure the later ones.
FindingKind = Literal[
    # How the file was read
    "distance matrix",
    "layout",
    "missing header",
    "shifted columns",
    "coded gaps",
    "totals row",
    "numbers as text",
    "unusable vectors",
    "numbers beside vectors",
    # What the columns do to the clusters
    "gaps",
    "extreme cells",
    "row totals",
    "skew",
    "identifiers",
    "weights",
    "places",
    "angles",
    "other kind",
    "ordered answers",
    "redundant columns",
    "repeated column",
    "shared levels",
    "codes",
    "years",
    "tiny clusters",
    "left-out categories",
    # How the method fared
    "tied cut",
    "iteration limit",
    "too small for a shape",
    "raised cluster size",
    "other distance",
    "failed split",
    # What the result is worth
    "no clusters",
    "mostly noise",
    "fewer clusters",
    "one large cluster",
    "clearer clusters",
    "drowned groups",
    "no structure",
    # What was done
    "prepared",
    "rows set aside",
]
_KINDS = get_args(FindingKind)


@dataclass(frozen=True)
class Finding:
    """One or two sentences, and perhaps a button.

    ``gravity`` runs from ``NOTE`` to ``MISREAD``. ``remedy`` is the button's label, and ``changes`` holds the
    explorer's keywords that the button sets, each with its whole new value.
    """

    kind: FindingKind
    text: str
    gravity: int
    remedy: str | None = None
    changes: Mapping[str, Any] = field(default_factory=dict, hash=False)


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    """The gravest first, and equally grave ones by kind."""
    return sorted(findings, key=lambda finding: (-finding.gravity, _KINDS.index(finding.kind)))
