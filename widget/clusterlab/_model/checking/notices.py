"""What has changed between the clustered rows and new ones, as sentences.

A change is told only if it is both large and sure, so that fresh rows from the same source bring no notice.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import scipy

from clusterlab._model.checking.baseline import Baseline, ColumnBaseline, Numbers
from clusterlab._model.checking.tally import ColumnTally, NumberTally, Tally
from clusterlab._tables.wording import count, quote, quoted_listing

_RISK, _RISK_OF_A_COLUMN = 0.005, 1e-5
"""Of a false alarm from one test. A table may have hundreds of columns, which share about as much again."""
_LEAST_CHANGE = 0.02
"""In a share of the rows."""
_LEAST_SHIFT = 0.5
"""In deviations. Cohen called this much a medium effect."""
_LEAST_FACTOR, FEWEST_VALUES = 3, 10
"""For other units. Feet for metres is the smallest common step, and a few odd values are no unit."""

NO_BASELINE = (
    "This model holds no summary of the clustered rows, so nothing is compared with them: no row is marked "
    "unusual, and the earlier shares are unknown. Given distances and very few rows have no summary. "
    "For other data, make the model again from its table."
)


def compare(then: Baseline, now: Tally, names: Sequence[str], labels: Sequence[str]) -> Iterator[str]:
    """``names`` are the clusters', and ``labels`` those of the columns that the model reads."""
    for column, tally in zip(then.columns, now.columns, strict=True):
        yield from _compare_column(quote(labels[column.place]), column, then.n_rows, tally, now.n_rows)
    n_then, n_now = sum(then.sizes), int(now.sizes.sum())
    if _is_more_common(now.n_unusual, n_now, then.n_unusual, n_then, _RISK):
        yield f"{now.n_unusual:,} of {count(n_now, 'row')} are unlike any cluster."
    yield from _compare_shares(np.array([then.sizes[:-1], now.sizes[:-1]]), (n_then, n_now), names)


def describe_units(label: str, then: Numbers, now: NumberTally) -> str | None:
    """If most values lie outside all earlier sizes, and by a large factor."""
    if now.n_sizes < FEWEST_VALUES or 2 * max(now.n_larger, now.n_smaller) <= now.n_sizes:
        return None
    shift = now.magnitudes / now.n_sizes - then.magnitude
    if abs(shift) < np.log(_LEAST_FACTOR):
        return None
    ratio = np.exp(min(abs(shift), 700))
    factor = _figure(ratio, 2 if ratio < 70 else 1)  # Past the 60 of a clock, units go by powers of ten.
    way = "larger" if shift > 0 else "smaller"
    return f"{label} seems to be in other units: its values are about {factor} times {way} than before."


def _compare_column(
    label: str, then: ColumnBaseline, n_then: int, now: ColumnTally, n_now: int
) -> Iterator[str]:
    if then.numbers and (units := describe_units(label, then.numbers, now.numbers)):
        yield units
    elif then.numbers:
        yield from _compare_numbers(label, then.numbers, n_then, now)
    rates = now.n_gaps / n_now, then.n_gaps / n_then
    if rates[0] - rates[1] >= _LEAST_CHANGE and _is_more_common(now.n_gaps, n_now, then.n_gaps, n_then):
        yield f"{label} has gaps in {rates[0]:.0%} of the rows, against {rates[1]:.0%} before."
    if _is_more_common(n_unseen := now.unseen.total(), n_now, then.n_lone_levels, n_then, _RISK / 10):
        levels = quoted_listing([level for level, _ in now.unseen.most_common()])
        yield f"{label} has new levels in {count(n_unseen, 'row')}: {levels}."


def _compare_numbers(label: str, then: Numbers, n_then: int, now: ColumnTally) -> Iterator[str]:
    if now.wild:
        yield (
            f"{label} is far outside its earlier range of about {_figure(then.low)} to {_figure(then.high)} "
            f"in {count(now.wild.total(), 'row')}, with {_figure(max(now.wild, key=abs))}."
        )
    if (n_now := now.numbers.n_values) >= FEWEST_VALUES and then.deviation:
        shift = (now.numbers.inner_total / n_now - then.mean) / then.deviation
        # The tails of a skewed mean are longer than the normal's, so a sub-exponential bound serves instead.
        errors = abs(shift) / np.sqrt(1 / n_now + 1 / n_then)
        largest = (
            max(then.high - then.mean, then.mean - then.low) / then.deviation / np.sqrt(min(n_now, n_then))
        )
        is_sure = errors**2 / (2 + 2 * errors * largest / 3) >= -np.log(_RISK_OF_A_COLUMN)
        if is_sure and abs(shift) >= _LEAST_SHIFT:
            mean, way = _figure(now.numbers.total / n_now), "risen" if shift > 0 else "fallen"
            yield f"{label} has {way}: its mean is {mean}, against about {_figure(then.mean)} before."


def _compare_shares(sizes: np.ndarray, totals: tuple[int, int], names: Sequence[str]) -> Iterator[str]:
    """Noise is left out of the test, since new rows fall outside a cluster's edge a little more often."""
    used = np.flatnonzero(sizes.sum(axis=0))
    if len(used) < 2 or not sizes.sum(axis=1).all():
        return
    then, now = sizes / np.array(totals)[:, None]
    at = int(abs(now - then).argmax())
    if abs(now - then)[at] >= _LEAST_CHANGE and scipy.stats.chi2_contingency(sizes[:, used]).pvalue < _RISK:
        name = f"Cluster {at}" if names[at] == str(at) else quote(names[at])
        yield f"The clusters' shares have moved. {name} changed most, from {then[at]:.0%} to {now[at]:.0%}."


def _is_more_common(now: int, n_now: int, then: int, n_then: int, risk: float = _RISK_OF_A_COLUMN) -> bool:
    """If both had one rate, each case would fall among the new rows in proportion to their number."""
    return now > 0 and scipy.stats.binom.sf(now - 1, now + then, n_now / (n_now + n_then)) < risk


def _figure(value: float, digits: int = 3) -> str:
    rounded = float(f"{value:.{digits}g}")
    return f"{rounded:,.0f}" if 1000 <= abs(rounded) < 1e12 else f"{rounded:g}"
