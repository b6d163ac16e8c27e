"""Many rows are lost to gaps."""

from collections.abc import Iterator

import numpy as np

from clusterlab._analysis.advice.findings.evidence import Evidence
from clusterlab._analysis.advice.findings.remedies import leave_out
from clusterlab._analysis.advice.findings.sample import Sample
from clusterlab._findings import MISLEADING, WORTH_A_LOOK, Finding
from clusterlab._tables.wording import count, quote

MANY, GRAVE = 0.1, 1 / 3  # Shares of the rows.
AT_FAULT = 0.75  # The share of the lost rows that leaving out one column must bring back.


def find_gaps(evidence: Evidence, sample: Sample) -> Iterator[Finding]:
    source, prepared = evidence.source, evidence.prepared
    if evidence.settings["missing"] != "drop" or prepared.n_rows > (1 - MANY) * source.n_rows:
        return
    is_lost = np.ones(source.n_rows, bool)
    is_lost[prepared.rows] = is_lost[source.blank_rows] = False
    if (aside := evidence.settings["set_aside"]) is not None:
        is_lost[list(aside)] = False
    measured = {feature.column.position for feature in prepared.features if feature.kind == "measurement"}
    gaps = {
        position: rows[is_lost[rows]]
        for position, rows in source.find_gaps(np.array(sorted(measured), np.intp)).items()
    }
    if not gaps:
        return
    gaps_in_row = np.bincount(np.concatenate(list(gaps.values())), minlength=source.n_rows)
    n_lost = int(np.count_nonzero(gaps_in_row))
    n_rows = prepared.n_rows + n_lost
    if n_lost < MANY * n_rows:
        return
    gravity = MISLEADING if n_lost >= GRAVE * n_rows else WORTH_A_LOOK
    lost = f"{n_lost:,} of {count(n_rows, 'row')} {'is' if n_lost == 1 else 'are'} set aside for gaps"
    regained = {position: int((gaps_in_row[rows] == 1).sum()) for position, rows in gaps.items()}
    worst = max(regained, key=regained.__getitem__)
    is_at_fault = regained[worst] >= AT_FAULT * n_lost and n_lost - regained[worst] < MANY * n_rows
    column = source.columns[worst]
    # Of two columns, one is half of all that is known. And numbers in text, left out, would be offered back.
    if is_at_fault and len(evidence.settings["columns"]) > 2 and column.role != "numbers-as-text":
        if regained[worst] == n_lost:
            text = f"{lost} in {quote(column.label)}."
        else:
            text = f"{lost}, {regained[worst]:,} of them only for gaps in {quote(column.label)}."
        yield Finding("gaps", text, gravity, "Leave the column out", leave_out(evidence, [column]))
    else:
        yield Finding("gaps", f"{lost}.", gravity, "Fill with medians", {"missing": "median"})
