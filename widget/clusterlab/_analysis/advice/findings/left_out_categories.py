"""Categories that describe the clusters, but take no part in making them."""

from collections.abc import Iterator

from clusterlab._analysis.advice.findings.evidence import Evidence
from clusterlab._analysis.advice.findings.remedies import marked_keys, them
from clusterlab._analysis.advice.findings.sample import Sample
from clusterlab._analysis.describe.describers import MOST_OUTCOMES, yes_level
from clusterlab._findings import NOTE, WORTH_A_LOOK, Finding
from clusterlab._tables import Column
from clusterlab._tables.kinds.category import is_attribute
from clusterlab._tables.wording import quoted_listing

ROWS_PER_LEVEL = 5  # Rarer levels name rows rather than group them.
FEWEST_TO_WARN = 3


def find_left_out_categories(evidence: Evidence, sample: Sample) -> Iterator[Finding]:
    source, used = evidence.source.main, evidence.settings["columns"]
    if not source.is_table:
        return
    # A column that the user has marked was left out on purpose.
    settled = {*used, *marked_keys(evidence), evidence.settings["batch"], *(evidence.settings["kinds"] or ())}
    categories = [column for column in source.left_out() if is_attribute(column)]
    left_out = [each for each in categories if each.key not in settled and _can_enter(each, evidence)]
    if not left_out:
        return
    n_measurements = source.header.width - len(source.left_out())
    # Whoever has put some categories in, or clusters vectors, has already chosen.
    has_chosen = any(column.role in ("category", "vectors") for column in evidence.prepared.columns)
    is_most = len(left_out) > n_measurements and len(left_out) >= FEWEST_TO_WARN
    if len(left_out) > 3:
        text = f"{len(left_out):,} columns are categories, and are left out of the distance."
    else:
        what = "is a category, and is" if len(left_out) == 1 else "are categories, and are"
        text = f"{quoted_listing([column.label for column in left_out])} {what} left out of the distance."
    answers = [each for each in left_out if yes_level(source.values(each.position).groups[1]) is not None]
    outcomes = answers if len(answers) <= MOST_OUTCOMES and len(answers) < len(left_out) else []
    changes = {"columns": [*used, *(column.key for column in left_out if column not in outcomes)]}
    remedy = f"Include {them(len(left_out))}"
    if outcomes:
        remedy = f"Include all but {quoted_listing([column.label for column in outcomes])}"
    gravity = WORTH_A_LOOK if is_most and not has_chosen else NOTE
    yield Finding("left-out categories", text, gravity, remedy, changes)


def _can_enter(column: Column, evidence: Evidence) -> bool:
    cells = evidence.source.values(column.position).sample
    return 1 < len(set(cells)) <= len(cells) / ROWS_PER_LEVEL
