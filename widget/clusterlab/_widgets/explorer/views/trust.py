"""The verdict on each cluster's card, and the sentence under the toolbar."""

from typing import TypedDict

from clusterlab._analysis.advice.trust import trust_of
from clusterlab._analysis.identity.outcome import Outcome
from clusterlab._methods.trust import Trust, Verdict
from clusterlab._widgets.explorer.view import View


class Verdicts(TypedDict):
    """``parts`` are clusters that would be distinct as one."""

    run: str
    summary: str
    verdicts: list[Verdict]
    stability: list[float]
    separation: list[float]
    parts: list[int]


def verdicts(outcome: Outcome, trust: Trust) -> Verdicts:
    return Verdicts(
        run=outcome.id,
        summary=trust.summary,
        verdicts=trust.verdicts,
        stability=trust.stability.round(2).tolist(),
        separation=trust.separation.round(1).tolist(),
        parts=trust.parts,
    )


VIEW = View("_trust", lambda run: (run.outcome, trust_of(run)), verdicts, "findings", gives_way=True)
