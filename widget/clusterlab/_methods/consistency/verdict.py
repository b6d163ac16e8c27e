"""What an experiment shows, in a few sentences."""

from itertools import combinations

import numpy as np
import scipy

from clusterlab._methods.consistency.distance import set_distance
from clusterlab._methods.consistency.experiment import ConsistencyResult

ENOUGH = 0.1
"""Centres count as settled when they move by less than this share of the gap between the closest two."""
FEWEST_PATHS, MOST_PATHS, CLEAR_CHANGE = 5, 40, 6
_SWAPPING = 0.5  # A centre that moves this share of the gap is as near to another's place as to its own.
NEAR_TIE = 0.01
"""Centres that cost the population less than this share more than the best ones are nearly as good."""


def describe_result(result: ConsistencyResult, n_rows: int | None = None) -> str:
    """With ``n_rows``, the population is a table of that many rows, which may or may not suffice."""
    if not np.isfinite(result.population_cost):
        return (
            "The theorem does not apply: it needs a finite mean loss, and these tails are too heavy. "
            f"{_describe_spread(result)}A truncated loss always has a finite mean."
        )
    if result.population_centers is None and result.cost_error:
        return (
            f"Too close to tell at this precision whether the centres settle: two sets of them cost "
            f"{result.population_cost:.6g} and {result.rival_cost:.6g}, and these costs are good to about "
            f"{result.cost_error:.2%}. The theorem needs a unique optimum. The cost converges either way."
        )
    if result.population_centers is None:
        return (
            "The theorem does not apply: it needs a unique optimum, and here different centres share the "
            f"least cost, {result.population_cost:.4g}. The cost converges, but the centres need not."
        )
    if n_rows is not None:
        return _describe_sufficiency(result, n_rows)
    return _describe_near_tie(result) or _describe_rate(result)


def _describe_spread(result: ConsistencyResult) -> str:
    """Without a finite cost the centres may do anything, so this says whether the paths come to agree."""
    sizes, centers = result.sizes, result.centers
    if len(centers) < FEWEST_PATHS or sizes[-1] < 100 * sizes[0]:
        return ""
    first, last = (
        np.median([set_distance(*pair) for pair in combinations(centers[:MOST_PATHS, at], 2)])
        for at in (0, -1)
    )
    spreads = f"paths differ by {_brief(first)} at n = {sizes[0]:,}, and by {_brief(last)} at {sizes[-1]:,}"
    if last < first / CLEAR_CHANGE:
        return f"The centres settle all the same: {spreads}. "
    if last > first * CLEAR_CHANGE:
        return f"A centre chases the farthest draws: {spreads}. "
    return f"The centres show no clear trend: {spreads}. "


def _describe_near_tie(result: ConsistencyResult) -> str | None:
    best, rival = result.population_centers, result.rival_centers
    if (
        best is None
        or rival is None
        or (excess := result.rival_cost / result.population_cost - 1) >= NEAR_TIE
    ):
        return None
    last = result.centers[:, -1]
    n_astray = sum(set_distance(centers, rival) < set_distance(centers, best) for centers in last)
    return (
        f"A near tie: a second optimum, {set_distance(rival, best):.2g} from the best, costs only "
        f"{100 * excess:.2g}% more. At n = {result.sizes[-1]:,} it is the nearer one for {n_astray} of "
        f"{len(last)} paths. The theorem applies, but does not say how many rows it takes to tell them apart."
    )


def _brief(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"


def _describe_rate(result: ConsistencyResult) -> str:
    sizes, medians = result.sizes, np.median(result.hausdorff, axis=0)
    verdict = (
        f"The centres converge. At n = {sizes[-1]:,} the median distance to the population's centres is "
        f"{medians[-1]:.2g}."
    )
    if len(sizes) < 3 or not medians.all():
        return verdict
    slope = np.polyfit(np.log(sizes), np.log(medians), 1)[0]
    return (
        f"{verdict} Its slope on log axes is {slope:.2f}, where a smooth problem gives -0.5.{_excuse(result)}"
    )


def _excuse(result: ConsistencyResult) -> str:
    """Why centres that have one optimum to go to may still be far from it."""
    assert result.population_centers is not None
    gap = scipy.spatial.distance.pdist(result.population_centers).min(initial=np.inf)
    excess = np.median(result.excess_cost)
    if np.median(result.hausdorff[:, -1]) <= ENOUGH * gap or excess >= NEAR_TIE * result.population_cost:
        return ""
    share = max(excess / result.population_cost, 1e-4)
    return f" The cost is flat here: even that far off, the centres cost only {share:.2%} more than the best."


def _describe_sufficiency(result: ConsistencyResult, n_rows: int) -> str:
    assert result.population_centers is not None
    column = int(abs(np.log(result.sizes / n_rows)).argmin())
    size, movement = result.sizes[column], np.quantile(result.hausdorff[:, column], 0.9)
    finding = f"In 9 of 10 resamples of {size:,} rows, every centre stays within {movement:.2g} of yours"
    if len(result.population_centers) < 2:
        return f"{finding}."
    share = movement / scipy.spatial.distance.pdist(result.population_centers).min()
    finding += f": {share:.0%} of the gap between the two closest."
    needed = size * (share / ENOUGH) ** 2  # Distances shrink as one over the root of n.
    if needed <= n_rows:
        return f"Enough data. {finding}"
    rounded = float(f"{needed:.2g}")
    forecast = f"About {rounded:,.0f} rows would give {ENOUGH:.0%}."
    if share > _SWAPPING:
        forecast = "They jump between different clusterings, so more rows may not help. Try another number."
    return f"Not enough data to fix the centres. {finding} {forecast}"
