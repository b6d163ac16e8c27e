"""What was left out, sampled or in doubt."""

from typing import TypedDict

from clusterlab._analysis.notices import collect_notices, collect_warnings
from clusterlab._widgets.explorer.view import View


class Notices(TypedDict):
    all: list[str]
    warnings: list[str]


def notices(every: list[str], warnings: list[str]) -> Notices:
    return Notices(all=every, warnings=warnings)


VIEWS = [View("_notices", lambda run: (collect_notices(run), collect_warnings(run)), notices)]
