"""Plain notes on what was left out or sampled, and findings with the buttons that remedy them."""

from typing import TypedDict

from clusterlab._analysis.advice.advise import advise
from clusterlab._analysis.advice.notices import collect_notes
from clusterlab._analysis.core.stages import not_ready
from clusterlab._analysis.run import Run
from clusterlab._analysis.settings.clicks import apply_click
from clusterlab._findings import NOTE, Finding
from clusterlab._widgets.explorer.disclosure import Disclosure, disclosed_in_sentences
from clusterlab._widgets.explorer.session import Session
from clusterlab._widgets.explorer.view import View
from clusterlab._widgets.runtime.requests import refusing


class Advice(TypedDict):
    """``remedy`` is the text of its button. Only a warning may stand beside the plots."""

    kind: str
    text: str
    remedy: str | None
    isWarning: bool


def notes(texts: list[str]) -> list[str]:
    return texts


def findings(found: list[Finding]) -> list[Advice]:
    return [
        Advice(kind=each.kind, text=each.text, remedy=each.remedy, isWarning=each.gravity > NOTE)
        for each in found
    ]


def remedy(session: Session, *, text: str) -> None:
    def edit(run: Run) -> Run:
        finding = next((each for each in advise(run) if each.text == text and each.remedy), None)
        with refusing():
            return apply_click(run, (finding or not_ready()).changes)

    session.change(edit)


def _held_by_findings(run: Run, found: list[Advice]) -> Disclosure:
    return disclosed_in_sentences(run, (f"{each['text']} {each['remedy']}" for each in found))


NOTES = View("_notes", lambda run: (collect_notes(run),), notes, holds=disclosed_in_sentences)
FINDINGS = View(
    "_findings", lambda run: (advise(run),), findings, "toolbar", requests=[remedy], holds=_held_by_findings
)
