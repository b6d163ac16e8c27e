"""What an experiment shows, in a few sentences."""

import numpy as np
from scipy.spatial.distance import pdist

from clusterlab._methods.consistency.experiment import ConsistencyResult

ENOUGH = 0.1
"""Centres count as settled when they move by less than this share of the gap between the closest two."""


def describe_result(result: ConsistencyResult, n_rows: int | None = None) -> str:
    """With ``n_rows``, the population is a table of that many rows, which may or may not suffice."""
    if not np.isfinite(result.population_cost):
        return (
            "The theorem needs a finite mean loss, and here the tails are too heavy for one. There is no "
            "optimum to approach: a centre chases the farthest draw. A truncated loss keeps them bounded."
        )
    if result.population_centers is None:
        return (
            "The theorem needs a unique optimum, and here different centres share the least cost, "
            f"{result.population_cost:.4g}. The cost converges, but the centres wander among the optima."
        )
    return _describe_rate(result) if n_rows is None else _describe_sufficiency(result, n_rows)


def _describe_rate(result: ConsistencyResult) -> str:
    sizes, medians = result.sizes, np.median(result.hausdorff, axis=0)
    verdict = f"At n = {sizes[-1]:,} the median distance to the population's centres is {medians[-1]:.2g}."
    if len(sizes) < 3 or not medians.all():
        return verdict
    slope = np.polyfit(np.log(sizes), np.log(medians), 1)[0]
    return f"{verdict} Its slope on log axes is {slope:.2f}, where a smooth problem gives -0.5."


def _describe_sufficiency(result: ConsistencyResult, n_rows: int) -> str:
    assert result.population_centers is not None
    column = int(abs(np.log(result.sizes / n_rows)).argmin())
    size, movement = result.sizes[column], np.quantile(result.hausdorff[:, column], 0.9)
    finding = f"In 9 of 10 resamples of {size:,} rows, every centre stays within {movement:.2g} of yours"
    if len(result.population_centers) < 2:
        return f"{finding}."
    share = movement / pdist(result.population_centers).min()
    finding += f": {share:.0%} of the gap between the two closest."
    needed = size * (share / ENOUGH) ** 2  # Distances shrink as one over the root of n.
    if needed <= n_rows:
        return f"Enough data. {finding}"
    rounded = float(f"{needed:.2g}")
    return f"Not enough data to fix the centres. {finding} About {rounded:,.0f} rows would give {ENOUGH:.0%}."
