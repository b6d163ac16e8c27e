"""Say, in a few sentences, what preparation left out or changed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from clusterlab._tables.column import Column
from clusterlab._tables.recipe import RowChoice
from clusterlab._tables.scaling import is_constant
from clusterlab._tables.source import Source
from clusterlab._tables.wording import LISTED, count, listing, quote, quoted_listing, row_listing

MOST_DESCRIBED = 10_000


def describe_columns(columns: Sequence[Column]) -> str:
    """Labels grouped by reason, such as '"a" and "b" (constant); "c" (a year)'."""
    by_reason = defaultdict(list)
    for column in columns:
        by_reason[column.reason or "not chosen"].append(column.label)
    groups = [f"{quoted_listing(labels)} ({reason})" for reason, labels in by_reason.items()]
    hidden = sum(map(len, list(by_reason.values())[2 * LISTED :]))
    return "; ".join(groups[: 2 * LISTED] + ([f"and {hidden:,} more"] if hidden else []))


def column_notices(source: Source, positions: np.ndarray, rows: np.ndarray) -> Iterator[str]:
    """Left-out numbers stored as text are not among these: they have warnings of their own."""
    unused = np.delete(np.arange(source.header.width), positions).tolist()
    if len(unused) > MOST_DESCRIBED:
        yield f"Left out of the distance: {count(len(unused), 'column')}."
    elif described := [each for j in unused if (each := source.columns[j]).role != "numbers-as-text"]:
        yield f"Left out of the distance: {describe_columns(described)}."
    texts = [each for each in source.left_out() if each.role == "numbers-as-text"]
    if labels := [each.label for each in texts if each.position in positions]:
        yield f"Numbers were read from the text in {quoted_listing(labels)}."
    if source.is_sparse or len(rows) < 2:
        return
    # A few rows rule out most columns, so that only the suspects are read in full.
    for some in (rows[:: max(1, len(rows) // 100)], rows):
        cells = source.gather(positions, some)
        with np.errstate(invalid="ignore"):
            positions = positions[is_constant(cells.min(axis=0), cells.max(axis=0))]
        if not len(positions):
            return
    named = quoted_listing([source.header.label(position) for position in positions])
    yield f"{named} {'is' if len(positions) == 1 else 'are'} constant, and cannot tell rows apart."


def row_notices(source: Source, positions: np.ndarray, rows: RowChoice, is_filled: bool) -> Iterator[str]:
    if source.is_sampled:
        share = f"{source.n_rows:,} of the {source.n_rows_in_full:,} rows"
        yield f"This is a uniform sample of {share}. predict() labels them all."
    if len(source.blank_rows):
        yield f"{count(len(source.blank_rows), 'empty row')} set aside ({row_listing(source.blank_rows)})."
    affected = rows.kept if is_filled else rows.incomplete
    gaps = {j: found[np.isin(found, affected)] for j, found in source.find_gaps(positions).items()}
    if gaps := {position: found for position, found in gaps.items() if len(found)}:
        yield _gap_notice(source, gaps, rows, is_filled)
    if len(rows.zero):
        why = "for being all zeros, which has no direction to scale to unit length"
        yield f"{count(len(rows.zero), 'row')} set aside {why} ({named_rows(source, rows.zero)})."


def named_rows(source: Source, rows: np.ndarray) -> str:
    names = source.row_names(rows[:LISTED])
    if names == [f"Row {row}" for row in rows[:LISTED]]:
        return row_listing(rows)
    return listing([f"row {row}, {quote(name)}" for row, name in zip(rows, names, strict=False)], len(rows))


def _gap_notice(source: Source, gaps: dict[int, np.ndarray], rows: RowChoice, is_filled: bool) -> str:
    n_gaps = sum(map(len, gaps.values()))
    n_infinite = sum(int(np.isinf(source.values(j).sort_keys(found)).sum()) for j, found in gaps.items())
    what = "missing" if not n_infinite else "infinite" if n_infinite == n_gaps else "missing or infinite"
    worst_first = sorted(gaps, key=lambda position: -len(gaps[position]))
    where = quoted_listing([source.header.label(position) for position in worst_first])
    if is_filled:
        return f"{count(n_gaps, f'{what} value')} in {where} filled with the column's median."
    lost = rows.incomplete
    return f"{count(len(lost), 'row')} set aside for {what} values in {where} ({row_listing(lost)})."
