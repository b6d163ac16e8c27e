"""Say, in a few sentences, what preparation left out or changed."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from clusterlab._tables.cells.column import Column
from clusterlab._tables.kinds.category import MOST_LEVELS
from clusterlab._tables.prepare.encoding import Encoding
from clusterlab._tables.read.source import Source
from clusterlab._tables.scaling import is_constant
from clusterlab._tables.wording import LISTED, count, listing, quoted_listing

MOST_DESCRIBED = 10_000


def describe_columns(columns: Sequence[Column], marked: Collection[int] = ()) -> str:
    """Labels grouped by reason, such as '"a" and "b" (constant); "c" (a year)'."""
    by_reason = defaultdict(list)
    for column in columns:
        by_reason["a category" if column.position in marked else column.reason or "not chosen"].append(
            column.label
        )
    groups = [f"{quoted_listing(labels)} ({reason})" for reason, labels in by_reason.items()]
    hidden = sum(map(len, list(by_reason.values())[2 * LISTED :]))
    return "; ".join(groups[: 2 * LISTED] + ([f"and {hidden:,} more"] if hidden else []))


def unused_notices(source: Source, positions: np.ndarray, marked: Collection[int]) -> Iterator[str]:
    unused = np.delete(np.arange(source.header.width), positions).tolist()
    if len(unused) > MOST_DESCRIBED:
        yield f"Left out of the distance: {count(len(unused), 'column')}."
    elif unused:
        yield f"Left out of the distance: {describe_columns([source.columns[j] for j in unused], marked)}."


def measurement_notices(source: Source, positions: np.ndarray, rows: np.ndarray) -> Iterator[str]:
    texts = [each for each in source.left_out() if each.role == "numbers-as-text"]
    if labels := [each.label for each in texts if each.position in positions]:
        yield f"Numbers were read from the text in {quoted_listing(labels)}."
    if source.is_sparse or len(rows) < 2:
        return
    # A few rows rule out most columns, so that only the suspects are read in full.
    for some in (rows[:: max(1, len(rows) // 10)], rows):
        if len(positions):
            cells = source.gather(positions, some)
            with np.errstate(invalid="ignore"):
                positions = positions[is_constant(cells.min(axis=0), cells.max(axis=0))]
    if labels := [source.header.label(position) for position in positions]:
        verb = "is" if len(labels) == 1 else "are"
        yield f"{quoted_listing(labels)} {verb} constant, and cannot tell rows apart."


def category_notices(source: Source, positions: np.ndarray, encoding: Encoding) -> Iterator[str]:
    by_label = {source.header.label(positions[place]): each for place, each in encoding.categories.items()}
    if labels := [label for label, levels in by_label.items() if "" in levels.places]:
        yield f"Gaps in {quoted_listing(labels)} count as a level of their own."
    if labels := [label for label, levels in by_label.items() if levels.n_rare]:
        yield f"In {quoted_listing(labels)}, the levels of under one row in {MOST_LEVELS:,} count as one."


def set_aside_notice(source: Source, rows: np.ndarray, why: str) -> Iterator[str]:
    if len(rows):
        # By the names that the plots and Rows give them.
        which = (
            listing(source.row_names(rows[:LISTED]), len(rows))
            if source.naming_column
            else source.row_listing(rows)
        )
        yield f"{count(len(rows), 'row')} set aside {why} ({which})."


def source_notices(source: Source) -> Iterator[str]:
    if source.is_sampled:
        share = f"{source.n_rows:,} of the {source.n_rows_in_full:,} rows"
        yield f"This is a uniform sample of {share}. predict() labels them all."
    if len(blank := source.blank_rows):
        yield f"{count(len(blank), 'empty row')} set aside ({source.row_listing(blank)})."


def gap_notices(source: Source, positions: np.ndarray, rows: np.ndarray, is_filled: bool) -> Iterator[str]:
    """``rows`` are those that were filled, or else those that were set aside for their gaps."""
    gaps = {j: found[np.isin(found, rows)] for j, found in source.find_gaps(positions).items()}
    if not (gaps := {position: found for position, found in gaps.items() if len(found)}):
        return
    n_gaps = sum(map(len, gaps.values()))
    n_infinite = sum(source.values(position).count_infinite(found) for position, found in gaps.items())
    what = "missing" if not n_infinite else "infinite" if n_infinite == n_gaps else "missing or infinite"
    worst_first = sorted(gaps, key=lambda position: -len(gaps[position]))
    where = quoted_listing([source.header.label(position) for position in worst_first])
    if is_filled:
        yield f"{count(n_gaps, f'{what} value')} in {where} filled with the column's median."
    else:
        yield from set_aside_notice(source, rows, f"for {what} values in {where}")
