"""Give each column of a table the first kind that recognises it."""

from clusterlab._tables.cells.column import words_of
from clusterlab._tables.cells.values import Values
from clusterlab._tables.kinds import KINDS
from clusterlab._tables.kinds.base import Candidate, Verdict
from clusterlab._tables.kinds.category import YES_OR_NO
from clusterlab._tables.kinds.identifier import ROW_COUNTER
from clusterlab._tables.kinds.measurement import MEASUREMENT
from clusterlab._tables.kinds.result import Result, find_results


def judge_table(labels: list[str], columns: list[Values], n_filled_rows: int) -> list[Verdict]:
    sketches = [values.sketch() for values in columns]
    candidates = (
        Candidate(words_of(label), each, n_filled_rows) for label, each in zip(labels, sketches, strict=True)
    )
    verdicts = [next(filter(None, (kind.recognise(each) for kind in KINDS.values()))) for each in candidates]
    for position, stem in find_results(labels, sketches).items():
        # Earlier labels stay categories, so that they can be compared with the new ones.
        is_label = stem.startswith("cluster") and verdicts[position].role == "category"
        role = verdicts[position].role if is_label else Result.name
        verdicts[position] = Verdict(role, verdicts[position].usable, Result.reason)
    if any(
        each.role == "numbers-as-text" or (not each.reason and each.role != "vectors") for each in verdicts
    ):
        return verdicts
    # With nothing else to measure, such columns must be what the user means to cluster.
    return [MEASUREMENT if verdict in (ROW_COUNTER, YES_OR_NO) else verdict for verdict in verdicts]
